#include <algorithm>
#include <cmath>
#include <format>
#include <set>

#include "rig.hpp"

namespace rig {
namespace {

using testing::ElementsAre;

constexpr std::int64_t piece = 2400;

// The segments p1 to p5 are steady at 1 to 5 sixteenths, so the output spells out the order.
class Sequencing : public Rig {
protected:
    std::string order(const std::string& rest, int pieces, std::uint64_t seed = 0, const std::string& cues = "") {
        std::string score = "tempo = 120\nstart = 'a'\n" + rest + "\n";
        for (int number = 1; number <= 5; ++number) {
            write(std::format("{}.wav", number), steady(piece, left, static_cast<float>(number) / 16));
            if (!rest.contains(std::format("[segments.p{}]", number))) {
                score += std::format("[segments.p{0}]\nfile = '{0}.wav'\n", number);
            }
        }
        take = perform(score, cues, pieces * piece, {.seed = seed});
        std::string digits;
        for (int index = 0; index < pieces; ++index)
            digits += static_cast<char>('0' + std::lround(4 * take.gain((index * piece) + 1200, left)));
        return digits;
    }

    std::string playlist(const std::string& keys, int pieces, std::uint64_t seed = 0) {
        return order("states.a.play = 'all'\n[playlists.all]\n" + keys, pieces, seed);
    }

    static bool has_neighbours_alike(const std::string& digits) {
        return std::ranges::adjacent_find(digits) != digits.end();
    }

    Take take;
};

TEST_F(Sequencing, ASequenceGoesRoundWithRepeatsAndRests) {
    EXPECT_EQ(playlist("items = ['p1', { play = 'p2', repeat = 2 }, { rest = '0.2 beats' }, 'p3']", 12),
              "122003122003");
    EXPECT_LE(largest_step(slice(take.audio, 2 * piece, 4 * piece)), 1.01 * 0.125 / cut);
}

TEST_F(Sequencing, AnItemCanRepeatForEver) {
    EXPECT_EQ(playlist("items = ['p1', { play = 'p2', repeat = 'forever' }]", 6), "122222");
}

TEST_F(Sequencing, PlaylistsNest) {
    EXPECT_EQ(playlist("items = ['p1', { play = 'in', repeat = 2 }]\n[playlists.in]\nitems = ['p2', 'p3']", 10),
              "1232312323");
}

TEST_F(Sequencing, ANestedRandomPlaylistDrawsOneItemAndNotTheSameTwiceRunning) {
    std::string digits =
        playlist("items = ['p1', 'in']\n[playlists.in]\nitems = ['p2', 'p3', 'p4']\norder = 'random'", 80);
    EXPECT_EQ(std::erase(digits, '1'), 40U);
    EXPECT_FALSE(has_neighbours_alike(digits));
    EXPECT_EQ(std::set(digits.begin(), digits.end()).size(), 3U);
}

TEST_F(Sequencing, AShuffleIsFairAndFollowsItsSeed) {
    const std::string keys = "items = ['p1', 'p2', 'p3', 'p4']\norder = 'shuffle'";
    const std::string digits = playlist(keys, 80, 1);
    EXPECT_FALSE(has_neighbours_alike(digits));
    for (std::size_t at = 0; at < digits.size(); at += 4)
        EXPECT_TRUE(std::ranges::is_permutation(digits.substr(at, 4), std::string{"1234"}));
    EXPECT_EQ(playlist(keys, 80, 1), digits);
    EXPECT_NE(playlist(keys, 80, 2), digits);
}

TEST_F(Sequencing, RandomOrderFollowsTheWeights) {
    const std::string digits =
        playlist("items = ['p1', 'p2', 'p3', { play = 'p4', weight = 0.05 }]\norder = 'random'", 400);
    EXPECT_FALSE(has_neighbours_alike(digits));
    EXPECT_THAT(std::ranges::count(digits, '4'), testing::AllOf(testing::Gt(0), testing::Lt(25)));
    EXPECT_GT(std::ranges::count(digits, '1'), 100);
}

TEST_F(Sequencing, AnEndLeadsToAnotherStateOnTheFrame) {
    EXPECT_EQ(playlist("items = ['p1', 'p2']\nend = 'b'\n[states.b]\nplay = 'p5'", 5), "12555");
    EXPECT_EQ(take.story(), (Story{{"a", 0}, {"b", 2 * piece}}));
    EXPECT_EQ(take.gain((2 * piece) - 1, left), 0.5);
    EXPECT_EQ(playlist("items = ['p1', { rest = 0.1 }]\nend = 'b'\n[states.b]\nplay = 'p5'", 5), "10055");
    EXPECT_EQ(playlist("items = ['p1', 'p2']\nloop = false", 4), "1200");
    EXPECT_EQ(order("states = { a.play = 'p1', b.play = 'p2' }\n[segments.p1]\nfile = '1.wav'\nend = 'b'", 3), "122");
}

TEST_F(Sequencing, ACrossfadeOverlapsTheItemsAtEqualPower) {
    write("l.wav", steady(second, left));
    write("r.wav", steady(second, right));
    take = perform(R"(start = "a"
        segments = { l.file = "l.wav", r.file = "r.wav" }
        playlists.all = { items = ["l", "r"], crossfade = 0.25 }
        states.a.play = "all")",
                   "", 3 * second);
    EXPECT_THAT(take.frames("segment"), ElementsAre(0, 36000, 72000, 108000));
    for (std::int64_t frame = 0; frame < 3 * second; frame += 53) {
        ASSERT_NEAR(std::hypot(take.gain(frame, left), take.gain(frame, right)), 1, 1e-3) << frame;
    }
}

TEST_F(Sequencing, ANestedPlaylistThatRepeatsKeepsItsCrossfade) {
    write("l.wav", steady(second, left));
    take = perform(R"(start = "a"
        segments = { l.file = "l.wav", r.file = "l.wav" }
        playlists.inner = { items = ["l", "r"], crossfade = 0.25 }
        playlists.outer.items = [{ play = "inner", repeat = "forever" }]
        states.a.play = "outer")",
                   "", 3 * second);
    EXPECT_THAT(take.frames("segment"), ElementsAre(0, 36000, 72000, 108000));
}

