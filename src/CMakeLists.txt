file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
list(FILTER sources EXCLUDE REGEX "/src/authoring/[^/]*$")
if(ATTACCA_PERMISSIVE)
  list(FILTER sources EXCLUDE REGEX "/codec/(pcm|sound_file|iff_chunks|mp3|mp3_demuxer).cpp$")
else()
  list(FILTER sources EXCLUDE REGEX "/codec/without_lgpl.cpp$")
endif()
add_library(attacca_objects OBJECT ${sources})
target_include_directories(attacca_objects PUBLIC . ../include)
target_compile_definitions(attacca_objects PRIVATE ATTACCA_BUILDING ATTACCA_VERSION="${PROJECT_VERSION}"
                                                   TOML_HEADER_ONLY=1 TOML_EXCEPTIONS=0 XXH_INLINE_ALL)
attacca_uses(attacca_objects PUBLIC ${attacca_linked} tomlplusplus nlohmann-json3 readerwriterqueue xxhash fast-float)
target_link_libraries(attacca_objects PUBLIC Threads::Threads)

attacca_compile_by_folder(attacca_objects api compiler saves)
# Highway includes two of these again for each instruction set, and the third undefines a macro.
set_source_files_properties(base/checksum.cpp codec/conversions.cpp dsp/kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(attacca_tools OR ATTACCA_BUILD_FUZZERS)
  add_subdirectory(authoring)
endif()
if(EMSCRIPTEN AND PROJECT_IS_TOP_LEVEL)
  return()
endif()

attacca_seal(attacca_objects static_objects)
add_library(attacca_static STATIC ${static_objects})
target_compile_definitions(attacca_static INTERFACE ATTACCA_STATIC)

add_library(attacca_shared SHARED $<TARGET_OBJECTS:attacca_objects>)
set_target_properties(attacca_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
attacca_export_only(attacca_shared attacca_*)
attacca_carry_runtime(attacca_shared)

foreach(kind static shared)
  set_target_properties(attacca_${kind} PROPERTIES OUTPUT_NAME attacca EXPORT_NAME ${kind} LINKER_LANGUAGE CXX)
  target_include_directories(attacca_${kind} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                       $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  attacca_uses(attacca_${kind} PRIVATE ${attacca_linked})
  target_link_libraries(attacca_${kind} PRIVATE Threads::Threads)
  add_library(attacca::${kind} ALIAS attacca_${kind})
endforeach()
target_link_libraries(attacca_static INTERFACE "$<$<LINK_LANGUAGE:C>:${attacca_runtime_libraries}>")

if(WIN32)
  set_target_properties(attacca_shared PROPERTIES PREFIX "")
endif()

if(BUILD_SHARED_LIBS)
  add_library(attacca::attacca ALIAS attacca_shared)
else()
  add_library(attacca::attacca ALIAS attacca_static)
endif()
