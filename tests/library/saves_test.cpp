#include <format>

#include "rig.hpp"

namespace rig {
namespace {

// At 9 s this has a resume point, a place in a shuffle, a bridge in progress and a timer that is running.
class Saves : public Rig {
protected:
    Saves() {
        write("field.wav", tones(4 * bar));
        for (const int number : {1, 2, 3}) write(std::format("{}.wav", number), sine(bar, 200 * number));
    }

    std::string saved_at(double seconds) {
        engine = start(compile(text), "1.5 state roam\n8.5 state boss", {.seed = 5});
        listen(engine, std::llround(seconds * rate));
        return *engine.save();
    }

    static std::string replaced(std::string whole, const std::string& part, const std::string& with) {
        for (auto at = whole.find(part); at != std::string::npos; at = whole.find(part, at + with.size()))
            whole.replace(at, part.size(), with);
        return whole;
    }

    // Goes through every resume point.
    static Take tour(const attacca::Engine& player, int at_rate = rate) {
        const std::int64_t now = player.position().frame;
        EXPECT_TRUE(player.send({.type = ATTACCA_DO_STATE, .name = "field", .frame = now + (12 * at_rate)}));
        Take take = listen(player, 14 * at_rate);
        for (Heard& event : take.events) event.frame -= now;
        std::erase_if(take.events, [](const Heard& event) { return event.frame == 0; });
        return take;
    }

    std::string text = R"(tempo = 120
        start = "field"
        segments = { field.file = "field.wav", one.file = "1.wav", two.file = "2.wav", three.file = "3.wav" }
        playlists.roam = { items = ["one", "two", "three"], order = "shuffle" }
        states = { field.play = "field", roam.play = "roam", boss.play = "three" }
        parameters.heat = {}
        transitions = [{ fade = 0.2, enter = "resume" }, { to = "boss", via = "one", fade = 0 }]
        rules = [{ from = "boss", after = 3, to = "roam" }])";
    attacca::Engine engine;
};

TEST_F(Saves, APatchThatLeavesTheMusicAloneChangesNoSample) {
    const std::string patched =
        "# patched\n" + replaced(replaced(text, "segments = {", "segments = { aa.file = '2.wav',"), "states = {",
                                 "states = { added.play = 'aa',");
    for (const double seconds : {1.6, 9.0, 12.0}) {
        const std::string saved = saved_at(seconds);
        const auto heir = start(compile(patched));
        ASSERT_TRUE(engine.cancel_scheduled());
        const auto restored = heir.restore(saved.c_str());
        ASSERT_TRUE(restored);
        EXPECT_EQ(restored.message(), "");
        const Take original = tour(engine);
        const Take continued = tour(heir);
        EXPECT_TRUE(continued.plays(cut, slice(original.audio, cut, 14 * second), 0)) << seconds;
        EXPECT_TRUE(continued.events == original.events) << seconds;
    }
}

TEST_F(Saves, AnotherDeviceRateKeepsEveryEventAtItsTime) {
    const std::string saved = saved_at(9);
    const auto heir = start(compile(text), "", {.rate = 44100});
    ASSERT_TRUE(heir.restore(saved.c_str()));
    const Take original = tour(engine);
    const Take continued = tour(heir, 44100);
    ASSERT_EQ(continued.events.size(), original.events.size());
    for (std::size_t at = 0; at < original.events.size(); ++at) {
        EXPECT_EQ(continued.events[at].name, original.events[at].name);
        EXPECT_NEAR(continued.events[at].frame, static_cast<double>(original.events[at].frame) * 44100 / rate, 1.5);
    }
    EXPECT_NEAR(heir.position().seconds, engine.position().seconds, 1e-4);
}

TEST_F(Saves, ARenamedStateIsFoundByWhatItWas) {
    const std::string saved = saved_at(11);
    const auto heir = start(
        compile(replaced(replaced(text, "\"boss\"", "'dragon'"), "boss.play", "dragon.was = ['boss'], dragon.play")));
    EXPECT_EQ(heir.restore(saved.c_str()).message(), "");
    EXPECT_TRUE(listen(heir, 3 * bar).plays(cut, slice(listen(engine, 3 * bar).audio, cut, 3 * bar), 0));
}

TEST_F(Saves, WhatIsGoneFallsBackAndIsNamedWhileTheRestIsRestored) {
    saved_at(11);
    ASSERT_TRUE(engine.set_parameter("heat", 0.5) && engine.set_tag("Night"));
    const std::string renamed = replaced(replaced(text, "boss", "dragon"), "heat", "danger");
    const auto heir = start(compile(renamed));
    const auto restored = heir.restore(engine.save()->c_str());
    ASSERT_TRUE(restored);
    EXPECT_THAT(restored.message(),
                testing::AllOf(testing::HasSubstr("the state 'boss'"), testing::HasSubstr("the parameter 'heat'")));
    EXPECT_GT(rms(slice(listen(heir, 2 * bar).audio, bar, 2 * bar)), 0.05);
    EXPECT_STREQ(heir.position().state, "field");
    EXPECT_THAT(*heir.describe(), testing::HasSubstr("Night"));
}

TEST_F(Saves, ChangedMusicGoesOnFromItsPlace) {
    const std::string saved = saved_at(1);
    const Audio longer = noise(6 * bar);
    write("field.wav", longer);
    const auto heir = start(compile(text));
    EXPECT_THAT(heir.restore(saved.c_str()).message(), testing::HasSubstr("'field' has changed"));
    EXPECT_TRUE(listen(heir, 5 * bar).plays(2 * cut, slice(longer, second + (2 * cut), second + (5 * bar))));
}

TEST_F(Saves, ACommandThatIsDueInTheNextBlockIsSaved) {
    saved_at(1);
    ASSERT_TRUE(engine.cancel_scheduled() && engine.set_state("boss") && engine.set_parameter("heat", 1));
    const auto heir = start(compile(text));
    ASSERT_TRUE(heir.restore(engine.save()->c_str()));
    EXPECT_TRUE(listen(heir, 2 * bar).plays(2 * cut, slice(listen(engine, 2 * bar).audio, 2 * cut, 2 * bar), 0));
    EXPECT_EQ(heir.snapshot()->parameter_values[0], 1);
}

}  // namespace
}  // namespace rig
