set(ATTACCA_GODOT_HEADERS ${PROJECT_SOURCE_DIR}/build/godot-header CACHE PATH "Holds gdextension_interface.h")
set(ATTACCA_GODOT_OUTPUT ${PROJECT_BINARY_DIR} CACHE PATH "Where the add-on and its example go")
set(addon ${ATTACCA_GODOT_OUTPUT}/addons/attacca)

# The names that attacca.gdextension lists. Apple's libraries hold every processor's code.
string(TOLOWER ${CMAKE_SYSTEM_NAME}.${CMAKE_SYSTEM_PROCESSOR} platform)
string(REPLACE aarch64 arm64 platform ${platform})
string(REPLACE amd64 x86_64 platform ${platform})
string(REGEX REPLACE "^darwin.*" macos platform ${platform})
string(REGEX REPLACE "^ios.*" ios platform ${platform})

function(attacca_godot_library target)
  add_library(${target} MODULE ${ARGN})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${target}.${platform} PREFIX lib SUFFIX ${CMAKE_SHARED_LIBRARY_SUFFIX}
                                             LIBRARY_OUTPUT_DIRECTORY ${addon}/bin SKIP_BUILD_RPATH ON)
  target_link_libraries(${target} PRIVATE attacca_godot_classes)
  target_compile_options(${target} PRIVATE ${attacca_unhurried})
  attacca_carry_runtime(${target})
  attacca_export_only(${target} attacca_godot_init)
  attacca_link_as_plugin(${target})
endfunction()

file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
list(FILTER sources EXCLUDE REGEX "/without_tools.cpp$")
add_library(attacca_godot_classes OBJECT ${sources})
target_include_directories(attacca_godot_classes PUBLIC native ../include)
target_include_directories(attacca_godot_classes SYSTEM PUBLIC ${ATTACCA_GODOT_HEADERS})
target_compile_definitions(attacca_godot_classes PUBLIC ATTACCA_STATIC)
target_compile_options(attacca_godot_classes PRIVATE ${attacca_unhurried})
attacca_compile_by_folder(attacca_godot_classes)

attacca_godot_library(attacca_godot native/without_tools.cpp)
target_link_libraries(attacca_godot PRIVATE attacca::static)
set(libraries attacca_godot)

# The editor loads this one instead, which also has the tools and the studio. No export holds it.
if(attacca_godot_tools)
  include(../cmake/embedding.cmake)
  include(../cmake/studio.cmake)
  attacca_embed(${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp schema=${PROJECT_SOURCE_DIR}/interface/attacca.schema.json ${studio_files})
  set(shared audio_writer audition device device_page draft_files listener_httplib local_server page render reporting session
             staged_file studio_server system_${attacca_system} terminal watcher)
  list(TRANSFORM shared REPLACE "^(.+)$" "${PROJECT_SOURCE_DIR}/cli/\\1.cpp")
  attacca_godot_library(attacca_godot_editor tools/tools.cpp ${shared} ${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp)
  target_include_directories(attacca_godot_editor PRIVATE ../cli)
  attacca_compile_by_folder(attacca_godot_editor)
  set_source_files_properties(${PROJECT_SOURCE_DIR}/cli/listener_httplib.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_link_libraries(attacca_godot_editor PRIVATE attacca_authoring attacca_objects ${attacca_program_libraries})
  attacca_uses(attacca_godot_editor PRIVATE cpp-httplib)
  list(APPEND libraries attacca_godot_editor)
endif()

# The example, ready to open: it gets the add-on, and the music and score of examples/action.
set(example ${ATTACCA_GODOT_OUTPUT}/godot-example)
file(GLOB stems CONFIGURE_DEPENDS ../examples/music/*.ogg)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ../examples/action/score.toml)
file(READ ../examples/action/score.toml action)
string(REPLACE "../music/" "stems/" action "${action}")
file(CONFIGURE OUTPUT ${example}/music/action.toml CONTENT "${action}" @ONLY)
file(MAKE_DIRECTORY ${example}/music/stems)

add_custom_target(
  attacca_addon
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/addon ${addon}
  COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_SOURCE_DIR}/LICENSE ${addon}
  COMMAND ${PROJECT_SOURCE_DIR}/scripts/notices library lgpl > ${addon}/NOTICES.txt
  COMMAND ${PROJECT_SOURCE_DIR}/scripts/notices editor page > ${addon}/editor/NOTICES.txt
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/example ${example}
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${addon} ${example}/addons/attacca
  COMMAND ${CMAKE_COMMAND} -E copy ${stems} ${example}/music/stems
  DEPENDS ${libraries})
