#include <format>
#include <numbers>
#include <set>

#include "rig.hpp"

namespace rig {
namespace {

class Moves : public Rig {
protected:
    Moves() {
        write("a.wav", a);
        write("b.wav", b);
        write("hit.wav", steady(beat, left));
    }

    static std::string jukebox(const std::string& keys) {
        return "tempo = 120\nstart = 'list'\nstates.list.play = 'list'\nsegments.a.file = 'a.wav'\n"
               "segments.b.file = 'b.wav'\n[playlists.list]\n" +
               keys;
    }

    Audio a = noise(4 * bar, 1);
    Audio b = noise(4 * bar, 2);
};

TEST_F(Moves, SkipCutsToTheNextItemOrTakesThePlaylistsCrossfade) {
    const Take take = perform(jukebox("items = ['a', 'b']"), "1 skip\n2 skip", 3 * second);
    EXPECT_EQ(take.story("segment"), (Story{{"a", 0}, {"b", second}, {"a", 2 * second}}));
    EXPECT_TRUE(take.plays(second + cut, slice(b, cut, second)));

    write("a.wav", steady(4 * bar, left));
    write("b.wav", steady(4 * bar, right));
    const Take blended = perform(jukebox("items = ['a', 'b']\ncrossfade = 1"), "1 skip", 3 * second);
    for (const int channel : {left, right}) EXPECT_NEAR(blended.gain(3 * beat, channel), 1 / std::numbers::sqrt2, 1e-3);
}

TEST_F(Moves, PreviousRestartsAnItemOrGoesBackFromOneThatHasJustBegun) {
    const Take take = perform(jukebox("items = ['a', 'b']"), "1 skip\n5 previous\n6 previous", 7 * second);
    EXPECT_TRUE(take.plays((5 * second) + cut, slice(b, cut, second)));
    EXPECT_TRUE(take.plays((6 * second) + cut, slice(a, cut, second)));
}

TEST_F(Moves, PreviousRetracesAShuffle) {
    const std::string text = jukebox(
        "items = ['a', 'b', 'c', 'd']\norder = 'shuffle'\n"
        "[segments.c]\nfile = 'a.wav'\n[segments.d]\nfile = 'b.wav'");
    for (std::uint64_t seed = 0; seed < 8; ++seed) {
        const Names heard =
            perform(text, "1 skip\n2 skip\n3 previous\n4 previous", 5 * second, {.seed = seed}).names("segment");
        ASSERT_EQ(heard.size(), 5U);
        EXPECT_EQ(heard, (Names{heard[0], heard[1], heard[2], heard[1], heard[0]}));
    }
}

TEST_F(Moves, ARestIsDrawnBetweenItsTwoLengthsByTheSeed) {
    write("a.wav", noise(beat));
    const std::string text = jukebox("items = ['a', { rest = [0.5, 1.5] }]");
    const auto starts = perform(text, "", 60 * second, {.seed = 3}).frames("segment");
    std::set<std::int64_t> rests;
    for (std::size_t at = 1; at < starts.size(); ++at) rests.insert(starts[at] - starts[at - 1] - beat);
    ASSERT_GT(rests.size(), 20U);
    EXPECT_THAT(*rests.begin(), testing::AllOf(testing::Ge(beat), testing::Lt(1.5 * beat)));
    EXPECT_THAT(*rests.rbegin(), testing::AllOf(testing::Gt(2.5 * beat), testing::Le(3 * beat)));
    EXPECT_EQ(perform(text, "", 60 * second, {.seed = 3}).frames("segment"), starts);
    EXPECT_NE(perform(text, "", 60 * second, {.seed = 4}).frames("segment"), starts);
}

TEST_F(Moves, AnItemIsPassedOverUnlessItsConditionHolds) {
    write("a.wav", noise(bar));
    write("b.wav", noise(bar));
    EXPECT_EQ(perform(jukebox("items = ['a', { play = 'b', when = { tag = 'Night' } }]"), "2.5 tag Night", 3 * bar)
                  .story("segment"),
              (Story{{"a", 0}, {"a", bar}, {"b", 2 * bar}}));
    const Take take = perform(jukebox("items = [{ play = 'b', when = { tag = 'Night' } }]"), "3 tag Night", 3 * bar);
    EXPECT_EQ(peak(slice(take.audio, 0, 3 * second)), 0);
    EXPECT_TRUE(take.plays(3 * second, noise(bar)));
}

TEST_F(Moves, TheFirstTransitionWhoseConditionHoldsIsUsed) {
    const std::string text = two_pieces(R"([parameters.health]
        default = 1
        [[transitions]]
        to = "b"
        at = "bar"
        [[transitions]]
        to = "b"
        when = { health = [0, 0.3] }
        at = "1/3 beat"
        [[transitions]]
        from = "a"
        to = "b"
        when = { tag = "Now" })");
    const auto landing = [&](const std::string& cues) {
        return perform(text, cues + "\n0.2 state b", 2 * bar).frames("state").back();
    };
    EXPECT_EQ(landing(""), bar);
    EXPECT_EQ(landing("0 set health 0.1"), 2 * beat / 3);
    EXPECT_EQ(landing("0 set health 0.1\n0 tag Now"), second / 5);
}

TEST_F(Moves, ASwellLeadsIntoTheChangeAndIsCancelledWithIt) {
    write("a.wav", steady(4 * bar, right));
    write("b.wav", steady(4 * bar, right));
    write("swell.wav", steady(3 * beat, left));
    const std::string text = two_pieces(R"([stingers.swell]
        file = "swell.wav"
        pickup = "2 beats"
        [[transitions]]
        at = "bar"
        stinger = "swell")");
    const Take take = perform(text, "1.5 state b", 3 * bar);
    EXPECT_EQ(take.frames("state").back(), 2 * bar);
    EXPECT_EQ(take.frames("stinger"), std::vector{2 * bar});
    EXPECT_EQ(take.gain((3 * second) - 1, left), 0);
    EXPECT_EQ(take.gain(3 * second, left), 1);
    const Take cancelled = perform(text, "1.5 state b\n3.2 state a", 3 * bar);
    EXPECT_EQ(peak(side(slice(cancelled.audio, 2 * bar, 3 * bar), left)), 0);
    EXPECT_TRUE(cancelled.frames("stinger").empty());
}

TEST_F(Moves, ARandomEntryIsOnABarLineAndEveryBarGetsItsTurn) {
    const std::string text = two_pieces("[[transitions]]\nfade = 0\nenter = 'random'");
    std::set<int> bars;
    for (std::uint64_t seed = 0; seed < 30; ++seed) {
        const Take take = perform(text, "0.5 state b", second, {.seed = seed});
        int matches = 0;
        for (int number = 0; number < 4; ++number) {
            if (!take.plays(beat + cut, slice(b, (number * bar) + cut, (number * bar) + beat))) continue;
            bars.insert(number);
            ++matches;
        }
        EXPECT_EQ(matches, 1);
    }
    EXPECT_EQ(bars.size(), 4U);
}

TEST_F(Moves, AStingerTakesTheFileOfTheChordAtItsSyncPoint) {
    write("a.wav", steady(4 * bar, left, 0));
    write("am.wav", steady(beat, left, 0.1F));
    write("f.wav", steady(beat, left, 0.2F));
    const std::string text =
        two_pieces("[stingers.hit]\nfile = 'hit.wav'\nby_chord = { Am = 'am.wav', F = ['f.wav'] }\nat = 'beat'",
                   "chords = { 'bar 1' = 'Am', 'bar 2' = 'F', 'bar 3' = 'G' }");
    const Take take = perform(text, "0.4 stinger hit\n1.9 stinger hit\n4.9 stinger hit", 3 * bar);
    EXPECT_TRUE(take.plays(beat, steady(beat, left, 0.1F)));
    EXPECT_TRUE(take.plays(bar, steady(beat, left, 0.2F)));
    EXPECT_TRUE(take.plays(5 * second, steady(beat, left)));
}

TEST_F(Moves, AHighPassFallsTwelveDecibelsAnOctaveHoweverItIsSet) {
    const auto loss = [&](double hertz, const std::string& rest, const std::string& cues) {
        write("a.wav", sine(bar, hertz));
        return db(rms(slice(perform(two_pieces(rest), cues, bar).audio, second, bar)) / rms(sine(bar, hertz)));
    };
    const std::string curve = "[parameters.p]\n[[curves]]\nparameter = 'p'\nhighpass = [[0, 200], [1, 3200]]";
    for (const auto& [rest, cues] : {std::pair<std::string, std::string>{"[buses.music]\nhighpass = 800", ""},
                                     {"", "0.1 highpass music 800 0.2"},
                                     {curve, "0.1 set p 0.5"}}) {
        EXPECT_NEAR(loss(800, rest, cues), -3, 0.1);
        EXPECT_NEAR(loss(100, rest, cues), -36, 0.3);
        EXPECT_NEAR(loss(8000, rest, cues), 0, 0.1);
    }
}

TEST_F(Moves, APanTurnsDownTheFarChannelAlongACosineWithoutAClick) {
    write("a.wav", summed(steady(bar, left), steady(bar, right)));
    const Take take = perform(two_pieces(R"([buses.music]
        pan = -0.5
        [parameters.p]
        [[curves]]
        parameter = "p"
        pan = [[0, 0], [1, 1.0]])"),
                              "1 set p 1", bar);
    EXPECT_EQ(take.gain(beat, left), 1);
    EXPECT_NEAR(take.gain(beat, right), 1 / std::numbers::sqrt2, 1e-4);
    EXPECT_NEAR(take.gain(3 * beat, left), 1 / std::numbers::sqrt2, 1e-4);
    EXPECT_EQ(take.gain(3 * beat, right), 1);
    EXPECT_LT(largest_step(take.audio), level / cut);
}

class Shorthand : public Moves {};

TEST_F(Shorthand, AnOffsetMovesAStemAgainstTheGridEitherWayAndItStillLoops) {
    for (const int shift : {-960, 960}) {
        const std::string text = std::format(
            "tempo = 120\nstart = 's'\nstates.s.play = 's'\nsegments.s.stems.a = {{ file = 'a.wav', offset = '{} ms' "
            "}}",
            shift / 48);
        const Take take = perform(text, "", 6 * bar);
        EXPECT_TRUE(take.plays(second + shift, slice(joined({a, a}), second, 5 * bar)));
        EXPECT_EQ(take.frames("loop"), std::vector{4 * bar});
    }
}

TEST_F(Shorthand, AStemThatComesInEarlyDoesNotJumpToALevelThatWasSetWhileItWaited) {
    write("a.wav", steady(bar, left, 0));
    write("b.wav", sine(bar, 50));
    const Take take = perform(R"(tempo = 120
        start = "a"
        segments = { a.file = "a.wav", b.stems.b = { file = "b.wav", offset = "-25 ms" } }
        states = { a.play = "a", b = { play = "b", mix = { b = -12 } } }
        layers = [{ stem = "b", when = { tag = "On" } }]
        transitions = [{ at = "bar", enter = "start" }])",
                              "0.5 state b\n1 tag On", 2 * bar);
    EXPECT_TRUE(take.plays(bar - 1200, sine(bar, 50)));
}

TEST_F(Shorthand, AStatesGainAndALayersOwnFadesApplyToEachOfItsStems) {
    write("l.wav", steady(bar, left));
    write("r.wav", steady(bar, right));
    const Take take = perform(R"(start = "s"
        segments.s.stems = { l = "l.wav", r = "r.wav" }
        states.s = { play = "s", gain = "-6.0206 dB" }
        layers = [{ id = "both", stem = ["l", "r"], when = { tag = "On" }, fade_in = 0, fade_out = 2 }])",
                              "1 tag On\n2 untag On", 5 * second);
    for (const int channel : {left, right}) {
        EXPECT_NEAR(take.gain(second + cut, channel), 0.5, 1e-4);
        EXPECT_NEAR(take.gain(3 * second, channel), 0.5 / std::numbers::sqrt2, 1e-3);
        EXPECT_EQ(take.gain(4 * second, channel), 0);
    }
}

