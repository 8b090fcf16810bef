// Which audio stays in memory, and which streams.
#pragma once

#include "compiler/compiler.hpp"

namespace attacca {

// Reads into memory what must be ready at once: all of a small score, and of a large one its stingers, its smallest
// pieces and the start of every other.
void choose_residence(Score& score, ScoreSource& source, Diagnostics& diagnostics);
// Likewise, for a file that is played by itself.
LoadedClip choose_residence(const std::shared_ptr<const Clip>& clip);
// The score itself, unless it has loose files that stream.
Result<std::shared_ptr<const Score>> with_all_in_memory(const std::shared_ptr<const Score>& score);
void report_unplayable(const Score& score, ClipId id, const Error& error, Diagnostics& diagnostics);
// Reads all that streams, and reports what is damaged.
void check_streams(const Score& score, Diagnostics& diagnostics);

}  // namespace attacca
