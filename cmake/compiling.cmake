attacca_add_own_options()
set(CMAKE_COMPILE_WARNING_AS_ERROR ${ATTACCA_STRICT})
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

# Links the dependencies with these names.
function(attacca_uses target scope)
  list(TRANSFORM ARGN PREPEND attacca_dependency::)
  target_link_libraries(${target} ${scope} ${ARGN})
endfunction()

# Each folder is compiled as one unit, which is three times as quick. It then shares its file-local names.
# The folders that are named are not in a hurry when they run.
function(attacca_compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${ATTACCA_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder)
    if(folder)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
    endif()
  endforeach()
  foreach(folder IN LISTS ARGN)
    set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/Unity/unity_${folder}_cxx.cxx
                                PROPERTIES COMPILE_OPTIONS "${attacca_unhurried}")
  endforeach()
endfunction()
