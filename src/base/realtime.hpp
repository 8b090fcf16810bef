#pragma once

// Marks the entry to the audio thread's code, so that RealtimeSanitizer watches everything that it calls.
#ifdef ATTACCA_REALTIME_SANITIZER
#define ATTACCA_REALTIME [[clang::nonblocking]]
#else
#define ATTACCA_REALTIME
#endif
