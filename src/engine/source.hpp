#pragma once

#include <memory>
#include <string>

#include "compiler/compiler.hpp"

namespace attacca {

// A score's text, or all that a bank holds. With `whole`, nothing is left on disk to stream.
Result<ScoreSource> read_source(std::unique_ptr<File> file, const std::string& path, bool whole = false);
Result<ScoreSource> read_source(const OpenFile& open, const std::string& path);

}  // namespace attacca
