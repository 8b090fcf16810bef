# Every library that Attacca uses, under the name of its Debian source. finding.cmake says what the words mean.
# scripts/sources reads the names from here.
include(${CMAKE_CURRENT_LIST_DIR}/finding.cmake)
find_package(Threads REQUIRED)
set(github https://github.com)

attacca_dependency(highway PACKAGE hwy TARGET hwy::hwy MODULE libhwy
  SOURCE GIT_REPOSITORY ${github}/google/highway GIT_TAG 1.2.0
  BUILDS hwy OPTIONS HWY_ENABLE_CONTRIB=OFF HWY_ENABLE_EXAMPLES=OFF HWY_ENABLE_TESTS=OFF HWY_ENABLE_INSTALL=OFF)
attacca_dependency(libogg PACKAGE Ogg TARGET Ogg::ogg MODULE ogg
  SOURCE GIT_REPOSITORY ${github}/xiph/ogg GIT_TAG v1.3.5
  BUILDS ogg OPTIONS INSTALL_DOCS=OFF)
attacca_dependency(libvorbis PACKAGE Vorbis TARGET Vorbis::vorbis MODULE vorbis
  SOURCE GIT_REPOSITORY ${github}/xiph/vorbis GIT_TAG v1.3.7
  BUILDS vorbisenc vorbis)
attacca_dependency(flac PACKAGE FLAC TARGET FLAC::FLAC MODULE flac
  SOURCE GIT_REPOSITORY ${github}/xiph/flac GIT_TAG 1.5.0
  BUILDS FLAC OPTIONS BUILD_CXXLIBS=OFF BUILD_PROGRAMS=OFF BUILD_EXAMPLES=OFF BUILD_DOCS=OFF INSTALL_MANPAGES=OFF
                      ENABLE_MULTITHREADING=OFF ${attacca_flac_options})
attacca_dependency(opus PACKAGE Opus TARGET Opus::opus MODULE opus
  SOURCE GIT_REPOSITORY ${github}/xiph/opus GIT_TAG v1.5.2
  BUILDS opus HEADERS_UNDER opus OPTIONS ${attacca_opus_options})
# In the order of linking.
set(attacca_linked highway flac libvorbis opus libogg)

if(NOT ATTACCA_PERMISSIVE)
  attacca_dependency(mpg123 PACKAGE mpg123 TARGET MPG123::libmpg123 MODULE libmpg123
    SOURCE URL https://www.mpg123.de/download/mpg123-1.32.10.tar.bz2 SOURCE_SUBDIR ports/cmake
           URL_HASH SHA256=87b2c17fe0c979d3ef38eeceff6362b35b28ac8589fbf1854b5be75c9ab6557c
    BUILDS libmpg123 INCLUDE src/include OPTIONS BUILD_LIBOUT123=OFF BUILD_PROGRAMS=OFF)
  # Only the tools encode with it. It looks for the codecs' libraries by itself.
  if(ATTACCA_STANDALONE)
    set(attacca_sndfile_options CMAKE_FIND_LIBRARY_SUFFIXES=${CMAKE_STATIC_LIBRARY_SUFFIX})
  endif()
  attacca_dependency(libsndfile PACKAGE SndFile TARGET SndFile::sndfile MODULE sndfile
    SOURCE GIT_REPOSITORY ${github}/libsndfile/libsndfile GIT_TAG 1.2.2
    BUILDS sndfile OPTIONS ENABLE_EXTERNAL_LIBS=${attacca_tools} ENABLE_MPEG=OFF ENABLE_CPACK=OFF
                           ENABLE_PACKAGE_CONFIG=OFF BUILD_PROGRAMS=OFF BUILD_EXAMPLES=OFF INSTALL_MANPAGES=OFF
                           ${attacca_sndfile_options})
  list(PREPEND attacca_linked libsndfile mpg123)
endif()

# A project that finds the installed library needs no more than the above.
if(NOT PROJECT_NAME STREQUAL attacca)
  return()
endif()

attacca_dependency(tomlplusplus PACKAGE tomlplusplus TARGET tomlplusplus::tomlplusplus MODULE tomlplusplus
  SOURCE GIT_REPOSITORY ${github}/marzer/tomlplusplus GIT_TAG v3.4.0 INCLUDE include)
attacca_dependency(nlohmann-json3 PACKAGE nlohmann_json TARGET nlohmann_json::nlohmann_json MODULE nlohmann_json
  SOURCE GIT_REPOSITORY ${github}/nlohmann/json GIT_TAG v3.11.3 INCLUDE include)
attacca_dependency(readerwriterqueue HEADER readerwriterqueue.h
  SOURCE GIT_REPOSITORY ${github}/cameron314/readerwriterqueue GIT_TAG v1.0.6)
attacca_dependency(xxhash PACKAGE xxHash TARGET xxHash::xxhash MODULE libxxhash
  SOURCE GIT_REPOSITORY ${github}/Cyan4973/xxHash GIT_TAG v0.8.3)
attacca_dependency(fast-float PACKAGE FastFloat TARGET FastFloat::fast_float HEADER fast_float/fast_float.h
  SOURCE GIT_REPOSITORY ${github}/fastfloat/fast_float GIT_TAG v8.0.0 INCLUDE include)

if(attacca_tools OR ATTACCA_BUILD_FUZZERS)
  attacca_dependency(libebur128 PACKAGE ebur128 TARGET ebur128::ebur128 MODULE libebur128
    SOURCE GIT_REPOSITORY ${github}/jiixyj/libebur128 GIT_TAG v1.2.6 BUILDS ebur128 INCLUDE ebur128)
  attacca_dependency(kissfft MODULE kissfft-float HEADER kiss_fftr.h LIBRARY kissfft-float
    SOURCE GIT_REPOSITORY ${github}/mborgerding/kissfft GIT_TAG 131.1.0
    BUILDS kissfft OPTIONS KISSFFT_STATIC=ON KISSFFT_TEST=OFF KISSFFT_TOOLS=OFF KISSFFT_PKGCONFIG=OFF)
  attacca_dependency(pugixml PACKAGE pugixml TARGET pugixml::pugixml MODULE pugixml
    SOURCE GIT_REPOSITORY ${github}/zeux/pugixml GIT_TAG v1.14 BUILDS pugixml-static)
  attacca_dependency(libb64 HEADER b64/cencode.h LIBRARY b64
    SOURCE GIT_REPOSITORY ${github}/libb64/libb64 GIT_TAG v1.2.1 INCLUDE include COMPILES src/cencode.c)
endif()
if(ATTACCA_BUILD_PROGRAM)
  attacca_dependency(cli11 PACKAGE CLI11 TARGET CLI11::CLI11 MODULE CLI11
    SOURCE GIT_REPOSITORY ${github}/CLIUtils/CLI11 GIT_TAG v2.4.1 INCLUDE include)
endif()
if(attacca_tools AND NOT EMSCRIPTEN)
  # Debian's header has the declarations alone, so its library is linked.
  attacca_dependency(cpp-httplib PACKAGE httplib TARGET httplib::httplib MODULE cpp-httplib LIBRARY cpp-httplib
    SOURCE GIT_REPOSITORY ${github}/yhirose/cpp-httplib GIT_TAG v0.18.7)
endif()
if((ATTACCA_BUILD_PROGRAM AND NOT EMSCRIPTEN) OR ATTACCA_BUILD_EXAMPLES)
  attacca_dependency(libsdl2 PACKAGE SDL2 TARGET SDL2::SDL2 MODULE sdl2
    SOURCE GIT_REPOSITORY ${github}/libsdl-org/SDL GIT_TAG release-2.32.4
    BUILDS SDL2-static OPTIONS SDL_SHARED=OFF SDL_TEST=OFF SDL_RENDER=${ATTACCA_BUILD_EXAMPLES} SDL_OPENGL=OFF
                               SDL_OPENGLES=OFF SDL_VULKAN=OFF SDL_JOYSTICK=OFF SDL_HAPTIC=OFF SDL_HIDAPI=OFF SDL_SENSOR=OFF)
endif()
if(ATTACCA_BUILD_TESTS)
  attacca_dependency(googletest PACKAGE GTest TARGET GTest::gmock_main MODULE gmock_main
    SOURCE GIT_REPOSITORY ${github}/google/googletest GIT_TAG v1.16.0 BUILDS gmock_main OPTIONS INSTALL_GTEST=OFF)
endif()
