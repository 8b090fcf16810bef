#include <filesystem>
#include <format>
#include <fstream>
#include <random>
#include <semaphore>
#include <thread>

#include "rig.hpp"

// An engine outlives the scores that it is given.
namespace rig {
namespace {

class LongLife : public Rig {
protected:
    LongLife() {
        write("a.wav", noise(bar, 1));
        write("b.wav", noise(bar, 2));
        write("loose.wav", noise(bar, 3));
    }
};

TEST_F(LongLife, AReloadLeavesAFileThatIsPlayingAlone) {
    const auto engine = start(compile(two_pieces("")));
    ASSERT_TRUE(engine.play_file("loose.wav"));
    listen(engine, bar);
    ASSERT_TRUE(engine.reload(compile(two_pieces(""))));
    EXPECT_TRUE(listen(engine, 3 * bar).plays(2 * bar, noise(bar, 3), 0));
    EXPECT_STREQ(engine.position().state, "file:loose.wav");
}

TEST_F(LongLife, NamesDoNotPileUpAcrossScores) {
    const auto engine = start(compile(two_pieces("")));
    for (int number = 0; number < 200; ++number) {
        std::string own = "[buses]\n";
        for (const char letter : {'a', 'b', 'c', 'd'}) own += std::format("{}{} = {{}}\n", letter, number);
        ASSERT_TRUE(engine.register_score(compile(two_pieces(own, std::format("bus = 'a{}'", number))))) << number;
        listen(engine, 480);
    }
    EXPECT_TRUE(listen(engine, 2 * bar).plays(bar, noise(bar, 1), 0));
    EXPECT_EQ(engine.set_volume("a0", -6).code(), ATTACCA_UNKNOWN_NAME);
}

TEST_F(LongLife, ScoresAndFilesThatAreDoneWithAreLetGo) {
    const auto engine = start(compile(two_pieces("")));
    listen(engine, beat);
    const std::size_t heap = heap_in_use();
    for (int number = 0; number < 100; ++number) ASSERT_TRUE(engine.register_score(compile(two_pieces(""))));
    EXPECT_LT(heap_in_use(), heap + 10000000);

    std::uint64_t early = 0;
    for (int number = 0; number < 100; ++number) {
        const std::string name = std::format("{}.wav", number);
        write(name, noise(beat, number));
        ASSERT_TRUE(engine.play_file(name.c_str()));
        listen(engine, 4800);
        if (number == 20) early = engine.snapshot()->memory;
    }
    EXPECT_LE(engine.snapshot()->memory, early);
}

TEST_F(LongLife, AReloadKeepsWhatHasBeenDecoded) {
    write("a.ogg", tones(bar));
    const std::string text = "tempo = 120\nstart = 'a'\nsegments.a.file = 'a.ogg'\nstates.a.play = 'a'\n";
    const auto engine = start(compile(text));
    listen(engine, 2 * bar);
    const std::uint64_t decoded = engine.snapshot()->late_reads;
    ASSERT_GT(decoded, 0U);
    ASSERT_TRUE(engine.reload(compile(text + "states.b = {}")));
    EXPECT_GT(rms(listen(engine, 3 * bar).audio), 0.05);
    EXPECT_EQ(engine.snapshot()->late_reads, decoded);
}

TEST_F(LongLife, AFileOnDiskIsReadAgainOnlyIfItHasChanged) {
    const auto folder = std::filesystem::path{testing::TempDir()} / std::format("attacca-{}", std::random_device{}());
    std::filesystem::create_directories(folder);
    const auto long_ago = std::filesystem::file_time_type::clock::now() - std::chrono::hours{1};
    const auto put = [&](const std::string& name, std::chrono::seconds later) {
        std::ofstream{folder / "a.wav", std::ios::binary} << file(name);
        std::filesystem::last_write_time(folder / "a.wav", long_ago + later);
    };
    const auto load = [&] {
        return *attacca::Score::from_text("start = 'a'\nsegments.a.file = 'a.wav'\nstates.a.play = 'a'",
                                          (folder / "score.toml").string().c_str());
    };
    put("a.wav", {});
    const auto first = load();
    // With the same size and time, other bytes can be heard only if the file is read.
    put("b.wav", {});
    EXPECT_TRUE(listen(start(load()), bar).plays(0, noise(bar, 1), 0));
    put("b.wav", std::chrono::seconds{10});
    EXPECT_TRUE(listen(start(load()), bar).plays(0, noise(bar, 2), 0));
    std::filesystem::remove_all(folder);
}

TEST_F(LongLife, NoThreadWaitsForAnothersDisk) {
    const auto saver = start(compile(two_pieces("")));
    ASSERT_TRUE(saver.play_file("loose.wav"));
    listen(saver, beat);
    const std::string saved = *saver.save();

    static std::binary_semaphore reading{0};
    static std::binary_semaphore may_go_on{0};
    static const attacca_files* real = nullptr;
    real = files();
    attacca_files slow = *real;
    slow.open = [](void* user, const char* path, std::uint64_t* size) {
        reading.release();
        may_go_on.acquire();
        return real->open(user, path, size);
    };
    const auto engine = attacca::Engine::create(compile(two_pieces("")), {.flags = ATTACCA_NO_THREAD, .files = &slow});
    std::thread loader{[&] { EXPECT_TRUE(engine->restore(saved.c_str())); }};
    reading.acquire();
    EXPECT_TRUE(engine->set_state("b"));
    EXPECT_STREQ(engine->position().requested_state, "b");
    may_go_on.release();
    loader.join();
    EXPECT_TRUE(listen(*engine, beat).plays(cut, slice(noise(bar, 3), beat + cut, second), 0));
}

TEST_F(LongLife, ARequestShowsBeforeTheNextBlock) {
    const auto engine = start(compile(two_pieces("[[transitions]]\nat = 'bar'")));
    listen(engine, beat);
    ASSERT_TRUE(engine.set_state("b"));
    EXPECT_STREQ(engine.position().state, "a");
    EXPECT_STREQ(engine.position().pending_state, "b");
    EXPECT_STREQ(engine.position().requested_state, "b");
    ASSERT_TRUE(engine.set_state("a"));
    EXPECT_STREQ(engine.position().pending_state, "");
    EXPECT_STREQ(engine.position().requested_state, "a");
}

}  // namespace
}  // namespace rig
