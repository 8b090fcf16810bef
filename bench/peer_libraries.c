/* miniaudio decodes Vorbis when stb_vorbis is declared before it. */
#define STB_VORBIS_HEADER_ONLY
#include <stb/stb_vorbis.h>

#define MINIAUDIO_IMPLEMENTATION
#include <miniaudio.h>

#undef STB_VORBIS_HEADER_ONLY
#include <stb/stb_vorbis.h>
