pkg_check_modules(attacca_authoring_deps REQUIRED QUIET IMPORTED_TARGET libebur128 kissfft-float pugixml)
find_library(ATTACCA_BASE64 b64 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(attacca_authoring STATIC ${sources})
target_link_libraries(attacca_authoring PUBLIC attacca_objects PRIVATE PkgConfig::attacca_authoring_deps ${ATTACCA_BASE64})

if(ATTACCA_BUILD_FUZZERS)
  target_compile_options(attacca_objects PRIVATE -fsanitize=fuzzer-no-link
                         -fsanitize-coverage-ignorelist=${PROJECT_SOURCE_DIR}/tests/fuzz/untraced.txt)
  target_compile_options(attacca_authoring PRIVATE -fsanitize=fuzzer-no-link)
endif()

attacca_compile_by_folder(attacca_authoring drafting importing)
