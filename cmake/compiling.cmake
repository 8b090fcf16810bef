set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

# A fused multiply-add rounds differently, and the samples must not depend on the processor.
add_compile_options(-ffp-contract=off -Wall -Wextra -Wshadow -Wconversion -Wno-missing-field-initializers)
# g++ 12 reports overlapping copies, and uninitialised optionals, that do not exist.
add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict;-Wno-psabi;-Wno-maybe-uninitialized>")
# Clang objects to the inside of libstdc++ 12's stable_sort.
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
# Each folder is compiled as one unit, which is three times as quick. It then shares its file-local names.
# The folders that are named are not in a hurry when they run, so they are built for size and for a quick build.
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
                                PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
  endforeach()
endfunction()

# A struct in a source file looks to g++ like one in a header, when a unit includes that file.
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
if(ATTACCA_STRICT)
  add_compile_options(-Werror)
endif()
if(ATTACCA_SANITIZE)
  add_compile_options(-fsanitize=${ATTACCA_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${ATTACCA_SANITIZE})
endif()
if(ATTACCA_SANITIZE MATCHES realtime)
  add_compile_definitions(ATTACCA_REALTIME_SANITIZER)
endif()
