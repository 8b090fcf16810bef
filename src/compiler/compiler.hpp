#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>

#include "base/diagnostics.hpp"
#include "base/files.hpp"
#include "codec/clip.hpp"
#include "score/score.hpp"

namespace attacca {

// A score's text and the files that it has asked for, which is enough to compile it again with no file.
struct ScoreSource {
    // The name that messages use. Audio is found from its folder.
    std::string path;
    std::string text;
    // Both by their paths as the score writes them, with forward slashes.
    std::map<std::string, std::shared_ptr<const Clip>> clips{};
    std::map<std::string, std::string> other_files{};
    // It came from a bank, which must hold all that it names.
    bool packed = false;
};

// Loads through `open` whatever audio the source lacks. Null if `diagnostics` gained an error.
// With `before`, every name keeps the id that it had there, and what is no longer named stays behind, retired.
std::shared_ptr<Score> compile(ScoreSource& source, const OpenFile& open, Diagnostics& diagnostics,
                               const Score* before = nullptr);

// Reports each `[[expect]]` entry that does not hold.
void check_expectations(const Score& score, Diagnostics& diagnostics);

// The name of the state, segment and stem that play a file which no score names.
std::string loose_name(std::string_view path);
std::optional<std::string> loose_path(std::string_view name);
// Adds a state that loops the file.
Result<StateId> add_loose_file(Score& score, const std::string& path, std::shared_ptr<const Clip> clip);
// Lets go of the audio of retired segments and of loose files, except for what `in_use` can play.
void forget_unused(Score& score, std::span<const Music> in_use, std::span<const ClipId> clips_in_use);

}  // namespace attacca
