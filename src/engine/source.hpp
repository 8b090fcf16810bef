#pragma once

#include <memory>
#include <string>

#include "assets/bank.hpp"
#include "compiler/compiler.hpp"

namespace attacca {

// A score's text, or all that a bank holds.
Result<ScoreSource> read_source(std::unique_ptr<File> file, const std::string& path,
                                Holding holding = Holding::as_packed);
Result<ScoreSource> read_source(const OpenFile& open, const std::string& path);

}  // namespace attacca
