#include <atomic>
#include <cmath>
#include <thread>

#include "base/platform.hpp"
#include "rig.hpp"

namespace rig {
namespace {

using testing::HasSubstr;

class Api : public Rig {
protected:
    Api() {
        write("a.wav", noise(bar, 1));
        write("b.ogg", tones(bar), 44100);
        file("b.wav") = file("b.ogg");
        score = compile(two_pieces(
            "[parameters.x]\n[ducks.d]\n[stingers.s]\nfile = 'b.ogg'\n[[layers]]\nstem = 'b'\nwhen.x = [0, 0.9]"));
    }

    attacca::Score score;
};

TEST_F(Api, ANullIsAnErrorEverywhere) {
    const auto running = start(score);
    const attacca::Builder making;
    const attacca_situation situation{sizeof situation, "a"};
    float sample = 0;
    for (attacca_engine* engine : {static_cast<attacca_engine*>(nullptr), running.get()}) {
        attacca_builder* builder = engine != nullptr ? making.get() : nullptr;
        const attacca_score* compiled = engine != nullptr ? score.get() : nullptr;
        const std::vector<attacca_result> results{
            attacca_score_load(nullptr, nullptr, nullptr, nullptr),
            attacca_score_load_memory(nullptr, 0, "", nullptr, nullptr, nullptr),
            attacca_score_check(nullptr, nullptr),
            attacca_score_describe(compiled, nullptr),
            attacca_score_names(compiled, 0, nullptr),
            attacca_score_resolve(compiled, &situation, nullptr, 9),
            attacca_builder_create(nullptr),
            attacca_builder_add_stem(builder, "s", "s", nullptr, 0),
            attacca_builder_add_state(builder, nullptr, nullptr),
            attacca_builder_add_parameter(builder, nullptr, 0, 1, 0),
            attacca_builder_add_layer(builder, nullptr),
            attacca_builder_add_expectation(builder, "e", &situation, {nullptr, 1}, {}),
            attacca_builder_add_toml(builder, nullptr),
            attacca_builder_add_default_arrangement(builder, nullptr, nullptr),
            attacca_builder_text(builder, nullptr),
            attacca_builder_build(builder, nullptr, nullptr, nullptr),
            attacca_engine_create(nullptr, compiled, nullptr),
            attacca_engine_register(engine, nullptr),
            attacca_engine_reload(engine, nullptr),
            attacca_score_waveform(compiled, "a.wav", nullptr, 1),
            attacca_snapshot_describe(nullptr, nullptr),
            attacca_render_offline(engine, nullptr, 1),
            attacca_engine_work(nullptr),
            attacca_render(engine, nullptr, 1),
            attacca_render_planar(engine, &sample, nullptr, 1),
            attacca_render_buses(engine, nullptr, 1, 1),
            attacca_set_state(engine, nullptr),
            attacca_set_parameter(engine, nullptr, 0),
            attacca_set_tag(engine, nullptr, 1),
            attacca_post_event(engine, nullptr),
            attacca_trigger_stinger(engine, nullptr),
            attacca_duck(engine, nullptr),
            attacca_unduck(engine, nullptr),
            attacca_key_duck(engine, nullptr, 0),
            attacca_set_volume(engine, nullptr, 0),
            attacca_set_mute(engine, nullptr, 0),
            attacca_set_lowpass(engine, nullptr, 99),
            attacca_pause(nullptr, 0),
            attacca_resume(nullptr, 0),
            attacca_stop(nullptr, 0),
            attacca_seek(engine, nullptr),
            attacca_forget(nullptr, nullptr),
            attacca_play_file(engine, nullptr, 0, 0),
            attacca_send(engine, nullptr),
            attacca_evaluate(engine, &situation, nullptr),
            attacca_save(engine, nullptr),
            attacca_restore(engine, nullptr),
            attacca_recording(engine, nullptr),
            attacca_cues_load(nullptr, nullptr, compiled, 0, nullptr, nullptr),
            attacca_poll_event(engine, nullptr),
            attacca_get_position(engine, nullptr),
            attacca_snapshot_take(engine, nullptr)};
        EXPECT_THAT(results, testing::Each(ATTACCA_BAD_ARGUMENT));
    }
    EXPECT_STREQ(attacca_last_error(), "'snapshot' is null");
}

TEST_F(Api, WrongNamesAndNumbersAreErrorsWithAMessageAndLeaveTheMusicAlone) {
    const auto engine = start(score);
    EXPECT_EQ(engine.set_state("c").message(), "unknown state 'c'; the choices are a, b");
    EXPECT_THAT(engine.set_volume("musik", 0).message(), HasSubstr("did you mean 'music'"));
    for (const attacca::Status& status :
         {engine.set_parameter("x", NAN), engine.set_volume("music", INFINITY), engine.set_lowpass("music", -1),
          engine.stop(-1), engine.pause(NAN), engine.seek("2 soon"), engine.set_tag(""), engine.send({.type = 99}),
          engine.send({.name = "a", .frame = -1})}) {
        EXPECT_EQ(status.code(), ATTACCA_BAD_ARGUMENT) << status.message();
    }
    EXPECT_EQ(attacca::Engine::create(score, {.rate = 100}).code(), ATTACCA_BAD_ARGUMENT);
    EXPECT_EQ(listen(engine, bar).audio, noise(bar, 1));
}

TEST_F(Api, StructsMayBeShorterOrLongerThanThisVersions) {
    const auto engine = start(score);
    listen(engine, 100);
    attacca_position older{};
    older.size = offsetof(attacca_position, state);
    older.bar = -7;
    EXPECT_EQ(attacca_get_position(engine.get(), &older), ATTACCA_OK);
    EXPECT_EQ(std::pair(older.frame, older.bar), std::pair(100L, -7));

    struct {
        attacca_command command;
        double added;
    } newer{{sizeof newer, ATTACCA_DO_STATE, "b"}, 1};
    EXPECT_EQ(attacca_send(engine.get(), &newer.command), ATTACCA_OK);
    newer.command.size = 0;
    EXPECT_EQ(attacca_send(engine.get(), &newer.command), ATTACCA_BAD_ARGUMENT);
}

TEST_F(Api, AFullQueueRefusesCommandsAndKeepsTheLastThatItAccepted) {
    const auto engine = start(score);
    for (int count = 0; count < 2048; ++count) ASSERT_TRUE(engine.set_state(count % 2 == 0 ? "a" : "b"));
    EXPECT_EQ(engine.set_state("a").code(), ATTACCA_QUEUE_FULL);
    EXPECT_EQ(listen(engine, 100).names("state").back(), "b");
    EXPECT_TRUE(engine.set_state("a"));
}

TEST_F(Api, EventsThatNobodyTakesAreCounted) {
    const auto engine = start(compile(two_pieces("", "tempo = 1000\nmeter = '64/64'")));
    Audio out(2 * second);
    for (int count = 0; count < 60; ++count) engine.render(out);
    EXPECT_GT(engine.snapshot()->lost_events, 0U);
}

TEST_F(Api, EnginesShareAScoreAndOutliveIt) {
    const auto one = start(score, "0.1 state b");
    const auto other = start(score);
    score = attacca::Score{};
    listen(one, beat);
    EXPECT_EQ(listen(other, bar).audio, noise(bar, 1));
    EXPECT_STREQ(one.position().state, "b");
}

// Under RealtimeSanitizer, an allocation in here ends the test.
attacca_result resolve_in_real_time(const attacca_score* score, std::uint8_t* active) noexcept ATTACCA_REALTIME {
    const attacca_setting setting{"x", 0.5};
    const char* tag = "A.Long.Tag.That.Would.Not.Fit.A.Short.String";
    const attacca_situation situation{sizeof situation, "b", &setting, 1, {&tag, 1}};
    return attacca_score_resolve(score, &situation, active, 1);
}

TEST_F(Api, TheResolverAllocatesNothing) {
    std::uint8_t active = 0;
    EXPECT_EQ(resolve_in_real_time(score.get(), &active), ATTACCA_OK);
    EXPECT_EQ(active, 1);
}

TEST_F(Api, FourThreadsSendCommandsWhileAnotherRenders) {
    const auto engine = *attacca::Engine::create(score, {.flags = ATTACCA_METERS | ATTACCA_NO_CACHE, .files = files()});
    std::atomic<int> busy = 4;
    const auto until_accepted = [](auto call) {
        while (call().code() == ATTACCA_QUEUE_FULL) std::this_thread::yield();
    };
    const auto game = [&](int number) {
        for (int round = 0; round < 300; ++round) {
            until_accepted([&] { return engine.set_state((round + number) % 2 == 0 ? "a" : "b"); });
            until_accepted([&] { return engine.set_parameter("x", round / 300.0); });
            until_accepted([&] { return engine.duck("d"); });
            engine.set_tag("t", round % 2 == 0);
            engine.trigger_stinger("s");
            until_accepted([&] { return engine.unduck("d"); });
            EXPECT_GE(engine.snapshot()->position->frame, 0);
            std::ignore = engine.poll_event();
            if (round % 60 == number) engine.restore(engine.save()->c_str());
            if (round % 100 == 10 + number) engine.register_score(score);
            if (round % 100 == 50 + number) engine.play_file("b.ogg", 0.1, 0.1);
            std::ignore = engine.evaluate({"b", {{"x", 0.1}}});
        }
        --busy;
    };
    std::vector<std::jthread> threads;
    threads.reserve(4);
    for (int number = 0; number < 4; ++number) threads.emplace_back(game, number);
    Audio block(256);
    while (busy > 0) {
        engine.render(block);
        ASSERT_TRUE(std::isfinite(peak(block)));
    }
    threads.clear();
    listen(engine, second);
    ASSERT_TRUE(engine.set_state("a"));
    const Take take = listen(engine, 6 * second);
    EXPECT_NEAR(rms(slice(take.audio, 4 * second, 6 * second)), rms(noise(bar, 1)), 1e-6);
}

}  // namespace
}  // namespace rig
