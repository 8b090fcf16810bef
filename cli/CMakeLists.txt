set(ATTACCA_WEB_ENGINE "" CACHE PATH "Holds attacca.wasm and its NOTICES.txt, for `attacca share`")

include(../cmake/embedding.cmake)
include(../cmake/studio.cmake)
file(GLOB demo_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/examples ../examples/demo/* ../examples/music/*.ogg)
list(TRANSFORM demo_files REPLACE "^(.+)$" "\\1=${PROJECT_SOURCE_DIR}/examples/\\1")
if(ATTACCA_WEB_ENGINE)
  set(web_files web/attacca.wasm=${ATTACCA_WEB_ENGINE}/attacca.wasm web/NOTICES.txt=${ATTACCA_WEB_ENGINE}/NOTICES.txt)
endif()
attacca_embed(${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp schema=${PROJECT_SOURCE_DIR}/interface/attacca.schema.json
              ${demo_files} ${studio_files} ${web_files})

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/(system|device|listener|browser)_[a-z]+.cpp$")
add_executable(attacca_program ${sources} system_${attacca_system}.cpp ${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp)
set_target_properties(attacca_program PROPERTIES OUTPUT_NAME attacca)
target_include_directories(attacca_program PRIVATE .)
target_compile_definitions(attacca_program PRIVATE ATTACCA_STATIC)
target_compile_options(attacca_program PRIVATE ${attacca_unhurried})
attacca_compile_by_folder(attacca_program)
target_link_libraries(attacca_program PRIVATE attacca_authoring attacca_objects ${attacca_program_libraries})
attacca_uses(attacca_program PRIVATE cli11)
if(EMSCRIPTEN)
  target_sources(attacca_program PRIVATE browser_node.cpp device_page.cpp listener_node.cpp)
  # main() has a thread of its own, so that it can wait while Node's main thread reads files and takes requests.
  target_link_options(attacca_program PRIVATE -sENVIRONMENT=node -sNODERAWFS -sPROXY_TO_PTHREAD -sEXIT_RUNTIME -sEXECUTABLE
                      -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=8MB -sDEFAULT_PTHREAD_STACK_SIZE=2MB
                      -Wno-pthreads-mem-growth --js-library=${CMAKE_CURRENT_SOURCE_DIR}/node.js)
  set_target_properties(attacca_program PROPERTIES SUFFIX .cjs LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/node.js)
else()
  target_sources(attacca_program PRIVATE device_sdl.cpp listener_httplib.cpp)
  # It brings the system's socket headers with it.
  set_source_files_properties(listener_httplib.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  attacca_uses(attacca_program PRIVATE libsdl2 cpp-httplib)
endif()
attacca_carry_runtime(attacca_program)
