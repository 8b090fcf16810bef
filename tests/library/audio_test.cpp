#include <sndfile.h>

#include <cmath>
#include <format>
#include <fstream>
#include <random>

#include "rig.hpp"

namespace rig {
namespace {

using testing::HasSubstr;

std::string on_and_off(const std::string& name) {
    return std::format(R"(start = "on"
        segments.s.stems.a = "{}"
        states = {{ on.play = "s", off = {{ play = "s", mix = {{}} }} }}
        transitions = [{{ fade = 0 }}])",
                       name);
}

std::vector<std::int64_t> switching_frames() {
    std::mt19937 random{3};
    std::vector<std::int64_t> frames{1000};
    while (frames.size() < 40) frames.push_back(frames.back() + 2000 + (random() % 30000));
    return frames;
}

std::string switching_cues() {
    std::string cues;
    bool on = true;
    for (const std::int64_t frame : switching_frames()) {
        on = !on;
        cues += std::format("@{} state {}\n", frame, on ? "on" : "off");
    }
    return cues;
}

class Codec : public Rig, public testing::WithParamInterface<const char*> {
protected:
    Codec() { write(name, music); }

    std::string name = std::string{"a."} + GetParam();
    Audio music = tones(250007);
};

TEST_P(Codec, ALoopHasItsTrueLengthAndNoDelay) {
    const Take take = perform(on_and_off(name), "", 3 * 250007L);
    EXPECT_THAT(take.frames("loop"), testing::ElementsAre(250007, 500014));
    EXPECT_LT(rms(summed(slice(take.audio, 500014, 750021), scaled(music, -1))), 0.06 * rms(music));
}

TEST_P(Codec, ASilentStemWakesAtOnceWithTheSameBitsAsOneThatNeverSlept) {
    const std::vector<std::int64_t> frames = switching_frames();
    const Take always = perform(on_and_off(name), "", frames.back() + 2000);
    const Take woken = perform(on_and_off(name), switching_cues(), frames.back() + 2000, {.flags = ATTACCA_NO_CACHE});
    for (std::size_t at = 1; at < frames.size(); at += 2) {
        EXPECT_EQ(peak(slice(woken.audio, frames[at - 1] + cut, frames[at])), 0);
        EXPECT_TRUE(woken.plays(frames[at] + cut, slice(always.audio, frames[at] + cut, frames[at] + 2000), 0));
    }
}

TEST_P(Codec, TheWorkerThreadAndTheCacheChangeNoSample) {
    const auto score = compile(on_and_off(name));
    const Take expected = listen(start(score, switching_cues()), 15 * second);
    file("cues.txt") = switching_cues();
    const auto cues = score.load_cues("cues.txt", rate, files());
    for (const attacca_config config : {attacca_config{}, attacca_config{.flags = ATTACCA_NO_CACHE}}) {
        const auto engine = attacca::Engine::create(score, config);
        for (const attacca_command* cue : std::span{(*cues)->commands, (*cues)->count}) engine->send(*cue);
        EXPECT_EQ(largest_difference(listen(*engine, 15 * second, 0).audio, expected.audio), 0);
    }
}

TEST_P(Codec, AFileThatIsCutShortIsRefused) {
    file(name).resize(file(name).size() / 2);
    EXPECT_THAT(complaints(on_and_off(name)), testing::ContainsRegex("error: cannot play 'a.*(cut short|damaged)"));
}

INSTANTIATE_TEST_SUITE_P(All, Codec, testing::Values("wav", "aif", "flac", "ogg", "opus", "mp3"),
                         [](const auto& each) { return each.param; });

class Sound : public Rig {};

TEST_F(Sound, LosslessFormatsComeOutExactly) {
    Audio music = noise(30000);
    for (const int format :
         {SF_FORMAT_WAV | SF_FORMAT_PCM_16, SF_FORMAT_AIFF | SF_FORMAT_PCM_16, SF_FORMAT_FLAC | SF_FORMAT_PCM_16}) {
        write("a", music, rate, format);
        EXPECT_TRUE(perform(on_and_off("a"), "", 30000).plays(0, music, 0)) << format;
    }
    music = summed(music, scaled(noise(30000, 2), 1.0F / 256));
    for (const int format :
         {SF_FORMAT_WAV | SF_FORMAT_PCM_24, SF_FORMAT_RF64 | SF_FORMAT_DOUBLE, SF_FORMAT_FLAC | SF_FORMAT_PCM_24}) {
        write("a", music, rate, format);
        EXPECT_TRUE(perform(on_and_off("a"), "", 30000).plays(0, music, 0)) << format;
    }
}

TEST_F(Sound, LowRateMp3WakesExactlyToo) {
    write("a.mp3", tones(100000), 16000);
    const Take always = perform(on_and_off("a.mp3"), "", 15 * second);
    const Take woken = perform(on_and_off("a.mp3"), switching_cues(), 15 * second, {.flags = ATTACCA_NO_CACHE});
    const std::vector<std::int64_t> frames = switching_frames();
    for (std::size_t at = 1; at < frames.size(); at += 2) {
        EXPECT_TRUE(woken.plays(frames[at] + 400, slice(always.audio, frames[at] + 400, frames[at] + 1800), 0));
    }
}

TEST_F(Sound, LossyPeaksAboveFullScaleSurvive) {
    write("a.ogg", sine(second, 200, 1.3F));
    EXPECT_NEAR(peak(slice(perform(on_and_off("a.ogg"), "", second).audio, 9000, 40000)), 1.3, 0.05);
}

TEST_F(Sound, WhatIsNotAudioIsRefused) {
    file("empty.wav") = "";
    file("words.mp3") = std::string(999, 'w');
    Audio broken = noise(9000);
    broken[5000] = NAN;
    write("nan.wav", broken);
    EXPECT_THAT(complaints(on_and_off("empty.wav")), HasSubstr("is empty"));
    EXPECT_THAT(complaints(on_and_off("words.mp3")), HasSubstr("is not WAV"));
    EXPECT_THAT(complaints(on_and_off("nan.wav")), HasSubstr("frame 2500 is not a number"));
}

TEST_F(Sound, RateConversionIsCleanToNinetyDecibelsAndAddsNoDelay) {
    const std::vector<std::array<int, 3>> cases{{44100, 48000, 1000},  {44100, 48000, 10000}, {44100, 48000, 19000},
                                                {48000, 44100, 10000}, {48000, 44100, 19000}, {96000, 48000, 15000},
                                                {35467, 48000, 10000}, {8000, 48000, 3000},   {192000, 8000, 3000},
                                                {44100, 44101, 15000}};
    for (const auto& [source, output, hertz] : cases) {
        write("a.wav", sine(source, hertz, 0.5F, source), source);
        const Take take = perform(on_and_off("a.wav"), "", 3L * output, {.rate = static_cast<std::uint32_t>(output)});
        const Audio ideal = slice(sine(3L * output, hertz, 0.5F, output), output / 2, 3L * output);
        const Audio error = summed(slice(take.audio, output / 2, 3L * output), scaled(ideal, -1));
        EXPECT_LT(db(rms(error) / rms(ideal)), -90) << source << " to " << output << " at " << hertz;
    }
}

TEST_F(Sound, WhatIsAboveTheOutputsRangeDoesNotFoldBack) {
    write("a.wav", sine(96000, 30000, 0.5F, 96000), 96000);
    EXPECT_LT(db(peak(slice(perform(on_and_off("a.wav"), "", second).audio, 1000, second)) / 0.5), -90);
}

// Under RealtimeSanitizer, this also shows that its tables are not built in the render call.
TEST_F(Sound, TheOldestKindOfVorbisPlays) {
    std::ifstream stream{FIXTURES "/floor0.ogg", std::ios::binary};
    file("a.ogg").assign(std::istreambuf_iterator<char>{stream}, {});
    EXPECT_NEAR(rms(perform(on_and_off("a.ogg"), "", 6784).audio), 0.0087, 0.0001);
}

TEST_F(Sound, SilentStemsAreNeverDecoded) {
    write("a.ogg", tones(3 * second));
    const auto engine = start(compile(on_and_off("a.ogg")), "0 state off");
    listen(engine, second);
    const std::uint64_t decoded = engine.snapshot()->late_reads;
    listen(engine, 10 * second);
    EXPECT_EQ(engine.snapshot()->late_reads, decoded);
}

TEST_F(Sound, WithAWorkerTheRenderCallDecodesNothingThatWasPlanned) {
    write("a.ogg", tones(2 * bar));
    std::string text = "tempo = 120\n" + on_and_off("a.ogg");
    text.replace(text.find("fade = 0"), 8, "at = 'bar'");
    const auto engine = start(compile(text), "1 state off\n4.5 state on", {.flags = ATTACCA_NO_CACHE});
    for (int block = 0; block < 1500; ++block) {
        engine.work();
        listen(engine, 512);
    }
    // The very first page is needed before any worker could know of it.
    EXPECT_EQ(engine.snapshot()->late_reads, 1U);
}

TEST_F(Sound, WhatACommandForALaterFrameWillWakeIsDecodedAheadToo) {
    write("a.ogg", tones(2 * bar));
    const std::string text = on_and_off("a.ogg") + R"(
        parameters.danger = {}
        layers = [{ id = "danger", stem = "a", when = { danger = [0.5, 1] } },
                  { id = "night", stem = "a", when = { tag = "Night" } }])";
    for (const std::string waking : {"state on", "set danger 0.1\n2.51 set danger 1", "tag Night.Late"}) {
        const std::string cues = "0 state off\n2.5 " + waking;
        const std::string score = waking == "state on" ? on_and_off("a.ogg") : text;
        const auto engine = start(compile(score), cues, {.flags = ATTACCA_NO_CACHE});
        std::vector<Audio> blocks;
        std::uint64_t at_the_start = 0;
        for (int block = 0; block < 300; ++block) {
            if (block == 10) at_the_start = engine.snapshot()->late_reads;
            engine.work();
            blocks.push_back(listen(engine, 512).audio);
        }
        EXPECT_EQ(engine.snapshot()->late_reads, at_the_start) << waking;
        EXPECT_GT(peak(blocks.back()), 0.01) << waking;
        EXPECT_EQ(largest_difference(joined(blocks), perform(score, cues, 300 * 512).audio), 0) << waking;
    }
}

TEST_F(Sound, TheCacheKeepsToItsBudgetAndSavesLaterPasses) {
    write("a.flac", noise(10 * second));
    const auto score = compile(on_and_off("a.flac"));
    const auto decoded_in_second_pass = [&](std::uint32_t megabytes) {
        const auto engine = start(score, "", {.cache_megabytes = megabytes});
        const std::uint64_t fixed = engine.snapshot()->memory;
        listen(engine, 10 * second);
        const std::uint64_t first = engine.snapshot()->late_reads;
        listen(engine, 10 * second);
        EXPECT_LE(engine.snapshot()->memory - fixed, megabytes << 20U);
        return engine.snapshot()->late_reads - first;
    };
    EXPECT_EQ(decoded_in_second_pass(2), 0U);
    EXPECT_EQ(decoded_in_second_pass(1), 118U);
}

}  // namespace
}  // namespace rig
