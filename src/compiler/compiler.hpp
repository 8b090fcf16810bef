#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>

#include "base/diagnostics.hpp"
#include "base/files.hpp"
#include "codec/clip.hpp"
#include "compiler/document.hpp"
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
    // Its audio may be left on disk, to be opened again from any thread for as long as the score lives.
    bool streams = false;
};

// Loads through `open` whatever audio the source lacks. Null if `diagnostics` gained an error.
std::shared_ptr<Score> compile(ScoreSource& source, const OpenFile& open, Diagnostics& diagnostics);
// The tables of a score and of all that it includes.
std::optional<Node> whole_document(ScoreSource& source, Diagnostics& diagnostics);

// Reports each `[[expect]]` entry that does not hold.
void check_expectations(const Score& score, Diagnostics& diagnostics);

// A score of one state, "file:PATH", that loops the file.
Result<std::shared_ptr<const Score>> score_of_file(const std::string& path, std::shared_ptr<const Clip> clip);

}  // namespace attacca
