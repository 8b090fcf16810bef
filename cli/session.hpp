#pragma once

#include <attacca/attacca.hpp>
#include <cstdint>
#include <string>

#include "reporting.hpp"

namespace cli {

// Prints its errors. Its warnings are for `check` and the studio to show.
attacca::Score load_score(const Options& options, std::string* warnings = nullptr);
attacca::Engine start_engine(const attacca::Score& score, const Options& options, std::uint32_t flags);

// A score and its cues on an engine.
class Session {
public:
    // Without a score, it loads the one that the options name.
    Session(const Options& options, std::uint32_t flags, std::shared_ptr<const attacca::Score> score = nullptr);

    [[nodiscard]] const attacca::Score& score() const { return *score_; }
    [[nodiscard]] const attacca::Engine& engine() const { return engine_; }
    // `--seconds`, or else far enough past the last cue to hear the longest segment go round.
    [[nodiscard]] std::int64_t length() const;
    // Refuses to write over the score, its audio or the cues.
    void protect_inputs(const std::string& output) const;

    // Sends the cues before `end`, given that `now` has been rendered. Returns how far it is safe to render.
    std::int64_t send_cues(std::int64_t now, std::int64_t end);

private:
    const Options& options_;
    std::shared_ptr<const attacca::Score> score_;
    attacca::Cues cues_;
    attacca::Engine engine_;
    std::size_t sent_ = 0;
    std::size_t passed_ = 0;
};

}  // namespace cli
