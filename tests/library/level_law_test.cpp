// The law of level, for random scores and commands: every state here has the same power, so no change may move it.

#include <cmath>
#include <format>
#include <random>

#include "rig.hpp"

namespace rig {
namespace {

constexpr int law_states = 9;

class LevelLaw : public Rig, public testing::WithParamInterface<int> {
protected:
    int below(int count) { return static_cast<int>(random_() % count); }
    std::string one_of(const std::vector<std::string>& choices) {
        return choices[below(static_cast<int>(choices.size()))];
    }

    // Steady in power, and unlike any other stretch of itself, so that powers add.
    std::string probe(double seconds) {
        Audio audio(2 * std::llround(seconds * rate));
        for (float& sample : audio) sample = below(2) == 0 ? level : -level;
        const std::string name = std::format("{}.wav", ++files_made_);
        write(name, audio);
        return name;
    }

    std::string segment(int number, const std::string& keys) {
        const double seconds = number < 2 ? 3 : 2 + below(3);
        return std::format("[segments.g{}]\nstems = {{ l = '{}', r = '{}' }}\nmarkers.m = '3 beats'\n{}\n", number,
                           probe(seconds), probe(seconds), keys);
    }

    std::string score() {
        std::string text = "tempo = 240\nstart = 's0'\n" + segment(0, "") + segment(1, "") +
                           segment(2, one_of({"", "loop_start = 0.5\ncrossfade = 0.4"})) + segment(3, "end = 's0'") +
                           segment(4, one_of({"", "next = ['g8', 'g9']"})) + segment(5, "") +
                           segment(6, "loop_start = 0.5\ncrossfade = 0.4") +
                           segment(7, "loop_start = 0.5\ncrossfade = 0.4") + segment(8, "") + segment(9, "next = 'g8'");
        text += std::format("[playlists.p]\nitems = ['g5', {{ play = 'g6', repeat = 2 }}]\n{}\n{}\n",
                            one_of({"", "crossfade = 0.7"}), one_of({"", "end = 's1'"}));
        const std::vector<std::string> music{"g0", "g0", "g0", "g1", "g2", "g3", "g4", "p", "p"};
        for (int state = 0; state < law_states; ++state) {
            text += std::format("[states.s{}]\nplay = '{}'\nmix = {{ {} }}\n", state, music[state],
                                one_of({"l = 0, r = -60", "l = -60, r = 0", "l = -3.0103, r = -3.0103"}));
        }
        for (int pair = 0; pair < law_states * law_states; ++pair) {
            if (pair / law_states == pair % law_states) continue;
            const std::string at = one_of({"now", "now", "beat", "bar", "marker", "end"});
            // Off the grid, music that starts again cannot fall in phase with itself, which would add 3 dB.
            const std::string restarts = at == "now" ? one_of({"enter = 'start'", "via = 'g7'"}) : "";
            text += std::format("[[transitions]]\nfrom = 's{}'\nto = 's{}'\nat = '{}'\n{}\n{}\n{}\n", pair / law_states,
                                pair % law_states, at, one_of({"", "fade = 0", "fade = 0.3", "fade = '1 bar'"}),
                                one_of({"", restarts, "enter = 'same'", "enter = 'resume'"}),
                                one_of({"", "align = 'end'"}));
        }
        return text;
    }

    // Many fall inside the ramp of a cut on the beat.
    std::string cues(std::int64_t length) {
        std::string text;
        for (std::int64_t frame = 9000; frame < length; frame += 6000 + below(below(2) == 0 ? 20000 : 150000)) {
            if (below(3) == 0) frame = (((frame / 12000) + 1) * 12000) - below(250);
            text += std::format("@{} state s{}\n", frame, below(law_states));
        }
        return text;
    }

private:
    std::mt19937 random_{static_cast<std::uint32_t>(GetParam())};
    int files_made_ = 0;
};

TEST_P(LevelLaw, NoChangeMovesThePower) {
    constexpr std::int64_t length = 20 * second;
    constexpr std::int64_t window = second / 10;
    const std::string text = score();
    const std::string commands = cues(length);
    SCOPED_TRACE(std::getenv("ATTACCA_SHOW") != nullptr ? text + commands
                                                        : "set ATTACCA_SHOW to see the score and the cues");
    const Take take = perform(text, commands, length);
    for (std::int64_t at = 0; at + window <= length; at += window / 2) {
        const double power = db(rms(slice(take.audio, at, at + window)) / level);
        ASSERT_NEAR(power, 0, 1) << "at frame " << at << " of " << testing::PrintToString(take.story());
    }
}

INSTANTIATE_TEST_SUITE_P(Laws, LevelLaw, testing::Range(0, rounds()));

}  // namespace
}  // namespace rig
