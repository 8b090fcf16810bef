// No change of music leaves a hole or a click, wherever in a piece it comes.

#include <cmath>
#include <format>
#include <numbers>

#include "rig.hpp"

namespace rig {
namespace {

class Overlaps : public Rig {
protected:
    Overlaps() {
        write("a.wav", steady(3 * bar, left));
        write("b.wav", steady(5 * bar, right));
    }

    // The largest distance from full power, in dB, over 40 ms at a time.
    static double worst_level(const Take& take, std::int64_t from = 0) {
        constexpr std::int64_t window = second / 25;
        double worst = 0;
        for (std::int64_t at = from; 2 * (at + window) <= std::ssize(take.audio); at += window / 2)
            worst =
                std::max(worst, std::abs(db(rms(slice(take.audio, at, at + window)) * std::numbers::sqrt2 / level)));
        return worst;
    }

    static std::string playlist(const std::string& keys, const std::string& a_keys = "") {
        return std::format(R"(tempo = 120
            start = "p"
            segments = {{ a = {{ file = "a.wav", {} }}, b.file = "b.wav" }}
            states = {{ p.play = "p", b.play = "b" }}
            [playlists.p]
            {})",
                           a_keys, keys);
    }
};

TEST_F(Overlaps, ACrossfadeHoldsItsLevelWhereverItMeetsTheEndOfAPiece) {
    for (const char* at : {"now", "beat", "bar", "end"}) {
        for (const char* align : {"start", "end"}) {
            for (const char* keys : {"", "loop = false"}) {
                for (const double when : {1.1, 4.6, 5.7}) {
                    const std::string change =
                        std::format("[[transitions]]\nat = '{}'\nalign = '{}'\nfade = 2", at, align);
                    const Take take = perform(two_pieces(change, keys), std::format("{} state b", when), 15 * second);
                    EXPECT_LT(worst_level(take), 0.5) << change << keys << when;
                    EXPECT_EQ(take.gain((15 * second) - 1, left), 0);
                }
            }
        }
    }
}

TEST_F(Overlaps, TheNewMusicComesEarlyAtAnEndAndStaysOnTheBarElsewhere) {
    const auto lands = [&](const char* keys, const char* a_keys) {
        return perform(two_pieces(std::format("[[transitions]]\nfade = 1.5\n{}", keys), a_keys), "1 state b",
                       7 * second)
            .frames("state")
            .back();
    };
    EXPECT_EQ(lands("at = 'end'", "loop = false"), 4.5 * second);
    EXPECT_EQ(lands("at = 'end'", ""), 6 * second);
    EXPECT_EQ(lands("at = 'end'\nalign = 'end'", ""), 4.5 * second);
    EXPECT_EQ(lands("at = 'bar'\nalign = 'end'", ""), 2 * bar);
}

TEST_F(Overlaps, UnequalFadesMeanWhatTheySay) {
    const Take take =
        perform(two_pieces("[[transitions]]\nat = 'end'\nfade_in = 2", "loop = false"), "1 state b", 9 * second);
    EXPECT_EQ(take.frames("state").back(), 3 * bar);
    EXPECT_NEAR(db(take.gain(7 * second, right)), -3.01, 0.02);
}

TEST_F(Overlaps, APlaylistsEndOverlapsItsSequel) {
    const Take take = perform(playlist("items = ['a']\nend = 'b'\n[[transitions]]\nfade = 2"), "", 9 * second);
    EXPECT_LT(worst_level(take), 0.1);
    EXPECT_EQ(take.frames("state").back(), 2 * bar);
}

TEST_F(Overlaps, ALoopsCrossfadeServesOnlyItsOwnSeam) {
    const std::string loop = "loop_start = 1, crossfade = 1";
    const Take listed = perform(playlist("items = ['a', 'b']", loop), "", 8 * second);
    EXPECT_TRUE(listed.plays(0, joined({steady(3 * bar, left), steady(bar, right)})));

    write("a.wav", scaled(noise(3 * bar), std::sqrt(6.0F)));
    const std::string keys = "loop_start = 1\ncrossfade = 1";
    EXPECT_LT(worst_level(perform(two_pieces("[[transitions]]\nat = 'end'", keys), "1 state b", 8 * second)), 0.7);
    EXPECT_LT(worst_level(perform(two_pieces("", keys), "1 seek 5.9", 3 * second)), 0.7);
    EXPECT_LT(worst_level(perform(two_pieces("[[transitions]]\nat = 'bar'\nvia = 'a'", keys), "1 state b", 9 * second)),
              0.7);
}

TEST_F(Overlaps, ChangesAndStingersCountThePlaylistsBarsAsTheyAreHeard) {
    write("hit.wav", Audio(200));
    const std::string score = playlist(
        "items = ['a']\ncrossfade = 1.3\n[[transitions]]\nat = 'bar'\n[stingers.hit]\nfile = 'hit.wav'\nat = 'bar'");
    for (const double when : {4.2, 4.9}) {
        const Take take = perform(score, std::format("{} state b", when), 8 * second);
        EXPECT_EQ(take.frames("state").back(), 3 * bar);
        EXPECT_TRUE(take.plays(3 * bar, steady(bar, right)));
        EXPECT_EQ(perform(score, std::format("{} stinger hit", when), 8 * second).frames("stinger").at(0), 3 * bar);
    }
    // By now the next piece is the louder.
    EXPECT_EQ(perform(score, "5.6 state b", 8 * second).frames("state").back(), 6.7 * second);
}

TEST_F(Overlaps, ASeekIntoAPlaylistsCrossfadeKeepsIt) {
    const Take take = perform(playlist("items = ['a', 'b']\ncrossfade = 1"), "1 seek 5.5", 3 * second);
    EXPECT_LT(worst_level(take), 0.5);
    EXPECT_LE(largest_step(take.audio), 2 * level / cut);
    EXPECT_NEAR(take.gain(1.25 * second, left), take.gain(1.25 * second, right), 0.01);
}

TEST_F(Overlaps, PiecesOfDifferentRatesJoinAsOneSound) {
    for (const auto& [one, other] : {std::pair{44100, 48000}, {96000, 48000}, {22050, 44100}, {48000, 32000}}) {
        for (const auto& [name, source] : {std::pair{"a.wav", one}, {"b.wav", other}})
            write(name, slice(sine(2L * source, 50, level, source), source / 200, source + (source / 200)), source);
        const Take take = perform(playlist("items = ['a', 'b']"), "", 3 * second);
        EXPECT_TRUE(take.plays(beat, slice(sine(4 * second, 50), beat + 240, (3 * second) + 240), 0.003F)) << one;
    }
}

TEST_F(Overlaps, ARequestDuringACutStartsFromFullLevel) {
    write("c.wav", steady(7 * bar, right));
    write("b.wav", steady(5 * bar, left));
    const std::string cut_to_b = "[[transitions]]\nto = 'b'\nat = 'bar'\n";
    const std::string pieces = two_pieces("[segments.c]\nfile = 'c.wav'\n[states.c]\nplay = 'c'\n" + cut_to_b);
    const std::string mixes = R"(tempo = 120
        start = "a"
        segments.s.stems = { a = "a.wav", b = "a.wav", c = "r.wav" }
        states = { a = { play = "s", mix.a = 0 }, b = { play = "s", mix.b = 0 }, c = { play = "s", mix.c = 0 } }
        )" + cut_to_b;
    write("r.wav", steady(3 * bar, right));
    for (const std::string& score : {pieces, mixes}) {
        for (const std::int64_t early : {1, 24, 100, 191}) {
            const Take take = perform(score, std::format("0.5 state b\n@{} state c", bar - early), 5 * second);
            EXPECT_LT(worst_level(take), 0.7) << early;
        }
    }
}

}  // namespace
}  // namespace rig
