#include <sndfile.h>

#include <atomic>
#include <cstring>
#include <format>
#include <thread>

#include "authoring/bank_writing.hpp"
#include "codec/formats.hpp"
#include "codec/shared_clips.hpp"
#include "rig.hpp"

namespace rig {
namespace {

using testing::HasSubstr;

constexpr std::int64_t file_frames = 6 * second;

std::string score_for(const std::string& name) {
    return std::format(R"(start = "on"
        segments.s = {{ stems.a = "{}", loop_start = 1.7 }}
        states = {{ on.play = "s", off = {{ play = "s", mix = {{}} }} }}
        transitions = [{{ fade = 0 }}])",
                       name);
}

class Banks : public Rig {
protected:
    // With one file, of which only the first chunk stays in memory.
    void pack(const std::string& name) {
        auto clip =
            *attacca::plan_packing(*attacca::load_clip(*attacca::file_in_memory(attacca::bytes_of(file(name)))));
        clip.chunks_held = 1;
        bank.clear();
        ASSERT_TRUE(attacca::write_bank(score_for(name), {{name, clip}}, {},
                                        [&](attacca::Bytes bytes) { bank += attacca::text_of(bytes); }));
    }

    attacca::v1::Outcome<attacca::v1::Score> open() { return attacca::v1::Score::load("music.bank", &disk); }

    // Gives the worker its turn after each block, unless it is `stalled`.
    static Audio play(const attacca::v1::Engine& engine, std::int64_t frames, bool stalled = false) {
        std::vector<Audio> blocks;
        for (std::int64_t done = 0; done < frames; done += 500) {
            blocks.push_back(listen(engine, 500).audio);
            if (!stalled) engine.work();
        }
        return joined(blocks);
    }

    std::string bank;
    std::atomic<bool> failing{false};
    std::atomic<bool> slow{false};
    attacca_files disk{
        .size = sizeof(attacca_files),
        .user = this,
        .open = [](void* user, const char*, std::uint64_t* size) -> void* {
            *size = static_cast<Banks*>(user)->bank.size();
            return user;
        },
        .read = [](void* user, void*, std::uint64_t offset, void* into, std::uint64_t size) -> std::uint64_t {
            const Banks& self = *static_cast<Banks*>(user);
            if (self.slow) std::this_thread::sleep_for(std::chrono::milliseconds{2});
            // Short reads are allowed.
            return self.failing ? 0
                                : self.bank.copy(static_cast<char*>(into), std::min<std::uint64_t>(size, 9000), offset);
        },
        .close = [](void*, void*) {},
    };
};

class Streams : public Banks, public testing::WithParamInterface<const char*> {
protected:
    Streams() {
        write(name, summed(tones(file_frames), scaled(noise(file_frames), 0.1F)));
        pack(name);
    }

