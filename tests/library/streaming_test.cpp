#include <sndfile.h>

#include <filesystem>
#include <format>
#include <fstream>
#include <random>
#include <thread>

#include "rig.hpp"

// Loose files that stay on disk.
namespace rig {
namespace {

using testing::HasSubstr;

class LooseFiles : public Rig {
protected:
    attacca::Score stream(const std::string& text) { return compile(ballast + text, true); }

    attacca::Engine live(const std::string& text, const std::string& cues = "",
                         std::uint32_t flags = ATTACCA_NO_CACHE) {
        auto engine = start(stream(text), cues, {.flags = flags | ATTACCA_STREAM});
        engine.work();
        return engine;
    }

    static Audio music(std::int64_t frames, std::uint32_t seed = 1) {
        return summed(tones(frames), noise(frames, seed));
    }

    static std::string loop_of(const std::string& name) {
        return std::format(R"(start = "on"
            segments.s = {{ stems.a = "{}", loop_start = 1.7 }}
            states = {{ on.play = "s", off = {{ play = "s", mix = {{}} }} }}
            transitions = [{{ fade = 0 }}])",
                           name);
    }

    std::string ballast = write_ballast();
};

class LooseFormats : public LooseFiles, public testing::WithParamInterface<std::pair<const char*, int>> {
protected:
    LooseFormats() { write(GetParam().first, music((8 * second) + 77), rate, GetParam().second); }

