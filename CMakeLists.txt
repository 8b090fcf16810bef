cmake_minimum_required(VERSION 3.25)
project(
  attacca
  VERSION 0.1.0
  DESCRIPTION "Adaptive music for games"
  LANGUAGES C CXX)

# A game that adds this folder gets the library and nothing else.
option(ATTACCA_BUILD_PROGRAM "Build the attacca program" ${PROJECT_IS_TOP_LEVEL})
option(ATTACCA_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(ATTACCA_BUILD_TESTS "Build the tests" OFF)
option(ATTACCA_BUILD_BENCH "Build the benchmarks" OFF)
option(ATTACCA_INSTALL "Add install rules and packages" ${PROJECT_IS_TOP_LEVEL})
option(ATTACCA_STRICT "Treat warnings as errors" OFF)
set(ATTACCA_SANITIZE "" CACHE STRING "Sanitizers to build with, such as realtime, thread or address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
endif()

include(GNUInstallDirs)
include(cmake/compiling.cmake)
include(cmake/dependencies.cmake)
add_subdirectory(src)

if(ATTACCA_BUILD_PROGRAM)
  add_subdirectory(cli)
endif()
if(ATTACCA_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(ATTACCA_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(ATTACCA_BUILD_BENCH)
  add_subdirectory(bench)
endif()
if(ATTACCA_INSTALL)
  include(cmake/packaging.cmake)
endif()