    std::string name = std::string{"a."} + GetParam();
    std::string cues = "0.9 state off\n3.3 state on\n5 state off\n7.1 state on";
};

TEST_P(Streams, ASilentStemKeepsStreamingAndWakesWithTheFilesOwnSamples) {
    const auto engine = start(*open(), cues, {.flags = ATTACCA_NO_CACHE});
    engine.work();
    EXPECT_EQ(largest_difference(play(engine, 9 * second), perform(score_for(name), cues, 9 * second).audio), 0);
    EXPECT_EQ(engine.snapshot()->dropouts, 0);
}

TEST_P(Streams, ANewScoreFindsTheMusicThatGoesOnReady) {
    const auto engine = start(*open(), "", {.flags = ATTACCA_NO_CACHE});
    engine.work();
    const Audio before = play(engine, 3 * second);
    const std::uint64_t late = engine.snapshot()->late_reads;
    ASSERT_TRUE(engine.register_score(*open()));
    EXPECT_EQ(
        largest_difference(joined({before, play(engine, second)}), perform(score_for(name), "", 4 * second).audio), 0);
    EXPECT_EQ(engine.snapshot()->late_reads, late);
}

TEST_P(Streams, AStallAcrossTheSeamLeavesNoHole) {
    const auto engine = start(*open(), "", {.flags = ATTACCA_NO_CACHE});
    engine.work();
    const Audio heard = joined({play(engine, 5.75 * second - 6000), play(engine, 0.625 * second, true)});
    EXPECT_EQ(largest_difference(heard, perform(score_for(name), "", 6.25 * second).audio), 0);
}

TEST_P(Streams, RenderingOfflineWaitsForTheDisk) {
    cues += "\n7.5 seek 4.4";
    Audio audio(2 * 9 * second);
    ASSERT_TRUE(start(*open(), cues).render_offline(audio));
    EXPECT_EQ(largest_difference(audio, perform(score_for(name), cues, 9 * second).audio), 0);
}

TEST_P(Streams, TheWorkerThreadAndAnOfflineRenderShareASlowDisk) {
    slow = true;
    Audio audio(2 * 8 * second);
    const auto engine = attacca::v1::Engine::create(*open(), {.flags = ATTACCA_NO_CACHE});
    for (std::size_t done = 0; done < audio.size(); done += 1000)
        ASSERT_TRUE(engine->render_offline(std::span{audio}.subspan(done, 1000)));
    EXPECT_EQ(largest_difference(audio, perform(score_for(name), "", 8 * second).audio), 0);
}

INSTANTIATE_TEST_SUITE_P(All, Streams, testing::Values("wav", "aif", "flac", "ogg", "opus", "mp3"),
                         [](const auto& each) { return each.param; });

class LateDisk : public Banks, public testing::WithParamInterface<bool> {};

TEST_P(LateDisk, TheStemRampsOutKeepsItsPlaceAndComesBackInPhase) {
    const Audio music = sine(file_frames, 100);
    write("a.wav", music);
    pack("a.wav");
    const auto engine = start(*open(), "", {.flags = ATTACCA_NO_CACHE});
    engine.work();
    const bool stalls = GetParam();
    Audio heard = play(engine, second);
    failing = !stalls;
    heard = joined({heard, play(engine, 3 * second, stalls)});
    failing = false;
    heard = joined({heard, play(engine, second)});

    EXPECT_EQ(largest_difference(slice(heard, 0, 1.9 * second), slice(music, 0, 1.9 * second)), 0);
    EXPECT_EQ(peak(slice(heard, 2.5 * second, 4 * second)), 0);
    EXPECT_EQ(largest_difference(slice(heard, 4.2 * second, 5 * second), slice(music, 4.2 * second, 5 * second)), 0);
    EXPECT_LT(largest_step(heard), 1.3 * largest_step(music));
    EXPECT_EQ(engine.snapshot()->dropouts, 1);
    EXPECT_EQ(engine.snapshot()->failed_reads > 0, !stalls);
}

INSTANTIATE_TEST_SUITE_P(StallsOrFails, LateDisk, testing::Bool());

TEST_F(Banks, NoDamagedByteIsEverPlayed) {
    write("a.flac", noise(file_frames));
    pack("a.flac");
    const std::string whole = bank;
    for (std::size_t at = 0; at < whole.size(); at += at < 700 ? 3 : 100003) {
        bank = whole;
        bank[at] = static_cast<char>(bank[at] ^ 4);
        const auto score = open();
        if (!score) continue;
        EXPECT_THAT(score->check().message(), HasSubstr("damaged")) << at;
        Audio audio(2 * file_frames);
        EXPECT_EQ(start(*score).render_offline(audio).code(), ATTACCA_BAD_INPUT) << at;
    }
}

TEST_F(Banks, OneThatIsCutShortOrTooNewSaysSo) {
    write("a.wav", noise(file_frames));
    pack("a.wav");
    bank.pop_back();
    EXPECT_THAT(open().message(), HasSubstr("music.bank: error: the bank is cut short"));
    bank[8] = 2;
    EXPECT_THAT(open().message(), HasSubstr("format 2"));
}

TEST_F(Banks, RawSamplesTakeNoMoreRoomThanTheyNeedAndStayExact) {
    const Audio fine = summed(noise(file_frames), scaled(noise(file_frames, 2), 1.0F / 256));
    const std::vector<std::tuple<Audio, int, int>> cases{{sine(file_frames, 100), SF_FORMAT_PCM_16, 2},
                                                         {fine, SF_FORMAT_PCM_24, 6},
                                                         {sine(file_frames, 100), SF_FORMAT_FLOAT, 4},
                                                         {tones(file_frames), SF_FORMAT_FLOAT, 8}};
    for (const auto& [audio, format, bytes_in_frame] : cases) {
        write("a", audio, rate, SF_FORMAT_WAV | format);
        pack("a");
        EXPECT_NEAR(bank.size(), file_frames * bytes_in_frame, 5000);
        const auto in_memory = attacca::v1::Score::from_text(bank, "music.bank");
        EXPECT_TRUE(listen(start(*in_memory), file_frames).plays(0, perform(score_for("a"), "", file_frames).audio, 0));
    }
}

}  // namespace
}  // namespace rig
