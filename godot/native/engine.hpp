#pragma once

// AttaccaNativeEngine, whose methods are those that backends/backend.gd describes.
void define_engine();
