#include <cmath>

#include "rig.hpp"

namespace rig {
namespace {

class Mixing : public Rig {
protected:
    std::string score(const std::string& rest, const Audio& music = steady(second, left)) {
        write("a.wav", music);
        write("b.wav", steady(second, right));
        return two_pieces(rest);
    }
};

TEST_F(Mixing, AParameterRisesAndFallsInItsOwnTimesAndDrivesALevel) {
    const Take take = perform(score(R"([parameters.x]
        rise = "1 s"
        fall = "4 s"
        [[curves]]
        parameter = "x"
        stem = "a"
        level = [[0, -20], [1, 0]])"),
                              "1 set x 1\n3 set x 0", 8 * second);
    const std::vector<std::pair<double, double>> expected{{0, -20}, {1.5, -10}, {2.1, 0}, {5, -10}, {7.1, -20}};
    for (const auto& [seconds, decibels] : expected)
        EXPECT_NEAR(db(take.gain(std::llround(seconds * rate), left)), decibels, 0.1) << seconds;
    EXPECT_LT(largest_step(take.audio), 1e-4 * level);
}

TEST_F(Mixing, AParameterSetBeforeTheFirstFrameDoesNotGlide) {
    const std::string text =
        score("[parameters.x]\nrise = 5\n[[curves]]\nparameter = 'x'\nstem = 'a'\nlevel = [[0, -60], [1, 0]]");
    EXPECT_EQ(perform(text, "0 set x 1", 10).gain(0, left), 1);
    EXPECT_NEAR(db(perform(text, "0 set x 1\n0 volume music -40", 10).gain(0, left)), -40, 1e-3);
}

TEST_F(Mixing, ALowPassHasItsButterworthResponseAndOpensToTheUntouchedSignal) {
    const std::string curve = "[parameters.x]\n[[curves]]\nparameter = 'x'\nlowpass = [[0, 20000], [1, 1000]]";
    for (const auto& [hertz, decibels] : {std::pair{100, 0.0}, {1000, -3.01}, {4000, -24.5}}) {
        const Audio music = sine(second, hertz);
        for (const char* cues : {"0.5 set x 1\n2 set x 0", "0.5 lowpass master 1000\n2 lowpass master 20000"}) {
            const Take take = perform(score(curve, music), cues, 4 * second);
            EXPECT_NEAR(db(rms(slice(take.audio, second, 2 * second)) / rms(music)), decibels, 0.1) << hertz;
            EXPECT_LT(largest_step(take.audio), 1.1 * largest_step(music));
            EXPECT_TRUE(take.plays(3 * second, music, 0));
        }
    }
}

TEST_F(Mixing, GainsVolumesAndDucksAddUpThroughTheTree) {
    const Take take = perform(score(R"([buses.master]
        gain = -1
        [buses.group]
        gain = -2
        [buses.music]
        parent = "group"
        gain = -8
        [ducks.line]
        by = -6
        [ducks.menu]
        bus = "group"
        by = -3)"),
                              "1 duck line\n1.5 duck line\n2 unduck line\n3 volume music -4\n4 duck menu\n5 unduck "
                              "line\n6 unduck line\n7 duck line",
                              8 * second);
    const std::vector<double> expected{-11, -17, -17, -21, -24, -18, -18, -24};
    for (std::size_t at = 0; at < expected.size(); ++at)
        EXPECT_NEAR(db(take.gain((at * second) + 45000, left)), expected[at], 1e-3) << at;
    EXPECT_LT(largest_step(take.audio), level / cut);
}

TEST_F(Mixing, MutingKeepsTheVolume) {
    const Take take = perform(score(""), "0 volume master -6\n1 mute master\n2 unmute master", 3 * second);
    EXPECT_EQ(take.gain(second + cut, left), 0);
    EXPECT_NEAR(db(take.gain((2 * second) + cut, left)), -6, 1e-3);
    EXPECT_LT(largest_step(take.audio), level / cut);
}

TEST_F(Mixing, ALimiterHoldsItsCeilingAddsNoDelayAndLetsGo) {
    const Audio quiet = sine(second, 100, 0.2F);
    const Take take = perform(
        score("[buses.master]\nlimit = -6", joined({quiet, sine(second, 100, 0.9F), quiet, quiet})), "", 4 * second);
    EXPECT_NEAR(db(peak(take.audio)), -6, 1e-3);
    EXPECT_TRUE(take.plays(0, quiet, 0));
    EXPECT_TRUE(take.plays(second + beat, sine(beat, 100, 0.50119F), 1e-4F));
    EXPECT_TRUE(take.plays(3 * second, quiet, 0));
}

TEST_F(Mixing, AnotherBusCanKeyADuck) {
    const Take take = perform(score(R"([buses.voice]
        [stingers.line]
        file = "b.wav"
        bus = "voice"
        [ducks.speech]
        key = "voice"
        by = -12
        attack = "50 ms"
        release = "100 ms")"),
                              "1 stinger line", 3 * second);
    EXPECT_EQ(take.gain(second - 1, left), 1);
    EXPECT_NEAR(db(take.gain(second + 3000, left)), -12, 1e-3);
    EXPECT_NEAR(db(take.gain((2 * second) + 11000, left)), -12, 1e-3);
    EXPECT_EQ(take.gain((2 * second) + 18000, left), 1);
    EXPECT_EQ(take.gain(second + beat, right), 1);
}

TEST_F(Mixing, TheGamesOwnSignalCanKeyADuck) {
    const Take take = perform(score("[ducks.speech]\nattack = 0\nrelease = 0\nthreshold = -30"),
                              "0.5 key speech 0.02\n1 key speech 0.5\n1.2 key speech 0.5", 2 * second);
    EXPECT_EQ(take.gain(second, left), 1);
    EXPECT_NEAR(db(take.gain(69600, left)), -6, 1e-3);
    EXPECT_EQ(take.gain(69600 + cut, left), 1);
}

TEST_F(Mixing, APauseHoldsTheMusicAndItsTimersWithoutAClick) {
    const Audio music = sine(3 * bar, 31.7);
    const Take take =
        perform(score("[[rules]]\nfrom = 'a'\nafter = 3\nto = 'b'", music), "1 pause\n4 resume", 7 * second);
    const std::int64_t held = (3 * second) - cut;
    EXPECT_EQ(peak(slice(take.audio, second + cut, 4 * second)), 0);
    EXPECT_TRUE(take.plays((4 * second) + cut, slice(music, second + (2 * cut), 2 * second)));
    EXPECT_EQ(take.story().back(), Story::value_type("b", (3 * second) + held));
    EXPECT_EQ(take.frames("bar").at(1), bar + held);
    EXPECT_LT(largest_step(take.audio), 2 * level / cut);
}

TEST_F(Mixing, AQuickPauseOvertakesASlowOne) {
    EXPECT_EQ(perform(score(""), "0.5 pause 5\n1 pause", 2 * second).gain(second + cut, left), 0);
}

TEST_F(Mixing, AStopFadesEverythingAndMusicCanStartAgain) {
    const Take take =
        perform(score("[stingers.hit]\nfile = 'b.wav'"), "0.9 stinger hit\n1 stop 0.5\n3 state a", 4 * second);
    EXPECT_NEAR(db(take.gain(60000, left)), -3.01, 0.01);
    EXPECT_NEAR(db(take.gain(60000, right)), -3.01, 0.01);
    EXPECT_EQ(peak(slice(take.audio, second + beat, 3 * second)), 0);
    EXPECT_EQ(take.story("stop"), (Story{{"", second}}));
    EXPECT_EQ(take.gain(3 * second, left), 1);
}

TEST_F(Mixing, BusesCanBeRenderedApartAndInPlanes) {
    const auto compiled = compile(score("[buses.fx]\ngain = -6\n[stingers.hit]\nfile = 'b.wav'\nbus = 'fx'"));
    constexpr std::uint32_t frames = 3000;
    Audio rest(2 * frames);
    Audio fx_left(frames, 1);
    Audio fx_right(frames);
    const auto engine = start(compiled, "0 stinger hit");
    const std::array outputs{attacca_output{nullptr, rest.data(), nullptr},
                             attacca_output{"fx", fx_left.data(), fx_right.data()}};
    ASSERT_EQ(engine.render(outputs, frames), ATTACCA_OK);
    EXPECT_EQ(rest, steady(frames, left));
    EXPECT_EQ(peak(fx_left), 0);
    EXPECT_THAT(fx_right, testing::Each(testing::FloatNear(0.1253F, 1e-4F)));

    ASSERT_EQ(engine.render(fx_left, fx_right), ATTACCA_OK);
    EXPECT_THAT(fx_left, testing::Each(level));
    const std::array wrong{attacca_output{"nowhere", rest.data(), nullptr}};
    EXPECT_EQ(engine.render(wrong, frames), ATTACCA_UNKNOWN_NAME);
    EXPECT_EQ(peak(rest), 0);
}

}  // namespace
}  // namespace rig
