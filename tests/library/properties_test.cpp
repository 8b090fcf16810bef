#include <cmath>
#include <cstdlib>
#include <format>
#include <random>
#include <ranges>

#include "rig.hpp"

// Laws that hold for random scores and commands. ATTACCA_ROUNDS sets how many seeds are tried.
namespace rig {
namespace {

constexpr std::int64_t action = 10 * second;
constexpr std::int64_t settling = 16 * second;
constexpr int segments = 5;
constexpr int states = 8;

class Laws : public Rig, public testing::WithParamInterface<int> {
protected:
    Laws() {
        std::string text = "tempo = 120\nstart = 's0'\n";
        for (int number = 0; number < segments; ++number) text += segment(number);
        text += playlists() + state_table() + transitions() + extras();
        score = compile(text);
        cues = commands();
        file("score.toml") = text;
        file("cues.txt") = cue_text(0, true);
        if (const char* folder = std::getenv("ATTACCA_KEEP")) copy_to(folder);
    }

    int below(int count) { return static_cast<int>(random_() % count); }
    std::string one_of(const std::vector<std::string>& choices) {
        return choices[below(static_cast<int>(choices.size()))];
    }

    // A plateau that slopes to zero at each of the given times, where the engine may join audio untouched.
    std::string plateau(double seconds, const std::vector<double>& valleys, int channel) {
        const int source = below(4) == 0 ? 44100 : rate;
        Audio audio = steady(std::llround(seconds * source), channel);
        for (std::size_t at = 0; at < audio.size(); ++at) {
            const double time = std::floor(at / 2.0) / source;
            double distance = std::min(time, seconds - time);
            for (const double valley : valleys) distance = std::min(distance, std::abs(time - valley));
            audio[at] *= static_cast<float>(std::min(1.0, distance / 0.02));
        }
        const std::string name = std::format("{}.{}", ++files_made_, below(3) == 0 ? "flac" : "wav");
        write(name, audio, source);
        return name;
    }

    // Segment 0 is a plain loop, for the music to settle on.
    std::string segment(int number) {
        const int tempo = number < 2 ? 240 : 200 + below(200);
        const double beat_seconds = 60.0 / tempo;
        const int bars = number < 2 ? 2 : 1 + below(2);
        const double pickup = number > 1 && below(2) == 0 ? beat_seconds : 0;
        const double tail = number > 1 && below(2) == 0 ? 0.3 : 0;
        const bool intro = number > 1 && bars == 2 && below(2) == 0;
        const auto stem = [&](int channel) {
            return plateau(pickup + (4 * bars * beat_seconds) + tail,
                           intro ? std::vector{pickup + (4 * beat_seconds)} : std::vector<double>{}, channel);
        };
        std::string text = std::format("[segments.g{}]\ntempo = {}\nbars = {}\npickup = {}\nmarkers.m = {}\n", number,
                                       tempo, bars, pickup, one_of({"'1.5 beats'", "['1.5 beats', '3 beats']"}));
        text += one_of({number > 0 ? "" : "chords = 'Am'\n", "chords = 'Am'\n",
                        "chords = { 'bar 1' = 'F', 'bar 1 beat 3' = 'Am' }\n"});
        text += std::format("stems.l = {{ file = '{}', offset = {} }}\n", stem(left),
                            number > 1 && !intro ? one_of({"0", "0", "-0.03", "0.03"}) : "0");
        text += number < 3
                    ? std::format("stems.r = '{}'\n", stem(right))
                    : std::format("stems.r = {{ file = ['{}', '{}'], chance = 0.7 }}\n", stem(right), stem(right));
        if (intro) text += "loop_start = 'bar 2'\n";
        if (number > 1) text += one_of({"", "", "loop = false\n", "next = ['g1', 'g2']\n"});
        return text;
    }

    std::string playlists() {
        return std::format(R"([playlists.p0]
            items = ["g1", {{ play = "g2", repeat = 2 }}, {{ rest = ["1 beat", "2 beats"] }}, "p1"]
            order = "{}"
            {}
            [playlists.p1]
            items = ["g3", {{ play = "g4", when = {{ tag = "T" }} }}, "g0"]
            order = "{}"
            {}
            )",
                           one_of({"sequence", "shuffle", "random"}), one_of({"", "crossfade = 0.2"}),
                           one_of({"sequence", "shuffle", "random"}),
                           one_of({"", "crossfade = '1 beat'", "end = 's2'"}));
    }

