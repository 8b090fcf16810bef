#pragma once

#include <attacca/attacca.h>

#include <map>
#include <string_view>

namespace cli {

// The files that are built into the program, by name: the demo under demo/ and music/, and the pages.
std::map<std::string_view, std::string_view> embedded_files();
// File callbacks that serve them.
const attacca_files* embedded_file_system();

}  // namespace cli
