#include <cmath>

#include "rig.hpp"

namespace rig {
namespace {

using testing::ElementsAre;

class Timeline : public Rig {
protected:
    Take alone(const Audio& music, const std::string& keys, std::int64_t frames, const std::string& cues = "") {
        write("a.wav", music);
        write("b.wav", noise(bar, 9));
        return perform(two_pieces("", keys), cues, frames);
    }
};

TEST_F(Timeline, ALoopIsTheFileRepeated) {
    const Audio music = noise(20011);
    const Take take = alone(music, "", 3 * 20011L);
    EXPECT_EQ(take.audio, joined({music, music, music}));
    EXPECT_THAT(take.frames("loop"), ElementsAre(20011, 40022));
}

TEST_F(Timeline, RoundingNeverAccumulates) {
    const double length = rate * 240.0 / 937;
    const Audio music = noise(std::llround(length));
    const Take take = alone(music, "tempo = 937\nbars = 1", std::llround(400.5 * length));
    const auto bars = take.frames("bar");
    ASSERT_EQ(bars.size(), 401U);
    for (std::size_t count = 0; count < bars.size(); ++count) ASSERT_EQ(bars[count], std::llround(count * length));
    EXPECT_TRUE(take.plays(bars[399], slice(music, 0, 12000)));
}

TEST_F(Timeline, AFileAFrameShortHoldsItsLastFrameAndOneTooLongDropsIt) {
    const Audio music = noise(bar + 1);
    const Audio held = slice(music, bar - 2, bar - 1);
    EXPECT_TRUE(alone(slice(music, 0, bar - 1), "", 2 * bar).plays(bar - 2, joined({held, held, slice(music, 0, 9)})));
    EXPECT_TRUE(alone(music, "", 2 * bar).plays(bar, slice(music, 0, bar)));
}

TEST_F(Timeline, EachPassPlaysItsPickupAndRingsOutItsTail) {
    const Audio music = noise(beat + bar + beat);
    const Take take = alone(music, "bars = 1\npickup = '1 beat'", 3 * bar);
    EXPECT_TRUE(take.plays(0, slice(music, 0, bar)));
    EXPECT_TRUE(take.plays(bar, summed(slice(music, bar, bar + (2 * beat)), slice(music, 0, bar))));
    EXPECT_THAT(take.frames("bar"), ElementsAre(beat, beat + bar, beat + (2 * bar)));
    EXPECT_EQ(take.story(), (Story{{"a", 0}}));
}

TEST_F(Timeline, AnIntroIsHeardOnce) {
    const Audio music = noise(3 * bar);
    const Audio loop = slice(music, bar, 3 * bar);
    EXPECT_EQ(alone(music, "loop_start = 'bar 2'", 7 * bar).audio, joined({music, loop, loop}));
}

TEST_F(Timeline, ALoopStartUnderATailIsRampedIn) {
    const Take take = alone(steady(3 * bar, left), "bars = 2\nloop_start = 'bar 2'", (3 * bar) - cut);
    EXPECT_LE(largest_step(take.audio), 1.01 * level / cut);
    EXPECT_EQ(take.gain(2 * bar, left), 2);
}

TEST_F(Timeline, AFilesOwnLoopIsUsedAndWhatFollowsItIsNoTail) {
    const Audio music = noise(50000);
    write_looped("a.wav", music, 7001, 41003);
    write("b.wav", music);
    const Audio loop = slice(music, 7001, 41003);
    EXPECT_TRUE(perform(two_pieces(""), "", 120000).plays(0, joined({slice(music, 0, 41003), loop, loop})));
    EXPECT_TRUE(perform(two_pieces("", "loop = false"), "", 120000).plays(0, music));
}

TEST_F(Timeline, AFilesOwnLoopThatIsWholeBarsDoesNotDriftAndBarsLeaveNoTailAfterIt) {
    const Audio music = noise(bar + second);
    write("b.wav", music);
    write_looped("a.wav", music, 0, bar + 1);
    EXPECT_THAT(perform(two_pieces(""), "", (3 * bar) + 9).frames("loop"), ElementsAre(bar, 2 * bar, 3 * bar));
    write_looped("a.wav", music, 0, bar + 10);
    EXPECT_TRUE(perform(two_pieces("", "bars = 1"), "", 2 * bar).plays(bar, slice(music, 0, bar)));
}

TEST_F(Timeline, SeekingPastTheEndGoesRoundTheLoop) {
    const Audio music = noise(3 * bar);
    EXPECT_TRUE(alone(music, "loop_start = 'bar 2'", bar, "0 seek bar 4").plays(cut, slice(music, bar + cut, 2 * bar)));
}

TEST_F(Timeline, AOneShotPlaysOnceAndSaysSo) {
    const Audio music = noise(30000);
    const Take take = alone(music, "loop = false", 60000);
    EXPECT_EQ(take.audio, joined({music, Audio(60000)}));
    EXPECT_EQ(take.story("end"), (Story{{"a", 30000}}));
}

TEST_F(Timeline, AStemOfAThirdTheLengthRepeats) {
    const Audio whole = noise(60000, 1);
    const Audio third = noise(20000, 2);
    write("a.wav", whole);
    write("b.wav", third);
    const Take take =
        perform("start = 's'\nsegments.s.stems = { a = 'a.wav', b = 'b.wav' }\nstates.s.play = 's'", "", 120000);
    EXPECT_TRUE(take.plays(60000, summed(whole, joined({third, third, third}))));
}

TEST_F(Timeline, TheGridFollowsChangesOfTempoAndMeter) {
    const Take take =
        alone(noise(bar + (3 * second)),
              "changes = [{ bar = 2, tempo = 60, meter = '3/4' }]\nmarkers = { drop = 'bar 2 beat 2' }", 6 * second);
    EXPECT_THAT(take.frames("beat"), ElementsAre(0, beat, 2 * beat, 3 * beat, bar, bar + second, bar + (2 * second),
                                                 5 * second, (5 * second) + beat));
    EXPECT_EQ(take.story("marker"), (Story{{"drop", bar + second}}));
}

TEST_F(Timeline, GroupedBeatsAreCountedInGroups) {
    const std::int64_t eighth = beat / 2;
    EXPECT_THAT(alone(noise(7 * eighth), "meter = '2+2+3/8'", 8 * eighth).frames("beat"),
                ElementsAre(0, 2 * eighth, 4 * eighth, 7 * eighth));
    EXPECT_THAT(alone(noise(6 * eighth), "meter = '3+3/8'", 7 * eighth).frames("beat"),
                ElementsAre(0, 3 * eighth, 6 * eighth));
    EXPECT_EQ(alone(noise(6 * eighth), "meter = '6/8'", 6 * eighth).frames("beat").size(), 6U);
}

TEST_F(Timeline, SeekingJumpsWithoutAClick) {
    const Audio music = noise(4 * bar);
    const Take take =
        alone(music, "markers = { drop = 'bar 4' }", 4 * second, "1 seek bar 3 beat 2\n2 seek drop\n3 seek 250 ms");
    EXPECT_TRUE(take.plays(second + cut, slice(music, (2 * bar) + beat + cut, (2 * bar) + beat + second)));
    EXPECT_TRUE(take.plays((2 * second) + cut, slice(music, (3 * bar) + cut, (3 * bar) + second)));
    EXPECT_TRUE(take.plays((3 * second) + cut, slice(music, 12000 + cut, 12000 + second)));
    EXPECT_LT(largest_step(alone(sine(bar, 50), "", second, "0.505 seek 15 ms").audio), 4 * level / cut);
}

TEST_F(Timeline, TheGameCanAskWhereTheMusicIsAndWhatIsPending) {
    write("a.wav", noise(4 * bar));
    write("b.wav", noise(bar));
    const auto engine =
        start(compile(two_pieces("[[transitions]]\nat = '2 bars'\n[[rules]]\non = 'hit'\nto = 'b'")), "1 event hit");
    listen(engine, bar + beat + (beat / 4));
    const attacca_position place = engine.position();
    EXPECT_STREQ(place.segment, "a");
    EXPECT_EQ(std::tuple(place.bar, place.beat, place.beats_in_bar, place.tempo), std::tuple(2, 2, 4, 120.0));
    EXPECT_NEAR(place.beat_fraction, 0.25, 1e-9);
    EXPECT_STREQ(place.pending_state, "b");
    EXPECT_EQ(place.pending_frame, 2 * bar);
    EXPECT_EQ(std::tuple(place.cause, place.transition_line, place.rule_line), std::tuple(ATTACCA_CAUSE_RULE, 13, 15));
    listen(engine, bar);
    EXPECT_STREQ(engine.position().state, "b");
    EXPECT_EQ(engine.position().pending_frame, -1);
}

}  // namespace
}  // namespace rig
