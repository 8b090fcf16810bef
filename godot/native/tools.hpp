#pragma once

// AttaccaNativeTools. The editor's library defines it in tools/, and the game's leaves it out.
void define_tools();
