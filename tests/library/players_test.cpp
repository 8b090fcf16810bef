#include <format>

#include "rig.hpp"

namespace rig {
namespace {

// The music is on the left, and the ambience on the right.
class Players : public Rig {
protected:
    Players() {
        write("a.wav", only(left, noise(2 * bar, 1)));
        write("b.wav", only(left, noise(2 * bar, 2)));
        write("wind.wav", wind);
        write("rain.wav", rain);
    }

    static Audio only(int channel, Audio audio) {
        for (std::size_t at = 1 - channel; at < audio.size(); at += 2) audio[at] = 0;
        return audio;
    }

    static std::string with_ambience(const std::string& keys, const std::string& rest = "") {
        return two_pieces(std::format(R"([players.ambience]
            {}
            [segments]
            wind = {{ file = "wind.wav", tempo = 100 }}
            rain = {{ file = "rain.wav", tempo = 100 }}
            [states]
            wind = {{ player = "ambience", play = "wind" }}
            rain = {{ player = "ambience", play = "rain" }}
            {})",
                                      keys, rest));
    }

    static constexpr std::int64_t slow_bar = 115200;
    Audio wind = only(right, noise(slow_bar, 3));
    Audio rain = only(right, noise(slow_bar, 4));
};

TEST_F(Players, WhatOneDoesChangesNoSampleOfAnother) {
    const std::string text = with_ambience("start = 'wind'", "[[transitions]]\nat = 'bar'\nfade = 0.5");
    const std::string music = "0.7 state b\n3 seek 1 on main\n4 speed 1.5 0.2 on main\n5 stop 0.1 on main\n";
    const std::string ambience = "1 state rain\n3.5 pause on ambience\n4.5 resume on ambience\n";
    const Take both = perform(text, music + ambience, 3 * bar);
    EXPECT_EQ(side(both.audio, left), side(perform(text, music, 3 * bar).audio, left));
    EXPECT_EQ(side(both.audio, right), side(perform(text, ambience, 3 * bar).audio, right));
    EXPECT_THAT(both.events, testing::Contains(Heard{"state", "b", bar, "main"}));
    EXPECT_THAT(both.events, testing::Contains(Heard{"state", "rain", slow_bar, "ambience"}));
}

TEST_F(Players, ACommandWithNoPlayerPausesAllButSeeksMain) {
    const std::string text = with_ambience("start = 'wind'");
    const Take take = perform(text, "0.5 seek 1.5\n1 pause\n1.5 resume on ambience", bar);
    EXPECT_EQ(side(slice(take.audio, 0, second), right), side(slice(wind, 0, second), right));
    EXPECT_EQ(peak(slice(take.audio, second + cut, 3 * beat)), 0);
    EXPECT_EQ(peak(side(slice(take.audio, 3 * beat, bar), left)), 0);
    EXPECT_GT(peak(side(slice(take.audio, 3 * beat, bar), right)), 0.1);
}

TEST_F(Players, OneThatIsSyncedWaitsForTheOthersBarWhileThatPlays) {
    const std::string text = with_ambience("sync = 'main'", "[[transitions]]\nat = 'bar'");
    EXPECT_EQ(perform(text, "0.5 state wind\n2.5 state rain", 3 * bar).story(),
              (Story{{"a", 0}, {"wind", bar}, {"rain", 2 * bar}}));
    EXPECT_EQ(perform(text, "0.5 state wind\n2.1 stop on main\n2.5 state rain", 3 * bar).story().back(),
              (Story::value_type{"rain", bar + slow_bar}));
}

TEST_F(Players, ConditionsSeeEveryPlayerAndFromSeesOnlyItsOwn) {
    const std::string text = with_ambience("start = 'wind'", R"([[rules]]
        from = "a"
        when = { state = "rain" }
        to = "b"
        [[transitions]]
        from = "wind"
        at = "bar")");
    EXPECT_EQ(perform(text, "1 state rain", 2 * bar).story(),
              (Story{{"a", 0}, {"wind", 0}, {"b", second}, {"rain", slow_bar}}));
}

TEST_F(Players, EachHasItsOwnBusAndItsStingersKeepItsTime) {
    write("drip.wav", steady(100, right));
    const std::string text = with_ambience("start = 'wind'\nbus = 'far'", R"([buses.far]
        [stingers.drip]
        file = "drip.wav"
        at = "bar"
        player = "ambience")");
    const Take take = perform(text, "0 mute far\n1 stinger drip", 2 * bar);
    EXPECT_EQ(take.frames("stinger"), std::vector{slow_bar});
    EXPECT_EQ(peak(side(slice(take.audio, cut, 2 * bar), right)), 0);
    EXPECT_GT(peak(take.audio), 0.1);
}

TEST_F(Players, ThePositionOfEachCanBeRead) {
    const auto engine = start(compile(with_ambience("start = 'wind'")), "0 pause on main");
    listen(engine, slow_bar / 2);
    EXPECT_STREQ(engine.position("ambience").state, "wind");
    EXPECT_EQ(engine.position("ambience").beat, 3);
    EXPECT_EQ(engine.position().paused, 1);
    EXPECT_EQ(engine.snapshot()->player_count, 2U);
    EXPECT_THAT(engine.pause(0, "ambiance").message(), testing::HasSubstr("did you mean 'ambience'"));
}

TEST_F(Players, AReloadCanAddOneAndTakeItAwayWhileMainPlaysOn) {
    const auto engine = start(compile(two_pieces("")));
    std::vector<Audio> heard{listen(engine, beat).audio};
    ASSERT_TRUE(engine.register_score(compile(with_ambience("start = 'wind'"))));
    heard.push_back(listen(engine, beat).audio);
    EXPECT_GT(peak(side(heard.back(), right)), 0.1);
    ASSERT_TRUE(engine.register_score(compile(two_pieces(""))));
    heard.push_back(listen(engine, 2 * bar).audio);
    EXPECT_EQ(peak(side(slice(heard.back(), bar + beat, 2 * bar), right)), 0);
    EXPECT_EQ(side(joined(heard), left), side(perform(two_pieces(""), "", 5 * second).audio, left));
}

TEST_F(Players, SixteenPlayAtOnceAndASeventeenthIsRefused) {
    write("low.wav", steady(bar, left, 1.0F / 64));
    std::string text = "start = 's0'\nsegments.low.file = 'low.wav'\nstates.s0.play = 'low'\n";
    const auto add = [&](int number) {
        text += std::format("players.p{0}.start = 's{0}'\nstates.s{0} = {{ play = 'low', player = 'p{0}' }}\n", number);
    };
    for (int number = 1; number < 16; ++number) add(number);
    EXPECT_TRUE(perform(text, "", 2 * bar).plays(0, steady(2 * bar, left)));
    add(16);
    EXPECT_THAT(complaints(text), testing::HasSubstr("16"));
}

TEST_F(Players, AStartOfAnotherPlayerAndAnUnknownSyncAreRefused) {
    EXPECT_THAT(complaints(with_ambience("start = 'b'")), testing::HasSubstr("error"));
    EXPECT_THAT(complaints(with_ambience("sync = 'mian'")), testing::HasSubstr("did you mean 'main'"));
}

}  // namespace
}  // namespace rig
