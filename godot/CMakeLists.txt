# scripts/build prepares both of these.
set(ATTACCA_GODOT_HEADERS ${PROJECT_SOURCE_DIR}/build/godot-header CACHE PATH "Holds gdextension_interface.h")
string(TOLOWER ${CMAKE_SYSTEM_NAME} system)
set(ATTACCA_STATIC_PREFIX ${PROJECT_SOURCE_DIR}/build/libraries/${system}/usr CACHE PATH "Holds what scripts/libraries builds")
set(addon ${PROJECT_BINARY_DIR}/addons/attacca)

file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
add_library(attacca_godot MODULE ${sources})
set_target_properties(attacca_godot PROPERTIES OUTPUT_NAME attacca_godot.${system}.${CMAKE_SYSTEM_PROCESSOR}
                                               LIBRARY_OUTPUT_DIRECTORY ${addon}/bin SKIP_BUILD_RPATH ON)
target_include_directories(attacca_godot PRIVATE ../include)
target_include_directories(attacca_godot SYSTEM PRIVATE ${ATTACCA_GODOT_HEADERS})
target_compile_options(attacca_godot PRIVATE -O1)
if(WIN32)
  target_link_libraries(attacca_godot PRIVATE attacca::static)
else()
  add_dependencies(attacca_godot attacca_static)
  target_link_directories(attacca_godot PRIVATE ${ATTACCA_STATIC_PREFIX}/lib)
  # The archive is named by its file, so that it does not bring the shared libraries with it.
  target_link_libraries(attacca_godot PRIVATE $<TARGET_FILE:attacca_static> -l:libfmt.a -l:libhwy.a -l:libsndfile.a
                                              -l:libmpg123.a -l:libFLAC.a -l:libvorbis.a -l:libopus.a -l:libogg.a)
  target_link_options(attacca_godot PRIVATE -static-libstdc++ -static-libgcc -s LINKER:--exclude-libs,ALL LINKER:-z,defs
                      LINKER:-z,nodelete LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/native/exports.map)
endif()

# The example, ready to open: it gets the add-on, and the music and score of examples/action.
set(example ${PROJECT_BINARY_DIR}/godot-example)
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
