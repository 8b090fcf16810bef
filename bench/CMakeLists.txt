find_package(benchmark REQUIRED)
find_path(ATTACCA_MINIAUDIO_INCLUDE miniaudio.h HINTS ${ATTACCA_PEERS}/miniaudio/usr/include PATH_SUFFIXES miniaudio REQUIRED)
find_path(ATTACCA_OPENAL_INCLUDE AL/alext.h REQUIRED)
find_library(ATTACCA_OPENAL openal REQUIRED)

# The peers are built as a game would build them: optimised, with the compiler's own defaults.
add_library(attacca_bench_peers STATIC peer_libraries.c)
target_include_directories(attacca_bench_peers SYSTEM PUBLIC ${ATTACCA_MINIAUDIO_INCLUDE} ${ATTACCA_OPENAL_INCLUDE})
target_compile_definitions(attacca_bench_peers PUBLIC MA_NO_DEVICE_IO)
set_target_properties(attacca_bench_peers PROPERTIES COMPILE_OPTIONS -w)

add_executable(attacca_bench main.cpp attacca_player.cpp miniaudio_player.cpp openal_player.cpp)
target_link_libraries(attacca_bench PRIVATE attacca::static attacca_bench_peers ${ATTACCA_OPENAL})

add_executable(attacca_wake wake.cpp)
target_link_libraries(attacca_wake PRIVATE attacca::static)

add_executable(attacca_micro_bench micro.cpp)
target_link_libraries(attacca_micro_bench PRIVATE attacca::static benchmark::benchmark)
target_compile_definitions(attacca_micro_bench PRIVATE EXAMPLES="${PROJECT_SOURCE_DIR}/examples")

add_executable(attacca_reload reload.cpp)
target_link_libraries(attacca_reload PRIVATE attacca::static)
