file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(attacca_authoring STATIC ${sources})
target_link_libraries(attacca_authoring PUBLIC attacca_objects)
attacca_uses(attacca_authoring PRIVATE libebur128 kissfft pugixml libb64)

if(ATTACCA_BUILD_FUZZERS)
  target_compile_options(attacca_objects PRIVATE -fsanitize=fuzzer-no-link
                         -fsanitize-coverage-ignorelist=${PROJECT_SOURCE_DIR}/tests/fuzz/untraced.txt)
  target_compile_options(attacca_authoring PRIVATE -fsanitize=fuzzer-no-link ${attacca_unhurried})
endif()

attacca_compile_by_folder(attacca_authoring drafting importing)
