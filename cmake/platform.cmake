# All that the build knows of particular compilers and systems. Any other gets a plain build, with standard C++ alone.
set(gnu_flags FALSE)
if(CMAKE_CXX_COMPILER_FRONTEND_VARIANT MATCHES "GNU|AppleClang")
  set(gnu_flags TRUE)
endif()
set(elf FALSE)
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND gnu_flags)
  set(elf TRUE)
endif()

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "Attacca needs GCC 16 or later, but ${CMAKE_CXX_COMPILER} is version ${CMAKE_CXX_COMPILER_VERSION}. "
                      "Name a newer one with -DCMAKE_CXX_COMPILER. See docs/building.md.")
endif()
include(CheckSourceCompiles)
check_source_compiles(CXX "#include <expected>\n#include <print>\n#include <ranges>
  int main() { return std::expected<int, int>{std::ranges::to<std::string>(std::views::join_with(std::array{std::string{}}, ' '))[0]}.value(); }"
  ATTACCA_HAS_CXX23)
if(NOT ATTACCA_HAS_CXX23)
  unset(ATTACCA_HAS_CXX23 CACHE)
  message(FATAL_ERROR "Attacca needs the standard library of C++23, as GCC 16 and Clang 22 have it, but that of "
                      "${CMAKE_CXX_COMPILER} is older. See docs/building.md.")
endif()

# For the dependencies too. A fused multiply-add rounds differently, and the samples must not depend on the processor.
if(gnu_flags)
  add_compile_options(-ffp-contract=off)
endif()
if(ATTACCA_SANITIZE)
  add_compile_options(-fsanitize=${ATTACCA_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${ATTACCA_SANITIZE})
endif()
if(ATTACCA_SANITIZE MATCHES realtime)
  add_compile_definitions(ATTACCA_REALTIME_SANITIZER)
endif()
# These would need a library of the compiler's, or instructions that WebAssembly lacks.
if(MINGW OR EMSCRIPTEN)
  set(attacca_flac_options WITH_STACK_PROTECTOR=OFF WITH_FORTIFY_SOURCE=OFF)
  set(attacca_opus_options OPUS_STACK_PROTECTOR=OFF OPUS_FORTIFY_SOURCE=OFF OPUS_DISABLE_INTRINSICS=${EMSCRIPTEN})
endif()

# Little optimisation, for code that is not in a hurry when it runs: it is smaller, and builds sooner.
if(gnu_flags)
  set(attacca_unhurried $<$<CONFIG:Release>:-O1> $<$<CONFIG:Checked>:-O0>)
  set(attacca_no_warnings -w)
  set(attacca_test_options -O0 -Wno-conversion)
endif()
if(EMSCRIPTEN)
  # It has to be fetched and compiled at each start. Under Node.js each read of a file passes to another thread.
  set(attacca_unhurried -Os)
  add_compile_definitions(ATTACCA_FILE_BUFFER=131072)
endif()
if(WIN32)
  set(attacca_system windows)
  set(attacca_program_libraries ws2_32 $<$<BOOL:${MINGW}>:stdc++exp>)
else()
  set(attacca_system posix)
endif()
# What a project in plain C must add, to link the static library.
set(attacca_runtime_libraries ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER attacca_runtime_libraries INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+|m)$")
list(REMOVE_DUPLICATES attacca_runtime_libraries)

# The options for Attacca's own code, in the calling folder and those below it.
function(attacca_add_own_options)
  if(gnu_flags)
    add_compile_options(-fno-math-errno -Wall -Wextra -Wshadow -Wconversion -Wno-missing-field-initializers)
    # A struct in a source file looks to GCC like one in a header, when a unit includes that file.
    add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-psabi;-Wno-subobject-linkage;-Wno-maybe-uninitialized>")
  elseif(MSVC)
    add_compile_options(/utf-8 /bigobj)
  endif()
endfunction()

# Puts the C++ runtime inside the binary, since the system where it runs may have an older one.
function(attacca_carry_runtime target)
  if(elf AND ATTACCA_STATIC_RUNTIME)
    target_link_options(${target} PRIVATE -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL LINKER:--as-needed)
  endif()
endfunction()

# Lets a shared library show only the symbols that match `pattern`.
function(attacca_export_only target pattern)
  if(elf)
    set(script ${CMAKE_CURRENT_BINARY_DIR}/${target}.map)
    file(CONFIGURE OUTPUT ${script} CONTENT "{ global: ${pattern}; local: *; };\n")
    target_link_options(${target} PRIVATE LINKER:--version-script=${script} LINKER:--as-needed)
  endif()
endfunction()

# A plug-in stays loaded once it is, since its host may go on to end a thread that has used it.
function(attacca_link_as_plugin target)
  if(elf)
    target_link_options(${target} PRIVATE -s LINKER:-z,defs LINKER:-z,nodelete)
  endif()
endfunction()

# Sets `output` to the objects for a static library. Where it can, it makes them one object in which only the API is
# global, so that a game's own copies of our header-only libraries cannot clash with ours.
function(attacca_seal objects output)
  if(NOT elf OR ATTACCA_SANITIZE OR NOT CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    set(${output} $<TARGET_OBJECTS:${objects}> PARENT_SCOPE)
    return()
  endif()
  set(sealed ${CMAKE_CURRENT_BINARY_DIR}/attacca.o)
  add_custom_command(
    OUTPUT ${sealed}
    COMMAND ${CMAKE_LINKER} -r --force-group-allocation -o ${sealed} $<TARGET_OBJECTS:${objects}>
    COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=attacca_* ${sealed}
    DEPENDS ${objects} $<TARGET_OBJECTS:${objects}>
    COMMAND_EXPAND_LISTS VERBATIM)
  # objcopy cannot make a "unique" symbol local.
  target_compile_options(${objects} PRIVATE -fno-gnu-unique -fno-lto)
  set(${output} ${sealed} PARENT_SCOPE)
endfunction()
