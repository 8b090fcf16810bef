#include <cmath>
#include <format>
#include <future>
#include <limits>
#include <thread>

#include "rig.hpp"

// Whatever goes wrong around the engine, the music goes on in phase.
namespace rig {
namespace {

class Faults : public Rig {
protected:
    Faults() {
        write("a.wav", noise(2 * bar, 1));
        write("b.wav", noise(2 * bar, 2));
        write("c.ogg", tones(2 * bar));
    }

    std::string compressed =
        "start = 'a'\nsegments.a.file = 'c.ogg'\nsegments.b.file = 'b.wav'\nstates = { a.play = 'a', b.play = 'b' }";
};

TEST_F(Faults, AGameThreadThatStallsInsideACallHoldsNothingUp) {
    const std::string text = two_pieces(
        "[[rules]]\nfrom = 'a'\nafter = 1\nto = 'b'\n[[rules]]\nfrom = 'b'\nafter = 1\nto = 'a'\n[[transitions]]\nat = "
        "'bar'");
    struct Stall {
        std::promise<void> begun;
        std::promise<void> over;
    } stall;
    const auto wait = [](void* user, const char*, std::uint64_t*) -> void* {
        static_cast<Stall*>(user)->begun.set_value();
        static_cast<Stall*>(user)->over.get_future().wait();
        return nullptr;
    };
    const attacca_files stuck{sizeof stuck, &stall, wait, files()->read, files()->close};
    const auto engine = attacca::Engine::create(compile(text), {.files = &stuck});
    std::thread game{[&] { engine->play_file("slow.wav", 0, 0); }};
    stall.begun.get_future().wait();
    Audio heard(2 * 5 * second);
    engine->render(heard);
    stall.over.set_value();
    game.join();
    const Take expected = perform(text, "", 5 * second);
    EXPECT_EQ(expected.story(), (Story{{"a", 0}, {"b", bar}, {"a", 2 * bar}}));
    EXPECT_EQ(largest_difference(heard, expected.audio), 0);
}

TEST_F(Faults, AWorkerThatStallsChangesNoSample) {
    const auto engine = start(compile(compressed), "", {.flags = ATTACCA_NO_CACHE});
    engine.work();
    const Audio stalled = listen(engine, 5 * second).audio;
    engine.work();
    const Audio heard = joined({stalled, listen(engine, second).audio});
    EXPECT_EQ(largest_difference(heard, perform(compressed, "", 6 * second).audio), 0);
    EXPECT_GT(engine.snapshot()->late_reads, 0);
}

TEST_F(Faults, WhenVoicesRunOutStingersAreDroppedAndTheMusicIsNot) {
    write("a.wav", steady(bar, left));
    write("hit.wav", steady(bar, right, 0.01F));
    std::string stingers;
    std::string cues;
    for (int number = 0; number < 200; ++number) {
        stingers += std::format("[stingers.s{}]\nfile = 'hit.wav'\n", number);
        cues += std::format("@{} stinger s{}\n", 1000 + number, number);
    }
    const auto engine = start(compile(two_pieces(stingers)), cues);
    const Take take = listen(engine, 2 * bar);
    for (std::int64_t frame = 0; frame < 2 * bar; frame += 7) ASSERT_EQ(take.gain(frame, left), 1) << frame;
    EXPECT_NEAR(take.gain(beat, right) * level, 0.32, 1e-4);
    EXPECT_EQ(engine.snapshot()->voices_refused, 168);
}

TEST_F(Faults, OneTagTooManyIsRefused) {
    const auto engine = start(compile(compressed));
    for (int number = 0; number < 256; ++number) ASSERT_TRUE(engine.set_tag(std::to_string(number).c_str()));
    EXPECT_EQ(engine.set_tag("more").code(), ATTACCA_BAD_ARGUMENT);
    EXPECT_TRUE(engine.set_tag("7") && engine.set_tag("7", false) && engine.set_tag("more"));
}

TEST_F(Faults, TheLimitOnTagsHoldsOnLaterFramesToo) {
    const auto engine = start(compile(compressed));
    const auto send = [&](attacca_command_type type, const std::string& tag, std::int64_t frame) {
        return engine.send({.type = type, .name = tag.c_str(), .frame = frame}).code();
    };
    for (int number = 0; number < 256; ++number)
        ASSERT_EQ(send(ATTACCA_DO_TAG, std::to_string(number), 100), ATTACCA_OK);
    EXPECT_EQ(send(ATTACCA_DO_TAG, "more", 300), ATTACCA_BAD_ARGUMENT);
    EXPECT_EQ(send(ATTACCA_DO_UNTAG, "7", 200), ATTACCA_OK);
    EXPECT_EQ(engine.set_tag("more").code(), ATTACCA_BAD_ARGUMENT);
    EXPECT_EQ(send(ATTACCA_DO_TAG, "more", 300), ATTACCA_OK);
    listen(engine, 512);
    EXPECT_THAT(attacca::items(engine.snapshot()->tags), testing::Contains(testing::StrEq("more")));
}

TEST_F(Faults, AnEngineWithABusyThreadIsDestroyedInMidFade) {
    const Audio expected = perform(compressed, "@512 state b", 2048).audio;
    for (int round = 0; round < 20; ++round) {
        const auto engine = attacca::Engine::create(compile(compressed), {.flags = ATTACCA_NO_CACHE});
        ASSERT_TRUE(engine->send({.type = ATTACCA_DO_STATE, .name = "b", .frame = 512}));
        EXPECT_EQ(listen(*engine, 2048).audio, expected);
        ASSERT_TRUE(engine->reload(compile(compressed)));
    }
}

TEST_F(Faults, NoNumberMakesASampleThatIsNotFinite) {
    const auto engine = start(compile(two_pieces(R"([parameters.p]
        [ducks.d]
        [[curves]]
        parameter = "p"
        bus = "music"
        lowpass = [[0, 20000], [1, 20]])")));
    using Limits = std::numeric_limits<double>;
    for (const double odd : {Limits::quiet_NaN(), Limits::infinity(), -Limits::infinity(), Limits::max(),
                             Limits::lowest(), Limits::denorm_min()}) {
        for (attacca_command_type type = ATTACCA_DO_STATE; type <= ATTACCA_DO_PLAY_FILE; ++type) {
            for (const char* name : {"a", "p", "d", "music", "b.wav"}) {
                engine.send({.type = type, .name = name, .value = odd});
                engine.send({.type = type, .name = name, .value = 20, .fade_out = odd, .fade_in = odd});
            }
            for (const float sample : listen(engine, 300).audio)
                ASSERT_TRUE(std::isfinite(sample)) << odd << " " << type;
        }
    }
}

}  // namespace
}  // namespace rig