TEST_F(Shorthand, ARuleFiresAStingerWithoutAChangeOfState) {
    const Take take = perform(two_pieces("[stingers.hit]\nfile = 'hit.wav'\n[[rules]]\non = 'kill'\nstinger = 'hit'"),
                              "1 event kill", bar);
    EXPECT_EQ(take.story("stinger"), (Story{{"hit", second}}));
    EXPECT_EQ(take.names("state"), Names{"a"});
}

TEST_F(Shorthand, BridgesAreDrawnAndNeverTheSameTwiceRunning) {
    std::string cues;
    for (int turn = 0; turn < 20; ++turn) cues += std::format("{} state {}\n", turn + 1, turn % 2 == 0 ? 'b' : 'a');
    Names fills = perform(two_pieces(R"([segments]
        x.file = "hit.wav"
        y.file = "hit.wav"
        z.file = "hit.wav"
        [[transitions]]
        fade = 0
        via = ["x", "y", "z"])"),
                          cues, 22 * second)
                      .names("segment");
    std::erase_if(fills, [](const std::string& name) { return name < "x"; });
    EXPECT_EQ(fills.size(), 20U);
    EXPECT_EQ(std::ranges::adjacent_find(fills), fills.end());
    EXPECT_EQ(std::set(fills.begin(), fills.end()).size(), 3U);
}

