#pragma once

#include <format>
#include <string>
#include "engine/cue_file.hpp"
#include "engine/settings.hpp"

namespace attacca {

// Writes the commands that have been obeyed as a cue file.
class Recorder {
public:
    explicit Recorder(const Settings& settings) : settings_(settings) {}

    void note(const Cue& cue, Frame frame) {
        if (settings_.record && spec_of(cue.type).in_cue_files) lines_ += print_cue(cue, frame);
    }

    // The score has changed, which a cue file cannot say.
    void spoil() { spoilt_ = true; }

    [[nodiscard]] Result<std::string> text(Frame rendered) const {
        if (!settings_.record) return fail("the engine was not created with ATTACCA_RECORD", Fault::bad_argument);
        if (spoilt_) return fail("the score changed during the run, which a cue file cannot say", Fault::bad_argument);
        return std::format(
            "# Replay with: attacca render SCORE --cues THIS_FILE --rate {} --seed {} --seconds {} -o take.wav\n{}",
            settings_.clock.rate, settings_.seed, settings_.clock.seconds_between({}, {rendered}), lines_);
    }

private:
    const Settings& settings_;
    std::string lines_;
    bool spoilt_ = false;
};

}  // namespace attacca
