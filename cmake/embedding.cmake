# Writes a source file that defines embedded_files() from the files named, which are relative to `folder`.
function(attacca_embed output folder)
  set(data "")
  set(rows "")
  set(paths "")
  foreach(name IN LISTS ARGN)
    string(MAKE_C_IDENTIFIER "attacca_file_${name}" symbol)
    string(APPEND data
           "asm(R\"(.section .rodata\n${symbol}: .incbin \"${folder}/${name}\"\n${symbol}_end:\n.text)\");\n"
           "extern \"C\" __attribute__((visibility(\"hidden\"))) const char ${symbol}[], ${symbol}_end[];\n")
    string(APPEND rows "    {\"${name}\", {${symbol}, ${symbol}_end}},\n")
    list(APPEND paths ${folder}/${name})
  endforeach()
  file(CONFIGURE OUTPUT ${output} @ONLY CONTENT
       "#include \"embedded.hpp\"\n@data@\nstd::map<std::string_view, std::string_view> cli::embedded_files() {\n  return {\n@rows@  };\n}\n")
  set_source_files_properties(${output} PROPERTIES OBJECT_DEPENDS "${paths}")
endfunction()