    std::string state_table() {
        std::string text = "[states.s0]\nplay = 'g0'\nmix = { l = 0 }\n[states.s1]\nplay = 'g0'\nmix = { r = 0 }\n";
        for (int number = 2; number < states; ++number) {
            text += std::format("[states.s{}]\n{}\n{}\n{}\n{}\n", number,
                                one_of({"", "play = 'g0'", "play = 'g1'", "play = 'g2'", "play = 'g3'", "play = 'g4'",
                                        "play = 'p0'", "play = 'p1'"}),
                                one_of({"", "mix = { l = -6 }", "mix = { l = 0, r = -3 }"}),
                                one_of({"", "", "stinger = 'hit'"}), one_of({"", "", "priority = 1", "gain = -3"}));
        }
        return text + std::format(R"([players.other]
            {}
            [states.t0]
            player = "other"
            play = "g3"
            [states.t1]
            player = "other"
            play = "p2"
            [playlists.p2]
            items = ["g4", "g1"]
            [[transitions]]
            to = ["t0", "t1"]
            at = "{}"
            )",
                                  one_of({"", "start = 't0'", "sync = 'main'", "sync = 'main'\nbus = 'far'"}),
                                  one_of({"now", "beat", "bar"}));
    }

    std::string transitions() {
        std::string text;
        for (int from = 0; from < states; ++from) {
            for (int to = 0; to < states; ++to) {
                if (from == to || below(5) == 0) continue;
                text += std::format("[[transitions]]\nfrom = 's{}'\nto = 's{}'\nat = '{}'\n{}\n{}\n{}\n{}\n{}\n", from,
                                    to, one_of({"now", "now", "beat", "bar", "2 bars", "1/3 beat", "marker", "end"}),
                                    one_of({"", "fade = 0", "fade = 0.3", "fade_out = '1 beat'\nfade_in = 0",
                                            "fade = 0.006", "fade_in = 1"}),
                                    one_of({"", "", "enter = 'start'", "enter = 'same'", "enter = 'resume'",
                                            "enter = 'random'", to < 2 ? "enter = 'm'" : ""}),
                                    one_of({"", "", "", "align = 'end'", "curve = 'linear'"}),
                                    one_of({"", "", "", "", "via = 'g3'", "via = ['g1', 'g2']"}),
                                    one_of({"", "", "", "stinger = 'swell'", "when = { tag = 'T' }"}));
            }
        }
        return text;
    }

    std::string extras() {
        return std::format(R"([stingers.hit]
            file = "{}"
            by_chord.Am = "{}"
            at = "{}"
            [stingers.swell]
            file = "{}"
            pickup = 0.2
            [buses.far]
            highpass = 30
            pan = 0.5
            [parameters.x]
            rise = 0.3
            [parameters.y]
            fall = 0.2
            [[curves]]
            parameter = "y"
            stem = "l"
            level = [[0, 0], [1, -12]]
            [[curves]]
            parameter = "y"
            lowpass = [[0, 20000], [1, 2000]]
            [[curves]]
            parameter = "y"
            pan = [[0, 0], [1, -0.5]]
            [[layers]]
            stem = "r"
            when = {{ x = [0.5, 1] }}
            at = "{}"
            fade = {}
            [[layers]]
            stem = "l"
            when = {{ tag = "T" }}
            fade = 0
            [[rules]]
            from = "s3"
            after = "2 beats"
            to = "s4"
            [[rules]]
            on = "e"
            to = "s5"
            [[rules]]
            from = "s4"
            when = {{ x = [0.9, 1] }}
            to = "s3"
            [[rules]]
            when = {{ state = "t1", tag = "T" }}
            push = "s6"
            stinger = "hit"
            [[rules]]
            from = "s6"
            after = 0.5
            pop = "s6"
            [ducks.d]
            )",
                           plateau(0.4, {}, right), plateau(0.3, {}, left), one_of({"now", "beat", "bar"}),
                           plateau(0.5, {}, left), one_of({"now", "beat"}), one_of({"0", "0.2"}));
    }

    // Many fall on or just before a beat of the first segments, where the edge cases are.
    std::vector<std::pair<std::int64_t, std::string>> commands() {
        std::vector<std::pair<std::int64_t, std::string>> list;
        for (std::int64_t frame = below(9000); frame < action; frame += below(4) == 0 ? below(300) : below(24000)) {
            if (below(3) == 0) frame = std::max(frame, (((frame / 12000) + 1) * 12000) - (below(2) * below(300)));
            const std::string state = std::format("state s{}", below(states));
            list.emplace_back(
                frame,
                one_of(
                    {state, state, state, state, state, state, "stinger hit", "event e", "tag T", "untag T",
                     std::format("set x {}", below(2)), std::format("set y 0.{}", below(10)),
                     one_of({"seek 0.3", "seek m", "stop 0.1", "stop", "forget", "duck d", "pause", "resume"}),
                     std::format("push s{}", below(states)), one_of({"pop", std::format("pop s{}", below(states))}),
                     one_of({"skip", "previous", "skip on other", "state t0", "state t1", "push t1", "pop on other"}),
                     one_of({"speed 0.5 0.3", "speed 1.3 on main", "speed 0.8 on other", "speed 1 0.2", "speed 1",
                             "pause on other", "resume on other", "stop on main"})}));
        }
        for (const char* command : {"resume", "speed 1", "stop on other", "untag T", "set x 0", "set y 0"})
            list.emplace_back(action + second, command);
        for (int count = 0; count < 20; ++count) {
            for (const char* command : {"unduck d", "pop"}) list.emplace_back(action + second, command);
        }
        list.emplace_back(action + second, std::format("state s{}", GetParam() % 2));
        return list;
    }

    // Ducks and pauses belong to the game, and so are no part of a save.
    std::string cue_text(std::int64_t from, bool with_the_games_own) const {
        std::string text = "# cues\n";
        for (const auto& [frame, command] : cues) {
            const bool games_own =
                command.ends_with("duck d") || command.starts_with("pause") || command.starts_with("resume");
            if (frame >= from && (with_the_games_own || !games_own))
                text += std::format("@{} {}\n", frame - from, command);
        }
        return text;
    }

    [[nodiscard]] attacca::Engine engine(const std::string& text, std::uint32_t flags = 0) {
        return start(score, text, {.seed = static_cast<std::uint64_t>(GetParam()), .flags = flags});
    }

    attacca::Score score;
    std::vector<std::pair<std::int64_t, std::string>> cues;

