find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(attacca_program_deps REQUIRED IMPORTED_TARGET sdl2 sndfile)

include(../cmake/embedding.cmake)
file(GLOB demo_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/examples ../examples/demo/* ../examples/music/*.ogg)
attacca_embed(${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp ${PROJECT_SOURCE_DIR}/examples ${demo_files})

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(attacca_program ${sources} ${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp)
set_target_properties(attacca_program PROPERTIES OUTPUT_NAME attacca)
target_include_directories(attacca_program PRIVATE .)
target_compile_options(attacca_program PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(attacca_program PRIVATE attacca_authoring attacca_objects CLI11::CLI11 fmt::fmt
                                              nlohmann_json::nlohmann_json PkgConfig::attacca_program_deps)
