# scripts/build prepares both of these.
set(ATTACCA_GODOT_HEADERS ${PROJECT_SOURCE_DIR}/build/godot-header CACHE PATH "Holds gdextension_interface.h")
set(ATTACCA_STATIC_LIBRARIES ${PROJECT_SOURCE_DIR}/build/static CACHE PATH "Holds what scripts/static-libraries builds")
set(addon ${PROJECT_BINARY_DIR}/addons/attacca)

file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
add_library(attacca_godot MODULE ${sources})
set_target_properties(attacca_godot PROPERTIES OUTPUT_NAME attacca_godot.linux.${CMAKE_SYSTEM_PROCESSOR}
                                               LIBRARY_OUTPUT_DIRECTORY ${addon}/bin)
target_include_directories(attacca_godot PRIVATE ../include)
target_include_directories(attacca_godot SYSTEM PRIVATE ${ATTACCA_GODOT_HEADERS})
target_compile_options(attacca_godot PRIVATE -O1)
target_link_directories(attacca_godot PRIVATE ${ATTACCA_STATIC_LIBRARIES})
add_dependencies(attacca_godot attacca_static)
# The archive is named by its file, so that it does not bring the shared libraries with it.
target_link_libraries(attacca_godot PRIVATE $<TARGET_FILE:attacca_static> -l:libhwy.a -l:libsndfile.a -l:libmpg123.a
                                            -l:libFLAC.a -l:libvorbis.a -l:libopus.a -l:libogg.a)
target_link_options(attacca_godot PRIVATE -static-libstdc++ -static-libgcc -s LINKER:--exclude-libs,ALL LINKER:-z,defs
                    LINKER:-z,nodelete LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/native/exports.map)
set_target_properties(attacca_godot PROPERTIES SKIP_BUILD_RPATH ON)

set(notices "")
foreach(package libhwy-dev libsndfile1-dev libmpg123-dev libflac-dev libvorbis-dev libopus-dev libogg-dev
                libtomlplusplus-dev nlohmann-json3-dev libfmt-dev libexpected-dev libreaderwriterqueue-dev libxxhash-dev)
  list(APPEND notices COMMAND ${CMAKE_COMMAND} -E copy /usr/share/doc/${package}/copyright ${addon}/licences/${package}.txt)
endforeach()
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
  COMMAND ${CMAKE_COMMAND} -E make_directory ${addon}/licences
  COMMAND ${CMAKE_COMMAND} -E copy /usr/share/common-licenses/LGPL-2.1 /usr/share/common-licenses/Apache-2.0 ${addon}/licences
  ${notices}
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/example ${example}
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${addon} ${example}/addons/attacca
  COMMAND ${CMAKE_COMMAND} -E copy ${stems} ${example}/music/stems
  DEPENDS attacca_godot)