TEST_F(Shorthand, OneMarkerNamesSeveralExitsAndAnEntryMayBeAnyPosition) {
    const std::string text =
        two_pieces("[[transitions]]\nat = 'exit'\nenter = 'bar 3 beat 2'", "markers.exit = ['bar 2', 'bar 4']");
    EXPECT_EQ(perform(text, "1 state b", 4 * bar).frames("state").back(), bar);
    EXPECT_TRUE(perform(text, "3 state b", 4 * bar).plays(3 * bar, slice(b, 9 * beat, 3 * bar)));
}

TEST_F(Shorthand, AnExpectationThatFailsInAnIncludedFileNamesThatFile) {
    file("tests.toml") = "\nexpect = [{ state = 'a', active = ['b'] }]";
    const auto score =
        compile("include = ['tests.toml']\n" + two_pieces("[[layers]]\nstem = 'b'\nwhen = { tag = 'T' }"));
    EXPECT_THAT(score.check().message(), testing::HasSubstr("tests.toml:2:"));
}

TEST_F(Shorthand, AFileThatTwoOthersIncludeIsAddedOnce) {
    file("one/a.toml") = file("two/b.toml") = "include = ['../common.toml']";
    file("one/../common.toml") = file("two/../common.toml") = "states.c = {}";
    EXPECT_EQ(complaints("include = ['one/a.toml', 'two/b.toml']\n" + two_pieces("")), "");
}

TEST_F(Shorthand, AnIncludedFileFindsItsAudioFromItsOwnFolderAndOwnsItsErrors) {
    write("forest/birds.wav", noise(bar, 5));
    file("forest/music.toml") = "segments.birds.file = 'birds.wav'\nstates.forest.play = 'birds'";
    const std::string text = "include = ['forest/music.toml']\n" + two_pieces("[[transitions]]\nfade = 0");
    EXPECT_TRUE(perform(text, "1 state forest", bar).plays(second + cut, slice(noise(bar, 5), cut, second)));

    for (const char* fault :
         {"\nstates.a = {}", "\nstates.c.play = 'nothing'", "\ntempo = 90", "\n= 1", "\ninclude = ['gone.toml']"}) {
        file("forest/music.toml") = fault;
        EXPECT_THAT(complaints(text), testing::ContainsRegex("forest/music.toml:2:.*error")) << fault;
    }
}

}  // namespace
}  // namespace rig