    std::string text = loop_of(GetParam().first);
};

TEST_P(LooseFormats, StreamWithTheSamplesOfTheWholeFileThroughSilenceAndSeams) {
    const std::string cues = "0.9 state off\n3.3 state on\n7 state off\n9.1 state on";
    const Audio whole = perform(text, cues, 16 * second).audio;
    for (const std::int64_t block : {500, 16384}) {
        const auto engine = live(text, cues);
        EXPECT_TRUE(listen_live(engine, 16 * second, block).plays(0, whole, 0)) << block;
        EXPECT_EQ(engine.snapshot()->dropouts, 0U);
    }
    // It was not in memory all along.
    const auto stalled = live(text);
    listen(stalled, 4 * second);
    EXPECT_EQ(stalled.snapshot()->dropouts, 1U);
}

TEST_P(LooseFormats, GiveTheSameSamplesOfflineAfterAnyJumpAndAtAnyCacheSize) {
    std::string cues;
    std::minstd_rand random{1};
    for (int count = 1; count < 30; ++count)
        cues += std::format("{} seek {}\n", 0.3 * count, (random() % 8000) / 1000.0);
    const Audio whole = perform(text, cues, 10 * second).audio;
    for (const std::uint32_t flags : {0U, std::uint32_t{ATTACCA_NO_CACHE}}) {
        Take take{Audio(whole.size()), {}};
        ASSERT_TRUE(live(text, cues, flags).render_offline(take.audio));
        EXPECT_TRUE(take.plays(0, whole, 0));
    }
}

TEST_P(LooseFormats, AreRefusedAtOnceIfTheyAreCutShort) {
    file(GetParam().first).resize(file(GetParam().first).size() - 3000);
    EXPECT_THAT(attacca::Score::from_text(ballast + text, "score.toml", lasting_files()).message(),
                testing::ContainsRegex("score.toml:35:.*(cut short|damaged)"));
}

INSTANTIATE_TEST_SUITE_P(All, LooseFormats,
                         testing::Values(std::pair{"float.wav", 0},
                                         std::pair{"16.wav", SF_FORMAT_WAV | SF_FORMAT_PCM_16},
                                         std::pair{"24.wav", SF_FORMAT_WAV | SF_FORMAT_PCM_24},
                                         std::pair{"24.aif", SF_FORMAT_AIFF | SF_FORMAT_PCM_24}, std::pair{"a.flac", 0},
                                         std::pair{"a.ogg", 0}, std::pair{"a.opus", 0}, std::pair{"a.mp3", 0}),
                         [](const auto& each) {
                             std::string name = each.param.first;
                             std::ranges::replace(name, '.', '_');
                             return name;
                         });

TEST_F(LooseFiles, DamageInTheMiddleIsFoundByACheckAndByAnOfflineRender) {
    for (const char* name : {"a.wav", "a.flac", "a.ogg"}) {
        write(name, music(8 * second));
        file(name).replace(file(name).size() / 2, 16, 16, '\xFF');
        EXPECT_THAT(stream(loop_of(name)).check().message(), testing::ContainsRegex("score.toml:35:.*cannot play"));
        Audio audio(2 * 8 * second);
        EXPECT_THAT(live(loop_of(name)).render_offline(audio).message(), HasSubstr(name));
    }
}

TEST_F(LooseFiles, AStemComesBackInPhaseAfterADamagedStretch) {
    for (const char* name : {"a.wav", "a.flac", "a.ogg"}) {
        write(name, music(8 * second));
        const Audio whole = perform(loop_of(name), "", 8 * second).audio;
        file(name).replace(file(name).size() / 2, 16, 16, '\xFF');
        EXPECT_TRUE(
            listen_live(live(loop_of(name)), 8 * second).plays(6 * second, slice(whole, 6 * second, 8 * second), 0))
            << name;
    }
}

TEST_F(LooseFiles, AJumpFarIntoALongFileIsExactAndReadsLittle) {
    static std::uint64_t bytes_read = 0;
    static const attacca_files* real = nullptr;
    real = lasting_files();
    attacca_files counted = *real;
    counted.read = [](void* user, void* handle, std::uint64_t offset, void* into, std::uint64_t size) {
        const std::uint64_t count = real->read(user, handle, offset, into, size);
        bytes_read += count;
        return count;
    };
    for (const char* name : {"a.ogg", "a.mp3"}) {
        write(name, noise(300 * 8000), 8000);
        const auto score = attacca::Score::from_text(ballast + loop_of(name), "score.toml", &counted);
        bytes_read = 0;
        Take take{Audio(2 * second), {}};
        ASSERT_TRUE(start(*score, "0 seek 280", {.flags = ATTACCA_STREAM}).render_offline(take.audio));
        EXPECT_LT(bytes_read, file(name).size() / 2) << name;
        EXPECT_TRUE(take.plays(0, perform(loop_of(name), "0 seek 280", second).audio, 0)) << name;
    }
}

TEST_P(LooseFormats, CountAReadThatFails) {
    const auto engine = live(text);
    listen_live(engine, second);
    file(GetParam().first).resize(file(GetParam().first).size() / 2);
    Audio audio(2 * 6 * second);
    EXPECT_EQ(engine.render_offline(audio).code(), ATTACCA_BAD_INPUT);
}

TEST_F(LooseFiles, WhoeverCannotStreamGetsTheAudioInMemory) {
    const Audio audio = music(8 * second);
    write("a.wav", audio);
    const auto with_no_worker = start(stream(loop_of("a.wav")));
    const auto with_brief_callbacks = start(compile(ballast + loop_of("a.wav")), "", {.flags = ATTACCA_STREAM});
    const auto by_choice = attacca::Engine::create(stream(loop_of("a.wav")), {.flags = ATTACCA_IN_MEMORY});
    file("a.wav").clear();
    EXPECT_TRUE(listen(*by_choice, 8 * second).plays(0, audio, 0));
    EXPECT_TRUE(listen(with_no_worker, 8 * second).plays(0, audio, 0));
    EXPECT_TRUE(listen(with_brief_callbacks, 8 * second).plays(0, audio, 0));
}

TEST_F(LooseFiles, AFileThatIsReplacedOrCutShortWhileItPlaysRampsOutAndIsCounted) {
    const auto folder = std::filesystem::path{testing::TempDir()} / std::format("attacca-{}", std::random_device{}());
    std::filesystem::create_directories(folder);
    const Audio audio = sine(65 * second, 100);
    write("a.wav", audio);
    write("noise.wav", noise(65 * second));
    for (const std::string& replacement : {file("noise.wav"), file("a.wav").substr(0, 1000000), file("a.wav")}) {
        std::ofstream{folder / "a.wav", std::ios::binary} << file("a.wav");
        std::filesystem::last_write_time(folder / "a.wav",
                                         std::filesystem::file_time_type::clock::now() - std::chrono::hours{1});
        const auto score = attacca::Score::from_text(loop_of("a.wav"), (folder / "score.toml").string().c_str());
        const auto engine = start(*score, "", {.flags = ATTACCA_STREAM});
        engine.work();
        const Audio before = listen_live(engine, second).audio;
        std::ofstream{folder / "a.wav", std::ios::binary} << replacement;
        std::this_thread::sleep_for(std::chrono::milliseconds{2});
        const Take take{joined({before, listen_live(engine, 3 * second).audio}), {}};
        const bool is_the_same = replacement == file("a.wav");
        EXPECT_TRUE(take.plays(0, slice(audio, 0, is_the_same ? 4 * second : 3 * beat), 0));
        if (is_the_same) continue;
        EXPECT_EQ(peak(slice(take.audio, 3 * second, 4 * second)), 0);
        EXPECT_LT(largest_step(take.audio), 1.3 * largest_step(audio));
        EXPECT_GT(engine.snapshot()->failed_reads, 0U);
    }
    std::filesystem::remove_all(folder);
}

// One channel holds a level, which shows any hole, and the other shows the position.
class Jumps : public LooseFiles, public testing::WithParamInterface<int> {
protected:
    Jumps() {
        for (const int number : {1, 2, 3}) {
            Audio audio = noise((number < 3 ? 8 : 7) * second, number);
            for (std::size_t at = 0; at < audio.size(); at += 2) audio[at] = level;
            write(std::format("{}.wav", number), audio);
        }
    }

