# Clang, with the standard library of the g++ on the path. Left to itself it takes the system's, which may be too old.
set(CMAKE_C_COMPILER clang-22)
set(CMAKE_CXX_COMPILER clang++-22)
execute_process(COMMAND g++ -print-libgcc-file-name OUTPUT_VARIABLE libgcc OUTPUT_STRIP_TRAILING_WHITESPACE)
file(REAL_PATH "${libgcc}" libgcc)
cmake_path(GET libgcc PARENT_PATH gcc)
set(CMAKE_CXX_FLAGS_INIT --gcc-install-dir=${gcc})
