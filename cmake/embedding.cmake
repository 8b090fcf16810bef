# Writes a source file that defines embedded_files(). Each argument is NAME=PATH.
function(attacca_embed output)
  set(data "")
  set(rows "")
  set(paths "")
  foreach(entry IN LISTS ARGN)
    string(REGEX MATCH "^([^=]+)=(.*)$" entry "${entry}")
    set(name ${CMAKE_MATCH_1})
    set(path ${CMAKE_MATCH_2})
    string(MAKE_C_IDENTIFIER "file_${name}" symbol)
    string(APPEND data "static const unsigned char ${symbol}[] = {\n#embed \"${path}\"\n};\n")
    string(APPEND rows "    {\"${name}\", {reinterpret_cast<const char*>(${symbol}), sizeof ${symbol}}},\n")
    list(APPEND paths ${path})
  endforeach()
  file(CONFIGURE OUTPUT ${output} @ONLY CONTENT
       "#include \"embedded.hpp\"\n@data@\nstd::map<std::string_view, std::string_view> cli::embedded_files() {\n  return {\n@rows@  };\n}\n")
  # As part of a larger unit, it would not be compiled again when a file changes. #embed is C23's, and C++ has it early.
  set_source_files_properties(${output} PROPERTIES OBJECT_DEPENDS "${paths}" SKIP_UNITY_BUILD_INCLUSION ON
                                                   COMPILE_OPTIONS $<$<CXX_COMPILER_ID:Clang>:-Wno-c23-extensions>)
endfunction()
