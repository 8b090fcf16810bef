#include "engine/source.hpp"

namespace attacca {

Result<ScoreSource> read_source(std::unique_ptr<File> file, const std::string& path, Holding holding) {
    if (!is_bank(*file)) {
        auto text = read_text(*file);
        if (!text) return fail("cannot read the score: " + text.error().message);
        return ScoreSource{path, std::move(*text)};
    }
    return read_bank(std::move(file), holding).transform([&](Bank bank) {
        return ScoreSource{path, std::move(bank.score), std::move(bank.clips), std::move(bank.other_files), true};
    });
}

Result<ScoreSource> read_source(const OpenFile& open, const std::string& path) {
    auto file = open(path);
    if (!file) return fail("cannot read the score: " + file.error().message);
    return read_source(std::move(*file), path);
}

}  // namespace attacca