    void expect_no_hole(const attacca::Engine& engine, const Take& take) {
        const Audio levels = side(take.audio, left);
        EXPECT_GT(*std::ranges::min_element(levels), 0.99 * level);
        EXPECT_LT(peak(levels), 1.01 * level);
        EXPECT_EQ(engine.snapshot()->dropouts, 0U);
    }

    std::string text = R"(start = "one"
        segments.one.file = "1.wav"
        segments.two.file = "2.wav"
        segments.three.file = "3.wav"
        states = { one.play = "one", two.play = "two", three.play = "three" }
        transitions = [{ fade = 0 }, { to = "three", fade = 0, enter = "5 s" }])";
};

TEST_P(Jumps, ACutToALoopInStepIsOnTime) {
    const auto engine = live(text, "3.1 state two\n7.99 state one");
    EXPECT_TRUE(listen_live(engine, 9 * second, GetParam())
                    .plays(0, perform(text, "3.1 state two\n7.99 state one", 9 * second).audio, 0));
}

TEST_P(Jumps, AnyOtherLetsTheOldAudioGoOnAndThenEntersInPhase) {
    for (const char* cues :
         {"1.5 seek 5", "1.5 state three", "1.5 seek 5\n1.505 state three", "0.5 speed 1.5\n1.5 seek 4"}) {
        SCOPED_TRACE(cues);
        const auto engine = live(text, cues);
        const Take take = listen_live(engine, 3 * second, GetParam());
        expect_no_hole(engine, take);
        const std::int64_t arrived = (3 * beat) + (2 * GetParam()) + (4 * cut);
        EXPECT_TRUE(take.plays(arrived, slice(perform(text, cues, 3 * second).audio, arrived, 3 * second), 0));
    }
}

TEST_P(Jumps, ScrubbingWithASeekInEveryBlockLeavesNoHole) {
    std::string cues;
    for (int count = 0; count < 6; ++count)
        cues += std::format("@{} seek {}\n", 32768 + (count * GetParam()), 7 - count);
    const auto engine = live(text, cues);
    expect_no_hole(engine, listen_live(engine, 3 * second, GetParam()));
}

