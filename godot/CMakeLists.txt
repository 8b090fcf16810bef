set(ATTACCA_GODOT_HEADERS ${PROJECT_SOURCE_DIR}/build/godot-header CACHE PATH "Holds gdextension_interface.h")
set(ATTACCA_GODOT_OUTPUT ${PROJECT_BINARY_DIR} CACHE PATH "Where the add-on and its example go")
string(TOLOWER ${CMAKE_SYSTEM_NAME} system)
set(addon ${ATTACCA_GODOT_OUTPUT}/addons/attacca)

file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
add_library(attacca_godot MODULE ${sources})
set_target_properties(attacca_godot PROPERTIES OUTPUT_NAME attacca_godot.${system}.${CMAKE_SYSTEM_PROCESSOR}
                                               LIBRARY_OUTPUT_DIRECTORY ${addon}/bin SKIP_BUILD_RPATH ON)
target_include_directories(attacca_godot PRIVATE ../include)
target_include_directories(attacca_godot SYSTEM PRIVATE ${ATTACCA_GODOT_HEADERS})
target_compile_options(attacca_godot PRIVATE ${attacca_unhurried})
target_link_libraries(attacca_godot PRIVATE attacca::static)
attacca_carry_runtime(attacca_godot)
attacca_export_only(attacca_godot attacca_godot_init)
attacca_link_as_plugin(attacca_godot)

# The example, ready to open: it gets the add-on, and the music and score of examples/action.
set(example ${ATTACCA_GODOT_OUTPUT}/godot-example)
file(GLOB stems CONFIGURE_DEPENDS ../examples/music/*.ogg)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ../examples/action/score.toml)
file(READ ../examples/action/score.toml action)
string(REPLACE "../music/" "stems/" action "${action}")
file(CONFIGURE OUTPUT ${example}/music/action.toml CONTENT "${action}" @ONLY)
file(CONFIGURE OUTPUT ${example}/music/stems/.gdignore CONTENT "")

add_custom_target(
  attacca_addon
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/addon ${addon}
  COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_SOURCE_DIR}/LICENSE ${addon}
  COMMAND ${PROJECT_SOURCE_DIR}/scripts/notices library lgpl > ${addon}/NOTICES.txt
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/example ${example}
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${addon} ${example}/addons/attacca
  COMMAND ${CMAKE_COMMAND} -E copy ${stems} ${example}/music/stems
  DEPENDS attacca_godot)
