#include <cmath>
#include <format>

#include "rig.hpp"

namespace rig {
namespace {

using testing::ElementsAre;

constexpr float cut_step = 1.01F * level / cut;

class Transitions : public Rig {
protected:
    // a is steady on the left and b on the right.
    Take levels(const std::string& keys, const std::string& cues, std::int64_t frames) {
        write("a.wav", steady(4 * bar, left));
        write("b.wav", steady(4 * bar, right));
        return perform(two_pieces("[[transitions]]\n" + keys), cues, frames);
    }

    Take places(const std::string& rest, const std::string& cues, std::int64_t frames, const std::string& a_keys = "",
                const std::string& b_keys = "") {
        write("a.wav", a);
        write("b.wav", b);
        return perform(two_pieces(rest, a_keys, b_keys), cues, frames);
    }

    Audio a = noise(4 * bar, 1);
    Audio b = noise(3 * bar, 2);
};

TEST_F(Transitions, TheDefaultIsTwoSecondsAtEqualPower) {
    const Take take = levels("", "1 state b", 4 * second);
    for (std::int64_t frame = 0; frame < 4 * second; frame += 97) {
        ASSERT_NEAR(db(std::hypot(take.gain(frame, left), take.gain(frame, right))), 0, 0.003) << frame;
    }
    EXPECT_NEAR(take.gain(second + beat, right), std::sin(std::numbers::pi / 8), 2e-4);
    EXPECT_TRUE(take.plays(3 * second, steady(second, right), 0));
}

TEST_F(Transitions, AnInterruptedFadeGoesOnFromWhereItIsAndKeepsItsPower) {
    const Take take = levels("", "1 state b\n1.7 state a\n2.1 state b\n2.2 state a", 5 * second);
    EXPECT_LT(largest_step(take.audio), 1e-4 * level);
    for (std::int64_t frame = 0; frame < 5 * second; frame += 97) {
        ASSERT_NEAR(db(std::hypot(take.gain(frame, left), take.gain(frame, right))), 0, 0.01) << frame;
    }
    EXPECT_EQ(take.gain(4 * second + beat, left), 1);
}

TEST_F(Transitions, TheCurveCanBeChosen) {
    EXPECT_NEAR(levels("curve = 'linear'", "1 state b", 2 * second).gain(second + beat, right), 0.25, 1e-5);
    EXPECT_NEAR(levels("curve = 'smooth'", "1 state b", 2 * second).gain(second + beat, right), 0.14645, 2e-4);
}

TEST_F(Transitions, FadesOutAndInCanDiffer) {
    const Take take = levels("fade_out = '1 bar'\nfade_in = '500 ms'", "1 state b", 4 * second);
    EXPECT_EQ(take.gain(second + beat, right), 1);
    EXPECT_NEAR(db(take.gain(2 * second, left)), -3.01, 0.01);
}

TEST_F(Transitions, AFadeCanEndOnTheSyncPoint) {
    for (const std::int64_t point : {2 * bar, 4 * bar}) {
        // The next bar line is too near to leave room for the fade.
        const Take take = levels("at = 'bar'\nfade = '2 beats'\nalign = 'end'",
                                 std::format("@{} state b", point - bar - beat), 5 * bar);
        EXPECT_EQ(take.story(), (Story{{"a", 0}, {"b", point}}));
        EXPECT_EQ(take.gain(point - (2 * beat), left), 1);
        EXPECT_NEAR(db(take.gain(point - beat, right)), -3.01, 0.01);
        EXPECT_TRUE(take.plays(point, steady(beat, right), 0));
        EXPECT_LT(largest_step(take.audio), 1e-4 * level);
    }
}

TEST_F(Transitions, CancellingAFadeThatHasBegunTurnsItBack) {
    const Take take = levels("at = 'bar'\nfade = 1\nalign = 'end'", "0.5 state b\n1.5 state a", 3 * second);
    EXPECT_EQ(take.story(), (Story{{"a", 0}}));
    EXPECT_LT(largest_step(take.audio), 2e-4 * level);
    EXPECT_TRUE(take.plays(2 * second, steady(second, left), 0));
}

TEST_F(Transitions, ACutThatIsKnownAheadEndsOnThePoint) {
    const Take take = levels("at = 'bar'", "1 state b", 2 * bar);
    EXPECT_TRUE(take.plays(0, steady(bar - cut, left), 0));
    EXPECT_TRUE(take.plays(bar, steady(beat, right), 0));
    EXPECT_LE(largest_step(take.audio), cut_step);
}

TEST_F(Transitions, ACutThatIsNotStartsOnIt) {
    const Take take = levels("at = 'bar'", std::format("@{} state b", bar - 100), 2 * bar);
    EXPECT_TRUE(take.plays(0, steady(bar + 1, left), 0));
    EXPECT_TRUE(take.plays(bar + cut, steady(beat, right), 0));
    EXPECT_LE(largest_step(take.audio), cut_step);
}

TEST_F(Transitions, ALoopThatEndsInSilenceIsRampedHoweverLateTheRequest) {
    for (const std::int64_t notice : {second, 300L, 200L, 100L, 0L}) {
        const Take take = levels("at = 'end'\n[states.off]", std::format("@{} state off", (4 * bar) - notice), 5 * bar);
        EXPECT_LE(largest_step(take.audio), cut_step) << notice;
        EXPECT_EQ(peak(slice(take.audio, (4 * bar) + cut, 5 * bar)), 0) << notice;
    }
}

TEST_F(Transitions, ChangingOnesMindAtTheLastMomentDoesNotClick) {
    for (const std::int64_t point : {bar, 4 * bar}) {
        for (const std::int64_t notice : {300L, 100L, 1L, 0L}) {
            const Take take = levels("at = 'bar'\n[states.off]",
                                     std::format("@{} state off\n@{} state a", point - beat, point - notice), 5 * bar);
            EXPECT_LE(largest_step(take.audio), 2 * cut_step) << point << " " << notice;
            EXPECT_EQ(take.gain(point + beat, left), 1);
        }
    }
}

TEST_F(Transitions, EachKindOfSyncPointLandsWhereItSays) {
    const std::string markers = "markers = { one = 'bar 2 beat 2', two = '5.25 s' }";
    const std::vector<std::pair<std::string, std::int64_t>> landings{
        {"now", 60000},      {"beat", 3 * beat},     {"2 beats", bar}, {"bar", bar},
        {"3 bars", 3 * bar}, {"marker", bar + beat}, {"two", 252000},  {"end", 4 * bar}};
    for (const auto& [at, frame] : landings) {
        const Take take = places(std::format("[[transitions]]\nat = '{}'", at), "1.25 state b", 5 * bar, markers);
        EXPECT_THAT(take.frames("state"), ElementsAre(0, frame)) << at;
    }
    EXPECT_THAT(places("[[transitions]]\nat = '3 bars'", "6.5 state b", 5 * bar).frames("state"),
                ElementsAre(0, 4 * bar));
}

TEST_F(Transitions, EachWayOfEnteringStartsWhereItSays) {
    const std::vector<std::pair<std::string, std::int64_t>> entries{
        {"start", 0}, {"same", 2 * bar}, {"drop", bar + beat}};
    for (const auto& [enter, from] : entries) {
        const Take take = places(std::format("[[transitions]]\nto = 'b'\nat = 'bar'\nenter = '{}'", enter), "3 state b",
                                 3 * bar, "", "markers = { drop = 'bar 2 beat 2' }");
        EXPECT_TRUE(take.plays(2 * bar, slice(b, from, from + beat))) << enter;
    }
}

TEST_F(Transitions, TheSamePlaceIsWrappedToTheDestination) {
    b = noise(2 * bar, 2);
    EXPECT_TRUE(places("[[transitions]]\nat = 'bar'\nenter = 'same'", "5 state b", 4 * bar)
                    .plays(3 * bar, slice(b, bar, 2 * bar)));
}

TEST_F(Transitions, ResumingReturnsToWhereItLeftUnlessThatIsForgotten) {
    const std::string there_and_back = "2.6 state b\n4 state a\n";
    EXPECT_TRUE(places("[[transitions]]\nfade = 0\nenter = 'resume'", there_and_back, 3 * bar)
                    .plays((4 * second) + cut, slice(a, 124800 + cut, 124800 + second)));
    const std::string on_the_beat = "[[transitions]]\nat = 'beat'\nenter = 'resume'";
    EXPECT_TRUE(
        places(on_the_beat, there_and_back, 3 * bar).plays((4 * second) + cut, slice(a, bar + cut, bar + second)));
    for (const char* forget : {"3.5 forget", "3.5 forget a"}) {
        EXPECT_TRUE(
            places(on_the_beat, there_and_back + forget, 3 * bar).plays((4 * second) + cut, slice(a, cut, second)));
    }
}

TEST_F(Transitions, APickupLeadsIntoTheSyncPointAndFadesIfCancelled) {
    write("a.wav", steady(4 * bar, left));
    write("b.wav", steady(bar + beat, right));
    const std::string score = two_pieces("[[transitions]]\nat = 'bar'", "", "pickup = '1 beat'");
    const Take late = perform(score, "1.6 state b", 3 * bar);
    EXPECT_THAT(late.frames("state"), ElementsAre(0, 2 * bar));
    EXPECT_EQ(late.gain((2 * bar) - beat - 1, right), 0);
    EXPECT_EQ(late.gain((2 * bar) - beat, right), 1);

    const Take cancelled = perform(score, "1 state b\n1.75 state a", 2 * bar);
    EXPECT_LE(largest_step(slice(cancelled.audio, (3 * beat) + 1, 2 * bar)), cut_step);
    EXPECT_TRUE(cancelled.plays(bar - 9000, steady(bar, left), 0));
}

TEST_F(Transitions, APickupIsSkippedWhenTheChangeIsNow) {
    const Take take = places("[[transitions]]\nfade = 0", "1 state b", 2 * second, "", "pickup = '1 beat'");
    EXPECT_TRUE(take.plays(second + cut, slice(b, beat + cut, beat + second)));
}

TEST_F(Transitions, AnOutgoingLoopDoesNotPlayThePickupOfAPassThatNeverComes) {
    a = noise(beat + bar, 1);
    const Take take = places("[[transitions]]\nat = 'end'", "1 state b", 2 * bar, "pickup = '1 beat'");
    EXPECT_TRUE(take.plays(0, joined({a, slice(b, 0, beat)})));
}

TEST_F(Transitions, ATailRingsOverWhatFollowsEvenIfAskedOnTheLastFrame) {
    for (const char* cue : {"3 state b", "4 state b"}) {
        const Take take = places("[[transitions]]\nat = 'end'", cue, 4 * bar, "bars = 2");
        EXPECT_TRUE(take.plays(2 * bar, summed(slice(a, 2 * bar, 4 * bar), slice(b, 0, 2 * bar)))) << cue;
    }
}

TEST_F(Transitions, ABridgePlaysOnceAtFullLevelAndAnOutroEndsTheMusic) {
    const Audio bridge = noise(bar, 3);
    write("bridge.wav", bridge);
    const Take take = places(R"(mix = { b = 0 }
        [segments.bridge]
        file = "bridge.wav"
        [states.off]
        [[transitions]]
        at = "end"
        via = "bridge")",
                             "1 state b\n11 state off", 10 * bar);
    EXPECT_EQ(take.story(), (Story{{"a", 0}, {"b", 4 * bar}, {"off", 8 * bar}}));
    EXPECT_TRUE(take.plays(0, joined({a, bridge, b, slice(bridge, 0, bar - cut)})));
    EXPECT_EQ(peak(slice(take.audio, 9 * bar, 10 * bar)), 0);
}

TEST_F(Transitions, MusicThatIsStillFadingOutIsNotRestarted) {
    EXPECT_TRUE(places("", "1 state b\n2 state a", 5 * second).plays(4 * second, slice(a, 4 * second, 5 * second)));
}

TEST_F(Transitions, FromSilenceMusicStartsAtOnceWithNoFade) {
    const Take take =
        places("[states.off]\n[[transitions]]\nto = 'off'\nfade = 0", "0.5 state off\n1.3 state b", 3 * second);
    EXPECT_TRUE(take.plays(62400, slice(b, 0, second)));
}

TEST_F(Transitions, ACutAlsoEndsAFadeThatIsStillRunning) {
    write("c.wav", steady(bar, left, 0));
    const Take take = levels("to = 'c'\nfade = 0\n[segments.c]\nfile = 'c.wav'\n[states.c]\nplay = 'c'",
                             "1 state b\n1.2 state c", 2 * second);
    EXPECT_EQ(peak(slice(take.audio, 57600 + cut, 2 * second)), 0);
}

TEST_F(Transitions, AFloodOfStatesSettlesOnTheLast) {
    std::string score = "start = 's0'\n[[transitions]]\nenter = 'start'\nfade = 5\n";
    std::string cues;
    write("a.wav", steady(bar, left));
    for (int number = 0; number < 60; ++number) {
        score += std::format("[segments.s{0}]\nfile = 'a.wav'\n[states.s{0}]\nplay = 's{0}'\n", number);
        cues += std::format("@{} state s{}\n", second + (number * 20), number);
    }
    const Take take = perform(score, cues, 7 * second);
    EXPECT_EQ(take.names("state").back(), "s59");
    EXPECT_LE(largest_step(take.audio), 2 * cut_step);
    EXPECT_EQ(take.gain(6 * second + beat, left), 1);
}

TEST_F(Transitions, ALoopsEndIsRampedUnlessSomethingAudibleStartsThere) {
    write("a.wav", steady(bar, left));
    write("b.wav", sine(bar + beat, 10));
    const std::string on_the_bar = "[[transitions]]\nat = 'bar'\nenter = 'start'";
    EXPECT_LT(largest_step(perform(two_pieces(on_the_bar, "", "pickup = '1 beat'"), "0.5 state b", 2 * bar).audio),
              2 * cut_step);
    EXPECT_LE(largest_step(perform(two_pieces("mix = {}\n" + on_the_bar), "0.5 state b", 2 * bar).audio), cut_step);
    EXPECT_LE(largest_step(perform(two_pieces(on_the_bar), "0.5 state b\n2 stop", 2 * bar).audio), 2 * cut_step);
}

TEST_F(Transitions, MusicEnteredNearItsEndDoesNotSoundItsNextPickupEarly) {
    write("a.wav", steady(bar, left));
    write("b.wav", steady(bar + second, right));
    const Take take = perform(two_pieces("[[transitions]]\nat = 'beat'", "", "pickup = '2 beats'"), "1.1 state b", bar);
    EXPECT_TRUE(take.plays(0, steady((3 * beat) - cut, left), 0));
}

TEST_F(Transitions, APickupMayBeLongerThanTheBridgeOrTheRestBeforeIt) {
    write("a.wav", steady(bar, left));
    write("b.wav", steady(bar + second, right));
    write("short.wav", steady(beat, left));
    const Take bridged = perform(two_pieces("[segments.s]\nfile = 'short.wav'\n[[transitions]]\nat = 'bar'\nvia = 's'",
                                            "", "pickup = '2 beats'"),
                                 "0.1 state b", 2 * bar);
    const Take rested = perform(
        two_pieces(
            "[playlists.p]\nitems = ['a', { rest = '1 beat' }, 'b']\n[states.p]\nplay = 'p'\n[[transitions]]\nfade = 0",
            "", "pickup = '2 beats'"),
        "0 state p", 2 * bar);
    for (const Take* take : {&bridged, &rested}) {
        EXPECT_EQ(take->gain((3 * beat) - 1, right), 0);
        EXPECT_EQ(take->gain(3 * beat, right), 1);
    }
}

TEST_F(Transitions, WhatIsPlayingIsJudgedAtTheSyncPoint) {
    const std::string again = "[states.again]\nplay = 'a'\n[[transitions]]\nat = 'end'";
    EXPECT_TRUE(places(again, "1 state again", 5 * bar, "loop = false").plays(4 * bar, slice(a, 0, bar)));
    EXPECT_TRUE(places(again, "9 state b", 8 * bar, "next = 'b'", "next = 'a'").plays(7 * bar, slice(b, 0, bar)));
}

}  // namespace
}  // namespace rig
