#include <cmath>
#include <format>

#include "rig.hpp"

// The music goes on across scenes, saves and changes of score.
namespace rig {
namespace {

using testing::HasSubstr;

class Continuity : public Rig {
protected:
    Continuity() {
        write("a.wav", a);
        write("b.wav", b);
    }

    Audio a = noise(4 * bar, 1);
    Audio b = noise(3 * bar, 2);
};

TEST_F(Continuity, WithNoScoreAFilePlaysAndAskingAgainChangesNothing) {
    const auto engine = start(attacca::Score{});
    EXPECT_EQ(peak(listen(engine, 1000).audio), 0);
    std::vector<Audio> heard;
    for (int scene = 0; scene < 100; ++scene) {
        ASSERT_TRUE(engine.play_file("a.wav", 2, scene == 0 ? 0 : 2));
        heard.push_back(listen(engine, 8 * bar / 100).audio);
    }
    EXPECT_EQ(joined(heard), joined({a, a}));
    EXPECT_STREQ(engine.position().state, "file:a.wav");
    EXPECT_THAT(engine.play_file("gone.wav", 0, 0).message(), HasSubstr("gone.wav"));
}

TEST_F(Continuity, AnotherFileBlendsInWithTheGivenFades) {
    write("l.wav", steady(second / 3, left));
    write("r.wav", steady(second, right), 44100);
    const Take take = perform("", "0 play l.wav\n1 play r.wav 2 0.5\n4 play l.wav 1\n4.5 play r.wav 1", 6 * second);
    EXPECT_NEAR(db(take.gain(60000, right)), -3.01, 0.01);
    EXPECT_NEAR(db(take.gain(2 * second, left)), -3.01, 0.01);
    EXPECT_LT(largest_step(take.audio), 2e-4 * level);
    for (std::int64_t frame = 3 * second; frame < 6 * second; frame += 101) {
        ASSERT_NEAR(std::hypot(take.gain(frame, left), take.gain(frame, right)), 1, 2e-3) << frame;
    }
}

TEST_F(Continuity, FilesThatAreNoLongerHeardAreLetGo) {
    const auto engine = start(attacca::Score{});
    for (int number = 0; number < 30; ++number) {
        const std::string name = std::format("{}.wav", number % 10);
        file(name) = file("a.wav");
        ASSERT_TRUE(engine.play_file(name.c_str(), 0, 0));
        EXPECT_TRUE(listen(engine, 2000).plays(cut, slice(a, cut, 2000)));
    }
    EXPECT_LE(engine.snapshot()->memory, 2 * a.size() * sizeof(float));
}

TEST_F(Continuity, ASaveInMidFadeGoesOnIdenticallyInAnotherEngine) {
    const auto score = compile(two_pieces(""));
    const auto first = start(score, "1 state b");
    listen(first, 2 * second);
    const std::string saved = *first.save();
    const Take expected = listen(first, 3 * second);

    const auto busy = start(score);
    listen(busy, 7777);
    ASSERT_TRUE(busy.restore(saved.c_str()));
    const Take take = listen(busy, (3 * second) + cut);
    EXPECT_TRUE(take.plays(2 * cut, slice(expected.audio, cut, 3 * second), 0));
    EXPECT_EQ(take.story(), (Story{{"b", 7777 + cut}}));
}

TEST_F(Continuity, RestoringDoesNotClickAndKeepsThePlayersVolumeAndLaterCommands) {
    write("a.wav", steady(bar, left));
    write("b.wav", steady(bar, right));
    const auto engine = start(compile(two_pieces("[[transitions]]\nfade = 0")));
    listen(engine, beat);
    const std::string saved = *engine.save();
    engine.set_volume("music", -6);
    const Take before = listen(engine, beat);
    engine.restore(saved.c_str());
    engine.set_state("b");
    const Take after = listen(engine, beat);
    EXPECT_LE(largest_step(joined({before.audio, after.audio})), 1.01 * level / cut);
    EXPECT_NEAR(db(after.gain(beat - 1, right)), -6, 1e-3);
}

TEST_F(Continuity, ASaveHoldsCommandsThatAreStillQueued) {
    const auto score = compile(two_pieces("[parameters.x]"));
    const auto first = start(score);
    listen(first, second);
    first.set_state("b");
    first.set_parameter("x", 0.7);
    const auto other = start(score);
    ASSERT_TRUE(other.restore(first.save()->c_str()));
    EXPECT_TRUE(listen(other, second).plays(cut, slice(listen(first, second).audio, cut, second), 0));
    EXPECT_EQ(other.snapshot()->parameter_values[0], 0.7);
}

TEST_F(Continuity, ASaveOutlivesAnEditedScoreAndAnotherRate) {
    const auto first = start(compile(two_pieces("[parameters.x]\n[[transitions]]\nfade = 0")),
                             "1 state b\n1 set x 0.4\n1 tag Deep.Cave");
    listen(first, 3 * second);
    const std::string saved = *first.save();
    const auto patched = compile(two_pieces("[parameters.added]\n[parameters.x]\n[states.more]"));
    const auto other = start(patched);
    ASSERT_TRUE(other.restore(saved.c_str()));
    EXPECT_TRUE(listen(other, second).plays(cut, slice(b, (2 * second) + cut, 3 * second)));
    const auto snapshot = other.snapshot();
    EXPECT_EQ(snapshot->parameter_values[1], 0.4);
    EXPECT_STREQ(attacca::items(snapshot->tags)[0], "Deep.Cave");

    const auto slower = start(patched, "", {.rate = 44100});
    ASSERT_TRUE(slower.restore(saved.c_str()));
    listen(slower, 44100);
    EXPECT_NEAR(slower.position().seconds, 3, 1e-4);
}

TEST_F(Continuity, ASaveOfAFileLoadsItAgain) {
    const auto first = start(attacca::Score{});
    first.play_file("b.wav", 0, 0);
    listen(first, second);
    const auto other = start(attacca::Score{});
    ASSERT_TRUE(other.restore(first.save()->c_str()));
    EXPECT_TRUE(listen(other, second).plays(cut, slice(b, second + cut, 2 * second)));
}

TEST_F(Continuity, ASaveInABlendOfFilesGoesOnIdenticallyWhateverWasPlayedBefore) {
    const auto first = start(attacca::Score{});
    first.play_file("a.wav", 0, 0);
    listen(first, second);
    first.play_file("b.wav", 4, 4);
    listen(first, second);
    const auto other = start(attacca::Score{});
    file("c.wav") = file("a.wav");
    for (const char* name : {"c.wav", "b.wav"}) other.play_file(name, 0, 0);
    ASSERT_TRUE(other.restore(first.save()->c_str()));
    EXPECT_TRUE(listen(other, 4 * second).plays(cut, slice(listen(first, 4 * second).audio, cut, 4 * second), 0));
}

TEST_F(Continuity, ADamagedSaveIsRefusedAndChangesNothing) {
    const auto engine = start(compile(two_pieces("")));
    listen(engine, second);
    const std::string saved = *engine.save();
    for (std::size_t at = 25; at < saved.size(); at += 37) {
        std::string damaged = saved;
        damaged[at] = damaged[at] == '1' ? '2' : '1';
        ASSERT_EQ(engine.restore(damaged.c_str()).code(), ATTACCA_BAD_INPUT) << at;
        ASSERT_EQ(engine.restore(saved.substr(0, at).c_str()).code(), ATTACCA_BAD_INPUT) << at;
    }
    EXPECT_THAT(engine.restore(R"({"attacca_save": 3})").message(), HasSubstr("newer"));
    EXPECT_TRUE(listen(engine, second).plays(0, slice(a, second, 2 * second)));
}

TEST_F(Continuity, ARecordedRunReplaysSampleForSample) {
    const auto score =
        compile(two_pieces("[parameters.'how hard']\n[ducks.line]\n[[transitions]]\nat = 'beat'\nfade = 0.3"));
    const auto live = start(score, "", {.seed = 5, .flags = ATTACCA_RECORD});
    std::string saved;
    const std::vector<std::function<attacca::Status()>> moves{[&] { return live.set_state("b"); },
                                                              [&] { return live.set_parameter("how hard", 1.0 / 3); },
                                                              [&] { return live.set_tag("a \"b\" #c"); },
                                                              [&] { return live.duck("line"); },
                                                              [&] { return live.set_volume("music", -2.5); },
                                                              [&] {
                                                                  saved = *live.save();
                                                                  return live.pause(0.01);
                                                              },
                                                              [&] { return live.resume(); },
                                                              [&] { return live.seek("bar 2 beat 3"); },
                                                              [&] { return live.play_file("a.wav", 0.2, 0.1); },
                                                              [&] { return live.restore(saved.c_str()); },
                                                              [&] { return live.set_mute("master", true); },
                                                              [&] { return live.set_mute("master", false); },
                                                              [&] { return live.set_lowpass("music", 900); },
                                                              [&] { return live.stop(0.1); }};
    std::vector<Audio> heard;
    for (const auto& move : moves) {
        ASSERT_TRUE(move());
        heard.push_back(listen(live, 20011, 0).audio);
    }
    const Audio run = joined(heard);
    EXPECT_EQ(largest_difference(listen(start(score, *live.recording(), {.seed = 5}), std::ssize(run) / 2).audio, run),
              0);
}

TEST_F(Continuity, RegisteringTheSameScoreChangesNoSample) {
    write("b.wav", b, 44100);
    const std::string text =
        two_pieces("[[transitions]]\nto = 'a'\nat = 'bar'\n[buses.music]\nlowpass = 3000", "pickup = '1 beat'");
    const std::string cues = "1 state b\n3.2 state a";
    const Take expected = perform(text, cues, 8 * second);
    const auto engine = start(compile(text), cues);
    std::vector<Audio> heard;
    for (int round = 0; round < 40; ++round) {
        ASSERT_TRUE(engine.register_score(compile(text)));
        heard.push_back(listen(engine, second / 5).audio);
    }
    EXPECT_EQ(largest_difference(joined(heard), expected.audio), 0);
}

TEST_F(Continuity, AChangedStemEntersInPhase) {
    const auto engine = start(compile(two_pieces("")));
    listen(engine, second);
    const Audio remixed = scaled(a, 0.5F);
    write("a.wav", remixed);
    ASSERT_TRUE(engine.register_score(compile(two_pieces(""))));
    const Take take = listen(engine, 4 * bar);
    EXPECT_TRUE(take.plays(cut / 2, scaled(slice(a, second + (cut / 2), second + (cut / 2) + 1), 0.75F)));
    EXPECT_TRUE(take.plays(cut, joined({slice(remixed, second + cut, 4 * bar), slice(remixed, 0, second)})));
}

TEST_F(Continuity, AScoreWithoutTheCurrentStateFadesToItsStart) {
    write("l.wav", steady(beat, left));
    write("r.wav", steady(second, right));
    const auto engine = start(compile("start = 'x'\nsegments.l.file = 'l.wav'\nstates.x.play = 'l'"));
    listen(engine, 1000);
    ASSERT_TRUE(engine.register_score(compile("start = 'y'\nsegments.r.file = 'r.wav'\nstates.y.play = 'r'")));
    EXPECT_EQ(engine.set_state("x").code(), ATTACCA_UNKNOWN_NAME);
    const Take take = listen(engine, 3 * second);
    EXPECT_EQ(take.story(), (Story{{"y", 1000}}));
    EXPECT_NEAR(db(take.gain(second, left)), -3.01, 0.01);
    EXPECT_TRUE(take.plays(2 * second, steady(second, right), 0));
}

}  // namespace
}  // namespace rig
