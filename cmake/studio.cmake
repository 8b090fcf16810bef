# Bundles the studio's page, and lists its files in `studio_files` for attacca_embed.
find_program(ATTACCA_NODE node)
if(ATTACCA_NODE)
  execute_process(COMMAND ${ATTACCA_NODE} --print process.versions.node OUTPUT_VARIABLE node_version)
endif()
if(NOT node_version VERSION_GREATER_EQUAL 26)
  message(FATAL_ERROR "Attacca's tools need Node.js 26 or later, to bundle the studio. For the library alone, "
                      "which does not, set ATTACCA_BUILD_PROGRAM to OFF.")
endif()
set(modules ${PROJECT_SOURCE_DIR}/node_modules)
if(NOT TARGET attacca_node_modules)
  add_custom_command(
    OUTPUT ${modules}/.package-lock.json
    COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_LIST_DIR}/node_modules.cmake
    DEPENDS ${PROJECT_SOURCE_DIR}/package-lock.json)
  add_custom_target(attacca_node_modules DEPENDS ${modules}/.package-lock.json)
endif()

set(bundles served.js shared.js worklet.js studio.css)
set(studio_files studio/index.html=${PROJECT_SOURCE_DIR}/studio/index.html)
foreach(name IN LISTS bundles)
  list(APPEND studio_files studio/${name}=${CMAKE_CURRENT_BINARY_DIR}/${name})
endforeach()
file(GLOB page_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/studio/* ${PROJECT_SOURCE_DIR}/bindings/web/*.ts)
add_custom_command(
  OUTPUT ${bundles}
  COMMAND ${modules}/.bin/esbuild studio/served.tsx studio/shared.tsx studio/studio.css bindings/web/worklet.ts --bundle
          --minify --external:./inlined.js --target=es2022 --entry-names=[name] --outdir=${CMAKE_CURRENT_BINARY_DIR} --log-level=error
  DEPENDS ${page_sources} attacca_node_modules ${PROJECT_SOURCE_DIR}/package-lock.json
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  VERBATIM)
