include($ENV{EMSCRIPTEN}/cmake/Modules/Platform/Emscripten.cmake)
# Every browser with SIMD has the other two.
set(CMAKE_C_FLAGS_INIT "-msimd128 -mbulk-memory -mnontrapping-fptoint")
set(CMAKE_CXX_FLAGS_INIT "${CMAKE_C_FLAGS_INIT} -fwasm-exceptions")
set(target web)
include(${CMAKE_CURRENT_LIST_DIR}/prefix.cmake)