TEST_F(Sequencing, AFadeOfLevelsRunsOnIntoItemsWithOtherStems) {
    write("one.wav", steady(second, left));
    take = perform(R"(start = "a"
        segments = { l.file = "one.wav", r.file = "one.wav" }
        playlists.all.items = ["l", "r"]
        states = { a.play = "all", b = { play = "all", mix = { l = -40, r = -40 } } })",
                   "0.5 state b\n1.5 state a", 4 * second);
    EXPECT_LT(largest_step(take.audio), 1e-4 * level);
    EXPECT_LT(take.gain(second + beat, left), 0.72);
}

TEST_F(Sequencing, APlaylistResumesAtItsItem) {
    EXPECT_EQ(order(R"(states = { a.play = "all", b.play = "p5" }
        playlists.all.items = ["p1", "p2", "p3"]
        transitions = [{ at = "end", enter = "resume" }])",
                    7, 0, "0.07 state b\n0.17 state a"),
              "1255312");
}

TEST_F(Sequencing, SuccessorsAreDrawnByWeight) {
    const std::string score = R"(states.a.play = "p1"
        [segments.p1]
        file = "1.wav"
        next = { p2 = 3, p3 = 1 }
        [segments.p2]
        file = "2.wav"
        next = "p1"
        [segments.p3]
        file = "3.wav"
        next = ["p1"])";
    const std::string digits = order(score, 800);
    EXPECT_EQ(std::ranges::count(digits, '1'), 400);
    EXPECT_NEAR(std::ranges::count(digits, '2'), 300, 35);
    EXPECT_NE(order(score, 800, 1), digits);
}

