find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(attacca_program_deps REQUIRED IMPORTED_TARGET sdl2 sndfile cpp-httplib)
set(ATTACCA_WEB_ENGINE "" CACHE PATH "Holds attacca.wasm and its NOTICES.txt, for `attacca share`")

include(../cmake/embedding.cmake)
include(../cmake/studio.cmake)
file(GLOB demo_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/examples ../examples/demo/* ../examples/music/*.ogg)
list(TRANSFORM demo_files REPLACE "^(.+)$" "\\1=${PROJECT_SOURCE_DIR}/examples/\\1")
if(ATTACCA_WEB_ENGINE)
  set(web_files web/attacca.wasm=${ATTACCA_WEB_ENGINE}/attacca.wasm web/NOTICES.txt=${ATTACCA_WEB_ENGINE}/NOTICES.txt)
endif()
attacca_embed(${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp ${demo_files} ${studio_files} ${web_files})

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/system_[a-z]+.cpp$")
add_executable(attacca_program ${sources} system_$<IF:$<BOOL:${WIN32}>,windows,posix>.cpp
                               ${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp)
set_target_properties(attacca_program PROPERTIES OUTPUT_NAME attacca)
target_include_directories(attacca_program PRIVATE .)
target_compile_definitions(attacca_program PRIVATE ATTACCA_STATIC)
target_compile_options(attacca_program PRIVATE $<$<CONFIG:Release>:-O1>)
attacca_compile_by_folder(attacca_program)
# It brings the system's socket headers with it.
set_source_files_properties(local_server.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(attacca_program PRIVATE attacca_authoring attacca_objects CLI11::CLI11
                                              PkgConfig::attacca_program_deps)
