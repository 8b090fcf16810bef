add_executable(attacca_fuzz fuzz.cpp)
target_link_libraries(attacca_fuzz PRIVATE attacca_authoring attacca_objects)
target_link_options(attacca_fuzz PRIVATE -fsanitize=fuzzer)
target_compile_definitions(attacca_fuzz PRIVATE FIXTURES="${PROJECT_SOURCE_DIR}/tests/fixtures/1")
