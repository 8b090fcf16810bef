file(READ instance.ts instance)
string(REGEX MATCHALL "\"attacca_[a-z_]+" used "${instance}")
list(TRANSFORM used REPLACE "^\"" _)
list(JOIN used "," used)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS instance.ts)

# One module with no script of Emscripten's: instance.ts is its host.
add_executable(attacca_web host.cpp no_threads.c)
target_link_libraries(attacca_web PRIVATE attacca_objects)
target_link_options(attacca_web PRIVATE --no-entry -sSTANDALONE_WASM -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB
                    -sERROR_ON_UNDEFINED_SYMBOLS=0 -sEXPORTED_FUNCTIONS=_malloc,_free,${used})
set_target_properties(attacca_web PROPERTIES OUTPUT_NAME attacca SUFFIX .wasm
                                             RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/package)
configure_file(package.json.in ${PROJECT_BINARY_DIR}/package/package.json @ONLY)