private:
    std::mt19937 random_{static_cast<std::uint32_t>(GetParam())};
    int files_made_ = 0;
};

TEST_P(Laws, HoldForARandomScoreAndCommands) {
    SCOPED_TRACE("to render this by hand, set ATTACCA_KEEP to a folder");
    const auto first = engine(cue_text(0, true));
    const Take take = listen(first, action + settling);
    EXPECT_EQ(first.snapshot()->voices_refused, 0U);

    // Block size and the cache change nothing.
    const Take uneven = listen(engine(cue_text(0, true), ATTACCA_NO_CACHE), action + settling, 0);
    EXPECT_TRUE(uneven.plays(0, take.audio, 0));
    EXPECT_TRUE(uneven.events == take.events);
    EXPECT_TRUE(listen(engine(cue_text(0, true)), 2 * second, 1 + (GetParam() % 37))
                    .plays(0, slice(take.audio, 0, 2 * second), 0));

    // No level moves faster than a cut's ramp. A few voices can ramp together; a click would be 192 times one.
    const Audio delayed = joined({Audio(2), slice(take.audio, 0, action + settling - 1)});
    EXPECT_TRUE(take.plays(0, delayed, 8 * level / cut));

    // The music settles on the last request, at full level.
    const int wanted = GetParam() % 2;
    EXPECT_EQ(take.names("state").back(), std::format("s{}", wanted));
    const Audio ending = slice(take.audio, action + settling - bar, action + settling);
    std::array<float, 2> peaks{};
    for (std::size_t at = 0; at < ending.size(); ++at)
        peaks.at(at % 2) = std::max(peaks.at(at % 2), std::abs(ending[at]));
    EXPECT_NEAR(peaks.at(wanted), level, 2e-4);
    EXPECT_EQ(peaks.at(1 - wanted), 0);

    // Streaming changes no event. A jump may be heard late, but leaves no hole and no click.
    if (GetParam() % 2 == 0) {
        const auto streamed =
            start(compile(write_ballast() + file("score.toml"), true), cue_text(0, true),
                  {.seed = static_cast<std::uint64_t>(GetParam()), .flags = ATTACCA_STREAM | ATTACCA_NO_CACHE});
        streamed.work();
        const Take live = listen_live(streamed, action, 256 << (GetParam() % 7));
        EXPECT_TRUE(std::ranges::equal(live.events, take.events | std::views::take(live.events.size())));
        EXPECT_TRUE(live.plays(1, slice(live.audio, 0, action - 1), 8 * level / cut));
        EXPECT_EQ(streamed.snapshot()->dropouts, 0U);
    }

    // A save goes on identically.
    const auto saver = engine(cue_text(0, false));
    const std::int64_t moment = cues[below(static_cast<int>(cues.size()) - 47)].first + 1 + (below(2) * below(9000));
    listen(saver, moment);
    const auto heir = engine(std::format("0 restore \"{}\"\n",
                                         [&] {
                                             std::string quoted;
                                             for (const char letter : *saver.save())
                                                 quoted.append(letter == '"' ? 2 : 1, letter);
                                             return quoted;
                                         }()) +
                             cue_text(moment, false));
    const Take original = listen(saver, 6 * second);
    const Take continued = listen(heir, 6 * second);
    EXPECT_TRUE(continued.plays(cut, slice(original.audio, cut, 6 * second), 0)) << "saved at " << moment;
    std::vector<std::int64_t> beats = continued.frames("beat");
    for (std::int64_t& frame : beats) frame += moment;
    EXPECT_EQ(beats, original.frames("beat"));
}

INSTANTIATE_TEST_SUITE_P(Seeded, Laws, testing::Range(0, rounds()));

}  // namespace
}  // namespace rig