TEST_P(Jumps, ARestoreWaitsForItsAudio) {
    const auto saver = start(compile(ballast + text), "0 state three");
    listen(saver, beat);
    const auto engine = live(text);
    listen_live(engine, second, GetParam());
    ASSERT_TRUE(engine.restore(saver.save()->c_str()));
    const Take take = listen_live(engine, second + GetParam(), GetParam());
    const Audio levels = side(take.audio, left);
    EXPECT_LE(std::ranges::count_if(levels, [](float sample) { return sample < level; }), 4 * cut);
    EXPECT_TRUE(take.plays(GetParam() + (2 * cut), slice(listen(saver, second).audio, cut, second - cut), 0));
}

TEST_P(Jumps, ARestoreIntoANewEngineIsTheFirstThingHeard) {
    const auto saver = start(compile(ballast + text), "0.1 state three");
    listen(saver, beat);
    const auto engine = live(text);
    ASSERT_TRUE(engine.restore(saver.save()->c_str()));
    const Take take = listen_live(engine, second + GetParam(), GetParam());
    EXPECT_EQ(peak(slice(take.audio, 0, GetParam())), 0);
    EXPECT_TRUE(take.plays(GetParam() + cut, slice(listen(saver, second).audio, cut, second), 0));
}

TEST_P(Jumps, AStemThatIsExportedAgainTakesOverWithNoHole) {
    const auto engine = live(text);
    Take take = listen_live(engine, 2 * second, GetParam());
    file("again.wav") = file("2.wav");
    text.replace(text.find("1.wav"), 5, "again.wav");
    ASSERT_TRUE(engine.reload(stream(text)));
    take.audio.append_range(listen_live(engine, 2 * second, GetParam()).audio);
    expect_no_hole(engine, take);
    EXPECT_TRUE(take.plays(3 * second, slice(perform(text, "", 4 * second).audio, 3 * second, 4 * second), 0));
}

INSTANTIATE_TEST_SUITE_P(Blocks, Jumps, testing::Values(128, 1024, 16384));

class Cache : public Rig {
protected:
    static constexpr int low_rate = 8000;

    attacca::Engine loop(int seconds, std::uint32_t megabytes = 0) {
        write("a.flac", noise(seconds * low_rate), low_rate);
        return start(compile("start = 'a'\nsegments.a.file = 'a.flac'\nstates = { a.play = 'a', none = {} }"), "",
                     {.rate = low_rate, .cache_megabytes = megabytes});
    }

    // In pages.
    static std::uint64_t decoded_in(const attacca::Engine& engine, int seconds) {
        const std::uint64_t before = engine.snapshot()->late_reads;
        listen(engine, seconds * low_rate);
        return engine.snapshot()->late_reads - before;
    }
};

TEST_F(Cache, AShortLoopIsDecodedOnceAndItsMemoryIsGivenBackWhenItHasBeenLeft) {
    const auto engine = loop(30);
    const std::uint64_t bare = engine.snapshot()->memory;
    decoded_in(engine, 30);
    EXPECT_EQ(decoded_in(engine, 60), 0U);
    EXPECT_GT(engine.snapshot()->memory, bare + 900000);
    ASSERT_TRUE(engine.set_state("none"));
    decoded_in(engine, 35);
    EXPECT_EQ(engine.snapshot()->memory, bare);

    // The worker has had the pages, and they still serve.
    engine.work();
    decoded_in(engine, 1);
    engine.work();
    ASSERT_TRUE(engine.set_state("a"));
    EXPECT_TRUE(listen(engine, 60 * low_rate).plays(30 * low_rate, noise(30 * low_rate), 0));
}

TEST_F(Cache, ALongPieceIsKeptOnlyOnceItHasComeRoundAndIfItFits) {
    const auto engine = loop(90);
    const std::uint64_t bare = engine.snapshot()->memory;
    decoded_in(engine, 89);
    EXPECT_EQ(engine.snapshot()->memory, bare);
    decoded_in(engine, 111);
    EXPECT_EQ(decoded_in(engine, 90), 0U);

    const auto cramped = loop(90, 1);
    decoded_in(cramped, 200);
    EXPECT_EQ(cramped.snapshot()->memory, bare);
}

}  // namespace
}  // namespace rig