TEST_F(Sequencing, AStemPicksAVariationForEachPass) {
    const std::string score = "states.a.play = 'v'\nsegments.v.stems.lead = ['1.wav', '2.wav', '3.wav']";
    const std::string digits = order(score, 90);
    EXPECT_FALSE(has_neighbours_alike(digits));
    for (const char digit : {'1', '2', '3'}) EXPECT_GT(std::ranges::count(digits, digit), 18);
    EXPECT_EQ(order(score, 90), digits);
    EXPECT_NE(order(score, 90, 1), digits);
}

TEST_F(Sequencing, AStemSoundsByAChanceThatAParameterCanDrive) {
    EXPECT_NEAR(std::ranges::count(
                    order("states.a.play = 'v'\nsegments.v.stems.x = { file = '1.wav', chance = 0.3 }", 400), '1'),
                120, 30);
    const std::string digits = order(R"(states.a.play = "v"
        parameters.busy = {}
        segments.v.stems.x = { file = "1.wav", chance = { parameter = "busy" } })",
                                     60, 0, "1 set busy 1\n2 set busy 0");
    EXPECT_EQ(digits.substr(0, 20), std::string(20, '0'));
    EXPECT_EQ(digits.substr(22, 18), std::string(18, '1'));
    EXPECT_EQ(digits.substr(42), std::string(18, '0'));
    EXPECT_LE(largest_step(slice(take.audio, 30 * piece, 50 * piece)), 1.01 / 16 / cut);
}

class Stingers : public Rig {
protected:
    Take with(const std::string& keys, const std::string& cues, std::int64_t frames) {
        write("a.wav", steady(4 * bar, left));
        write("b.wav", steady(3 * bar, left));
        write("hit.wav", steady(beat, right));
        write("other.wav", steady(beat, right, 2 * level));
        return perform(two_pieces("[stingers.hit]\n" + keys), cues, frames);
    }
};

TEST_F(Stingers, OneLandsOnTheGridAndIsIgnoredWhilePendingOrCoolingDown) {
    const Take take = with("file = 'hit.wav'\nat = 'beat'\ncooldown = '3 beats'",
                           "0.6 stinger hit\n0.7 stinger hit\n2.4 stinger hit\n2.6 stinger hit", 4 * second);
    EXPECT_THAT(take.frames("stinger"), ElementsAre(2 * beat, 6 * beat));
    EXPECT_TRUE(take.plays(2 * beat, summed(steady(3 * beat, left), steady(beat, right))));
}

TEST_F(Stingers, VariationsTakeTurns) {
    const Take take =
        with("file = ['hit.wav', 'other.wav']", "1 stinger hit\n2 stinger hit\n3 stinger hit", 4 * second);
    EXPECT_EQ(take.gain(second, right) + take.gain(2 * second, right), 3);
    EXPECT_EQ(take.gain(second, right), take.gain(3 * second, right));
}

TEST_F(Stingers, OneSoundsOverATransition) {
    const Take take = with("file = 'hit.wav'\nat = 'bar'\npickup = '0.5 beats'\n[[transitions]]\nat = 'bar'",
                           "1 stinger hit\n1 state b", 2 * bar);
    EXPECT_THAT(take.frames("stinger"), ElementsAre(bar));
    for (const std::int64_t frame : {bar - (beat / 2), bar - 1, bar, bar + (beat / 2) - 1})
        EXPECT_EQ(take.gain(frame, right), 1);
}

TEST_F(Stingers, OneThatIsWaitingMovesToTheGridOfNewMusic) {
    EXPECT_THAT(with("file = 'hit.wav'\nat = 'bar'", "0.1 stinger hit\n0.7 state b", 2 * bar).frames("stinger"),
                ElementsAre(33600));
}

}  // namespace
}  // namespace rig
