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

TEST_F(Reload, AScoreThatWaitsForItsBarIsKeptWarm) {
    write("a.ogg", tones(4 * bar));
    const auto score = compile("tempo = 60\nstart = 'a'\nsegments.a.file = 'a.ogg'\nstates.a.play = 'a'");
    const auto engine = start(score, "", {.flags = ATTACCA_NO_CACHE});
    std::uint64_t late = 0;
    for (int block = 0; block < 500; ++block) {
        if (block == 20) late = engine.snapshot()->late_reads, engine.reload(score);
        engine.work();
        listen(engine, 480);
    }
    EXPECT_EQ(engine.snapshot()->late_reads, late);
}

TEST_F(Reload, LosingThePendingStateLeavesTheCurrentOneAndANewRangeAppliesAtOnce) {
    write("a.wav", noise(bar, 1));
    write("b.wav", noise(bar, 2));
    const auto engine = start(compile(text + "\n[states.c]\n[parameters.p]"), "0 state b\n0.5 state c");
    listen(engine, second);
    ASSERT_TRUE(engine.reload(compile(text + "\n[parameters.p]\nrange = [0, 100]")) && engine.set_parameter("p", 50));
    EXPECT_TRUE(listen(engine, 3 * second).plays(second, noise(bar, 2), 0));
    EXPECT_EQ(engine.snapshot()->parameter_values[0], 50);
}

TEST_F(Reload, APlaylistThatComesBackChangedForgetsWhereItWasLeft) {
    write("a.wav", noise(beat));
    const std::string base =
        "start = 'x'\nsegments.a.file = 'a.wav'\nstates.x = {}\ntransitions = [{ enter = 'resume', fade = 0 }]\n";
    const std::string outer = "playlists.p.items = ['q']\nstates.p.play = 'p'\n";
    const auto engine =
        start(compile(base + outer + "playlists.q.items = ['a', 'a', 'a', 'a']"), "0 state p\n1.7 state x");
    for (const std::string& next : {base + "playlists.q.items = ['a']", base + outer + "playlists.q.items = ['a']"}) {
        listen(engine, 2 * second);
        ASSERT_TRUE(engine.reload(compile(next)));
    }
    ASSERT_TRUE(engine.set_state("p"));
    EXPECT_TRUE(listen(engine, 2 * second).plays(0, joined({noise(beat), noise(beat)})));
}

TEST_F(Reload, ASaveAfterAReloadIsStillExactAndFinishedMusicStaysFinished) {
    write("a.wav", noise(bar, 1));
    write("b.wav", noise(bar, 2));
    text =
        "start = 'a'\nsegments.a.file = ['a.wav', 'b.wav']\nsegments.b = { file = 'b.wav', loop = false }\nstates = { "
        "a.play = 'a', b.play = 'b' }";
    const auto engine = start(compile(text), "1 state b");
    ASSERT_TRUE(engine.reload(compile(text)));
    listen(engine, 1.5 * second);
    const auto other = start(compile(text));
    ASSERT_TRUE(other.restore(engine.save()->c_str()));
    EXPECT_TRUE(listen(other, 4 * second).plays(cut, slice(listen(engine, 4 * second).audio, cut, 4 * second), 0));

    const auto patched = start(compile(text + "\n# edited"));
    ASSERT_TRUE(patched.restore(engine.save()->c_str()));
    EXPECT_EQ(peak(listen(patched, second).audio), 0);
    EXPECT_STREQ(patched.position().state, "b");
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
