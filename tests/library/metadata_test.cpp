#include <sndfile.h>

#include <bit>
#include <cmath>
#include <format>

#include "rig.hpp"

namespace rig {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

std::string little(std::initializer_list<std::uint32_t> numbers) {
    std::string bytes;
    for (const std::uint32_t number : numbers) {
        for (const unsigned shift : {0U, 8U, 16U, 24U}) bytes += static_cast<char>(number >> shift);
    }
    return bytes;
}

std::string big(std::uint32_t number, std::size_t size = 4) {
    const std::string bytes = little({number}).substr(0, size);
    return {bytes.rbegin(), bytes.rend()};
}

std::string riff_chunk(const std::string& id, const std::string& body) {
    return id + little({static_cast<std::uint32_t>(body.size())}) + body + std::string(body.size() % 2, '\0');
}

std::string big_chunk(const std::string& id, const std::string& body) { return id + big(body.size()) + body; }

std::string score_with(const std::string& keys, const std::string& name = "a") {
    return std::format("start = 'a'\nstates.a.play = 'a'\n[segments.a]\nfile = '{}'\n{}", name, keys);
}

// At 96 ticks to the quarter note.
std::string midi(const std::string& events) {
    return big_chunk("MThd", big(1, 2) + big(2, 2) + big(96, 2)) +
           big_chunk("MTrk", "\0\x90\x40\x40\x10\x40\0\0\xC0\1"s) + big_chunk("MTrk", events + "\0\xFF\x2F\0"s);
}

std::string after(int ticks) { return (ticks > 127 ? big(0x80 + (ticks / 128), 1) : "") + big(ticks % 128, 1); }
std::string tempo(double beats) { return "\xFF\x51\3" + big(std::lround(6e7 / beats), 3); }
std::string meter(int count, int power) { return "\xFF\x58\4" + big(count, 1) + big(power, 1) + "\x18\x08"; }

class Metadata : public Rig {};

TEST_F(Metadata, AWavGivesItsLoopOfAnyTypeItsCuesAndItsTempo) {
    for (const int container : {SF_FORMAT_WAV, SF_FORMAT_RF64}) {
        write("a", noise(3 * bar), rate, container | SF_FORMAT_PCM_16);
        file("a") += riff_chunk("smpl", little({0, 0, 0, 60, 0, 0, 0, 1, 0, 0, 1024, bar, (2 * bar) - 1, 0, 0})) +
                     riff_chunk("cue ", little({2, 7, 0, 0, 0, 0, 30000, 9, 0, 0, 0, 0, 100000})) +
                     riff_chunk("LIST", "adtl" + riff_chunk("labl", little({7}) + "Drop\0"s)) +
                     riff_chunk("acid", little({0, 0, 0, 8, 0x40004, std::bit_cast<std::uint32_t>(120.0F)}));
        const Take take = perform(score_with(""), "", (3 * bar) + 1);
        EXPECT_THAT(take.frames("loop"), ElementsAre(2 * bar, 3 * bar));
        EXPECT_EQ(take.story("marker"), (Story{{"Drop", 30000}, {"cue 9", 100000}, {"cue 9", 100000 + bar}}));
        EXPECT_EQ(take.frames("beat")[1], beat);
        EXPECT_EQ(perform(score_with("markers = { own = 1 }"), "", bar).story("marker"), (Story{{"own", second}}));
    }
}

TEST_F(Metadata, AnAiffGivesItsLoopAndMarkers) {
    write("a", noise(3 * bar), rate, SF_FORMAT_AIFF | SF_FORMAT_PCM_16);
    const auto marker = [](int id, std::int64_t frame, const std::string& name) {
        return big(id, 2) + big(frame) + big(name.size(), 1) + name;
    };
    file("a") +=
        big_chunk("MARK", big(3, 2) + marker(1, bar, "beg") + marker(2, 2 * bar, "end") + marker(3, 500, "hit")) +
        big_chunk("INST", std::string(8, '\0') + big(1, 2) + big(1, 2) + big(2, 2) + std::string(6, '\0'));
    const Take take = perform(score_with(""), "", (3 * bar) + 1);
    EXPECT_THAT(take.frames("loop"), ElementsAre(2 * bar, 3 * bar));
    EXPECT_EQ(take.story("marker"), (Story{{"hit", 500}}));
}

TEST_F(Metadata, AMidiFileGivesTemposMetersAndMarkers) {
    write("a", noise(10 * second));
    file("a.mid") = midi(after(0) + tempo(120) + after(384) + meter(3, 2) + after(96) + tempo(60) + after(96) +
                         "\xFF\6\4drop" + after(96) + meter(6, 3) + after(0) + tempo(120));
    const Take take = perform(score_with("midi = 'a.mid'\nbars = 4"), "", 7.6 * second);
    EXPECT_THAT(take.frames("bar"), ElementsAre(0, 2 * second, 4.5 * second, 6 * second, 7.5 * second));
    const auto beats = take.frames("beat");
    EXPECT_THAT(std::vector(beats.begin() + 4, beats.begin() + 9),
                ElementsAre(2 * second, 2.5 * second, 3.5 * second, 4.5 * second, 4.75 * second));
    EXPECT_EQ(take.story("marker"), (Story{{"drop", 3.5 * second}}));
}

TEST_F(Metadata, AMidiTempoIsTheOneThatWasTypedAndAPickupComesFirstInBoth) {
    write("a", noise(10 * second));
    file("a.mid") =
        midi(after(0) + tempo(140) + after(0) + meter(1, 2) + after(96) + meter(4, 2) + after(384) + "\xFF\6\1B");
    const Take take = perform(score_with("midi = 'a.mid'\npickup = '1 beat'\nbars = 4"), "", 60 * second);
    EXPECT_EQ(take.frames("marker").front(), std::lround(5 * 60.0 / 140 * rate));
    EXPECT_EQ(take.frames("loop").back(), std::lround(129 * 60.0 / 140 * rate));
}

TEST_F(Metadata, AFaultyMidiFileIsRefusedWithItsCause) {
    write("a", noise(10 * second));
    file("a.mid") = midi(after(100) + meter(3, 2));
    EXPECT_THAT(
        complaints(score_with("midi = 'a.mid'")),
        HasSubstr("score.toml:5:8: error: cannot read the MIDI file: its meter changes in the middle of bar 1"));
    EXPECT_THAT(complaints(score_with("midi = 'a.mid'\ntempo = 90")), HasSubstr("takes 'midi' or 'tempo', not both"));
    file("a.mid").pop_back();
    EXPECT_THAT(complaints(score_with("midi = 'a.mid'")), HasSubstr("cut short"));
    EXPECT_THAT(complaints(score_with("midi = 'b.mid'")), HasSubstr("cannot read 'b.mid'"));
}

TEST_F(Metadata, ALoopsCrossfadeEndsOnItsSeamAndKeepsItsPower) {
    write("a", joined({steady(2 * bar, left), steady(3 * bar, right)}));
    const Take take =
        perform(score_with("tempo = 120\nbars = 4\nloop_start = 'bar 2'\ncrossfade = '2 beats'"), "", 8 * bar);
    EXPECT_THAT(take.frames("loop"), ElementsAre(4 * bar, 7 * bar));
    for (const std::int64_t seam : {4 * bar, 7 * bar}) {
        EXPECT_EQ(take.gain(seam - (2 * beat) - 1, left), 0);
        EXPECT_NEAR(take.gain(seam - beat, left), std::sqrt(0.5), 1e-3);
        EXPECT_NEAR(take.gain(seam - beat, right), std::sqrt(0.5), 1e-3);
        EXPECT_TRUE(take.plays(seam, steady(bar / 2, left)));
    }
    EXPECT_THAT(complaints(score_with("crossfade = 1")), HasSubstr("needs as much audio before the loop's start"));
}

}  // namespace
}  // namespace rig
