#pragma once

#include <string>

#include "authoring/authoring.hpp"

namespace cli {

void refuse_to_overwrite(const std::string& path);
void write_schema(const std::string& path);
// Writes a new score, and the schema beside it if that is missing.
void write_draft(const attacca::authoring::Draft& draft, const std::string& path);

}  // namespace cli
