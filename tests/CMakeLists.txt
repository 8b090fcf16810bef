find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB sources CONFIGURE_DEPENDS library/*.cpp)
add_executable(attacca_tests ${sources})
target_compile_definitions(attacca_tests PRIVATE EXAMPLES="${PROJECT_SOURCE_DIR}/examples"
                                                 FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
target_compile_options(attacca_tests PRIVATE -O0 -Wno-conversion)
set_source_files_properties(library/rig.cpp PROPERTIES COMPILE_OPTIONS -O1 SKIP_PRECOMPILE_HEADERS ON)
target_link_libraries(attacca_tests PRIVATE attacca_objects GTest::gmock GTest::gtest_main)
target_precompile_headers(attacca_tests PRIVATE <gmock/gmock.h> <fmt/format.h>)
gtest_discover_tests(attacca_tests)
