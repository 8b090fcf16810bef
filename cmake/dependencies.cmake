# The libraries that Attacca links.
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
set(attacca_pkg_modules fmt libhwy flac vorbis ogg opus)
if(NOT ATTACCA_PERMISSIVE)
  list(APPEND attacca_pkg_modules sndfile libmpg123)
endif()
pkg_check_modules(attacca_deps REQUIRED QUIET IMPORTED_TARGET GLOBAL ${attacca_pkg_modules})
