#include <fmt/format.h>

#include "rig.hpp"

namespace rig {
namespace {

class Reload : public Rig {
protected:
    std::string text = two_pieces("[[transitions]]\nat = 'bar'\nfade = 1");
};

class ReloadOfEachFormat : public Reload, public testing::WithParamInterface<const char*> {};

TEST_P(ReloadOfEachFormat, AnUnchangedScoreChangesNoSampleEvenInMidFade) {
    const std::string name = std::string{"a."} + GetParam();
    write(name, tones(2 * bar));
    write("b.wav", noise(2 * bar), 44100);
    text.replace(text.find("a.wav"), 5, name);
    const std::string cues = "1 state b\n4.5 state a";
    const auto engine = start(compile(text), cues);
    std::vector<Audio> heard;
    for (int reloads = 0; reloads < 8; ++reloads) {
        heard.push_back(listen(engine, 45000).audio);
        ASSERT_TRUE(engine.reload(compile(text)));
    }
    EXPECT_EQ(largest_difference(joined(heard), perform(text, cues, 360000).audio), 0);
}

INSTANTIATE_TEST_SUITE_P(All, ReloadOfEachFormat, testing::Values("wav", "flac", "ogg", "opus", "mp3"),
                         [](const auto& each) { return each.param; });

TEST_F(Reload, AChangedStemEntersOnTheNextBarInPhaseWithNoClick) {
    const Audio before = sine(4 * bar, 110.25);
    const Audio after = sine(4 * bar, 164.125);
    write("a.wav", before);
    write("b.wav", before);
    const auto engine = start(compile(text));
    const Audio first = listen(engine, bar + beat).audio;
    write("a.wav", after);
    ASSERT_TRUE(engine.reload(compile(text)));
    const Take take{joined({first, listen(engine, 2 * bar).audio}), {}};
    EXPECT_TRUE(take.plays(0, slice(before, 0, (2 * bar) - cut), 0));
    EXPECT_TRUE(take.plays(2 * bar, slice(after, 2 * bar, 3 * bar)));
    EXPECT_LT(largest_step(take.audio), largest_step(after) + (2 * level / cut));
    EXPECT_STREQ(engine.position().state, "a");
}

TEST_F(Reload, TheLastOfSeveralEditsWinsAndANewNameCanBeUsedAtOnce) {
    write("a.wav", steady(bar, left));
    write("b.wav", steady(bar, right));
    const auto engine = start(compile(text));
    listen(engine, beat);
    ASSERT_TRUE(engine.reload(compile(text + "\n[states.c]\nplay = 'a'")));
    ASSERT_TRUE(engine.reload(compile(text + "\n[states.d]\nplay = 'b'")));
    EXPECT_EQ(engine.set_state("c").code(), ATTACCA_UNKNOWN_NAME);
    ASSERT_TRUE(engine.set_state("d"));
    EXPECT_EQ(listen(engine, bar).story(), (Story{{"d", bar}}));
}

TEST_F(Reload, AnEmptiedFileIsRefusedAndTheMusicGoesOn) {
    write("a.wav", noise(bar));
    write("b.wav", noise(bar));
    const auto engine = start(compile(text));
    EXPECT_THAT(engine.reload(compile("")).message(), testing::HasSubstr("no states"));
    EXPECT_TRUE(listen(engine, 2 * bar).plays(bar, noise(bar), 0));
}

TEST_F(Reload, AWaveformHoldsThePeakOfEachPart) {
    const Audio steps = joined({steady(bar, left, 0.5F), steady(bar, right, -0.25F), steady(bar, left, 0)});
    write("a.wav", steps);
    write("b.flac", steps);
    const auto score = compile("segments.s.stems = { a = 'a.wav', b = 'b.flac' }\nstates.s.play = 's'");
    std::vector<float> peaks(3);
    for (const char* name : {"a.wav", "b.flac"}) {
        ASSERT_TRUE(score.waveform(name, peaks));
        EXPECT_THAT(peaks, testing::Pointwise(testing::FloatNear(1e-4F), {0.5F, 0.25F, 0.0F}));
    }
    EXPECT_EQ(score.waveform("c.wav", peaks).code(), ATTACCA_UNKNOWN_NAME);
}

}  // namespace
}  // namespace rig
