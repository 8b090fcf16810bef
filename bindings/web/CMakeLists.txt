file(READ core.ts core)
string(REGEX MATCHALL "calls\\.attacca_[a-z_]+" used "${core}")
list(REMOVE_DUPLICATES used)
list(TRANSFORM used REPLACE "^calls\\." _)
list(JOIN used "," used)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS core.ts)

# One module with no script of Emscripten's: core.ts is its host.
add_executable(attacca_web no_threads.c $<TARGET_OBJECTS:attacca_objects>)
attacca_uses(attacca_web PRIVATE ${attacca_linked})
target_link_options(attacca_web PRIVATE --no-entry -sSTANDALONE_WASM -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB
                    -sEXPORTED_FUNCTIONS=_malloc,_free,${used})
set_target_properties(attacca_web PROPERTIES OUTPUT_NAME attacca SUFFIX .wasm LINKER_LANGUAGE CXX
                                             RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/package)
configure_file(package.json.in ${PROJECT_BINARY_DIR}/package/package.json @ONLY)
