find_package(nlohmann_json REQUIRED)
find_package(tl-expected REQUIRED)
find_path(ATTACCA_TOML_INCLUDE toml++/toml.h REQUIRED)
find_path(ATTACCA_QUEUE_INCLUDE readerwriterqueue/readerwriterqueue.h REQUIRED)
find_path(ATTACCA_XXHASH_INCLUDE xxhash.h REQUIRED)
find_path(ATTACCA_FLOAT_INCLUDE fast_float/fast_float.h REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
list(FILTER sources EXCLUDE REGEX "/src/authoring/[^/]*$")
if(ATTACCA_PERMISSIVE)
  list(FILTER sources EXCLUDE REGEX "/codec/(pcm|sound_file|iff_chunks|mp3).cpp$")
else()
  list(FILTER sources EXCLUDE REGEX "/codec/without_lgpl.cpp$")
endif()
add_library(attacca_objects OBJECT ${sources})
target_include_directories(attacca_objects PUBLIC . ../include)
target_include_directories(attacca_objects SYSTEM PUBLIC ${ATTACCA_TOML_INCLUDE} ${ATTACCA_QUEUE_INCLUDE}
                                                         ${ATTACCA_XXHASH_INCLUDE} ${ATTACCA_FLOAT_INCLUDE})
target_compile_definitions(attacca_objects PRIVATE ATTACCA_BUILDING ATTACCA_VERSION="${PROJECT_VERSION}"
                                                   TOML_HEADER_ONLY=1 TOML_EXCEPTIONS=0 XXH_INLINE_ALL)
if(ATTACCA_OWN_VORBIS)
  set(own_vorbis ${ATTACCA_OWN_VORBIS}/libvorbis.a ${ATTACCA_OWN_VORBIS}/libogg.a)
endif()
target_link_libraries(attacca_objects PUBLIC ${own_vorbis} PkgConfig::attacca_deps Threads::Threads
                                             nlohmann_json::nlohmann_json tl::expected)

target_compile_options(attacca_objects PUBLIC -fno-math-errno)

attacca_compile_by_folder(attacca_objects api compiler)
# Highway includes these files again for each instruction set.
set_source_files_properties(codec/rounding.cpp dsp/kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(EMSCRIPTEN AND PROJECT_IS_TOP_LEVEL)
  return()
endif()

if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT ATTACCA_SANITIZE)
  # One object in which only the API is global, so a game's own copies of our header-only libraries cannot clash.
  set(static_objects ${CMAKE_CURRENT_BINARY_DIR}/attacca.o)
  add_custom_command(
    OUTPUT ${static_objects}
    COMMAND ${CMAKE_LINKER} -r --force-group-allocation -o ${static_objects} $<TARGET_OBJECTS:attacca_objects>
            ${own_vorbis}
    COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=attacca_* ${static_objects}
    DEPENDS attacca_objects $<TARGET_OBJECTS:attacca_objects> ${own_vorbis}
    COMMAND_EXPAND_LISTS VERBATIM)
  # objcopy cannot make a "unique" symbol local.
  target_compile_options(attacca_objects PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique> -fno-lto)
else()
  set(static_objects $<TARGET_OBJECTS:attacca_objects>)
endif()

add_library(attacca_static STATIC ${static_objects})
target_compile_definitions(attacca_static INTERFACE ATTACCA_STATIC)
add_library(attacca_shared SHARED $<TARGET_OBJECTS:attacca_objects>)
target_link_libraries(attacca_shared PRIVATE ${own_vorbis})
set_target_properties(attacca_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  target_link_options(attacca_shared PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/api/exports.map
                      LINKER:--as-needed)
  # So that a project in plain C can link the static library.
  target_link_libraries(attacca_static PRIVATE stdc++ m)
endif()

foreach(kind static shared)
  set_target_properties(attacca_${kind} PROPERTIES OUTPUT_NAME attacca EXPORT_NAME ${kind} LINKER_LANGUAGE CXX)
  target_include_directories(attacca_${kind} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                       $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(attacca_${kind} PRIVATE PkgConfig::attacca_deps Threads::Threads)
  add_library(attacca::${kind} ALIAS attacca_${kind})
endforeach()

if(WIN32)
  set_target_properties(attacca_shared PROPERTIES PREFIX "")
endif()

if(ATTACCA_BUILD_PROGRAM OR ATTACCA_BUILD_FUZZERS)
  add_subdirectory(authoring)
endif()

if(BUILD_SHARED_LIBS)
  add_library(attacca::attacca ALIAS attacca_shared)
else()
  add_library(attacca::attacca ALIAS attacca_static)
endif()
