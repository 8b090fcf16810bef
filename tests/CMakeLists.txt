file(GLOB sources CONFIGURE_DEPENDS library/*.cpp)
add_executable(attacca_tests ${sources} ../src/authoring/bank_writing.cpp)
target_compile_definitions(attacca_tests PRIVATE EXAMPLES="${PROJECT_SOURCE_DIR}/examples"
                                                 FIXTURES="${PROJECT_SOURCE_DIR}/tests/fixtures"
                                                 $<$<BOOL:${ATTACCA_SANITIZE}>:ATTACCA_SANITIZED>)
target_compile_options(attacca_tests PRIVATE ${attacca_test_options})
attacca_compile_by_folder(attacca_tests)
set_source_files_properties(library/rig.cpp library/allocations.cpp PROPERTIES COMPILE_OPTIONS "${attacca_unhurried}" SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(attacca_tests PRIVATE attacca_objects)
attacca_uses(attacca_tests PRIVATE googletest)
foreach(shard 0 1)
  add_test(NAME library_${shard} COMMAND attacca_tests --gtest_brief=1)
  set_tests_properties(library_${shard} PROPERTIES ENVIRONMENT "GTEST_TOTAL_SHARDS=2;GTEST_SHARD_INDEX=${shard}")
endforeach()

add_executable(attacca_replay platforms/replay.cpp)
target_link_libraries(attacca_replay PRIVATE attacca_objects)
