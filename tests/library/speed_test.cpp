#include <format>

#include "rig.hpp"

namespace rig {
namespace {

class Speed : public Rig {
protected:
    Speed() {
        write("a.wav", sine(2 * bar, 1000));
        write("b.wav", sine(2 * bar, 500));
    }
};

class AtEachSpeed : public Speed, public testing::WithParamInterface<double> {};

TEST_P(AtEachSpeed, PitchFollowsAndDistortionStaysEightyDecibelsDown) {
    const double ratio = GetParam();
    for (const int source : {rate, 44100}) {
        for (const double hertz : {1000.0, 4000.0, 16000.0}) {
            if (hertz * ratio > 19000) continue;
            write("a.wav", sine(4 * source, hertz, level, source), source);
            const Take take = perform(two_pieces(""), std::format("0 speed {}", ratio), 2 * second);
            const Audio heard = slice(take.audio, second, 2 * second);
            EXPECT_LT(impurity(heard, hertz * ratio), -80) << hertz << " Hz at " << source;
            EXPECT_NEAR(db(rms(heard) / rms(sine(second, 1000))), 0, 0.5);
        }
    }
}

TEST_P(AtEachSpeed, BarsLandOnTheirExactFrames) {
    const Take take = perform(two_pieces(""), std::format("2 speed {}", GetParam()), 20 * second);
    const auto bars = take.frames("bar");
    ASSERT_GE(bars.size(), 4U);
    for (std::size_t number = 1; number < bars.size(); ++number)
        EXPECT_NEAR(bars[number], bar * (1 + (static_cast<double>(number - 1) / GetParam())), 1);
}

INSTANTIATE_TEST_SUITE_P(All, AtEachSpeed, testing::Values(0.25, 0.5, 0.937, 1.25, 2.0, 4.0));

TEST_F(Speed, WhatWouldRisePastHalfTheRateIsNotFoldedBack) {
    write("a.wav", sine(2 * bar, 15000));
    EXPECT_LT(db(peak(slice(perform(two_pieces(""), "0 speed 2", second).audio, beat, second)) / level), -80);
}

TEST_F(Speed, NeitherAJumpNorAGlideClicksAtAnyBlockSize) {
    write("a.wav", sine(2 * bar, 100));
    const std::string cues = "0.31 speed 0.25\n0.8 speed 2\n1.2 speed 0.5 1\n1.7 speed 1.5 0.1\n2.4 speed 1 0.3";
    const Take take = perform(two_pieces(""), cues, 4 * second);
    EXPECT_LT(largest_step(take.audio), 1.02 * largest_step(sine(bar, 200)));
    const Take uneven = listen(start(compile(two_pieces("")), cues), 4 * second, 0);
    EXPECT_TRUE(uneven.plays(0, take.audio, 0));
    EXPECT_TRUE(uneven.events == take.events);
}

TEST_F(Speed, SpeedOneIsTheFileItselfBeforeAndAfterSlowMotion) {
    const Audio music = noise(4 * bar);
    write("a.wav", music);
    const Take take = perform(two_pieces(""), "0.2 speed 1\n1 speed 0.5\n2 speed 1", 2 * bar);
    EXPECT_TRUE(take.plays(0, slice(music, 0, second - cut), 0));
    EXPECT_TRUE(take.plays(3 * second, slice(music, 5 * beat, 7 * beat), 0));
}

TEST_F(Speed, FadesAndRulesFollowItWhileVolumesKeepRealTime) {
    write("a.wav", steady(bar, left));
    write("b.wav", steady(bar, right));
    const std::string text = two_pieces(R"([[rules]]
        from = "a"
        after = 1
        to = "b"
        [[transitions]]
        fade = 1
        curve = "linear")");
    const Take take = perform(text, "0 speed 0.5\n5 volume music -60 1", 7 * second);
    EXPECT_NEAR(take.frames("state").back(), 2 * second, 1);
    EXPECT_NEAR(take.gain(3 * second, right), 0.5, 1e-3);
    EXPECT_GT(take.gain((5 * second) + beat, right), 0);
    EXPECT_EQ(peak(slice(take.audio, 6 * second, 7 * second)), 0);
}

TEST_F(Speed, ASaveInMidGlideGoesOnIdentically) {
    const auto engine = start(compile(two_pieces("")), "0.5 speed 0.4 2");
    listen(engine, second);
    const auto heir = start(compile(two_pieces("")));
    ASSERT_TRUE(heir.restore(engine.save()->c_str()));
    EXPECT_TRUE(listen(heir, 2 * bar).plays(cut, slice(listen(engine, 2 * bar).audio, cut, 2 * bar), 0));
    EXPECT_EQ(heir.position().speed, 0.4);
}

TEST_F(Speed, ARatioOutOfRangeIsRefused) {
    const auto engine = start(compile(two_pieces("")));
    for (const double ratio : {0.0, 0.2, 4.1, -1.0, double{NAN}})
        EXPECT_EQ(engine.set_speed(ratio).code(), ATTACCA_BAD_ARGUMENT);
}

}  // namespace
}  // namespace rig
