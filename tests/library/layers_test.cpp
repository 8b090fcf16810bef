#include <format>
#include <fstream>
#include <random>
#include <sstream>

#include "rig.hpp"

namespace rig {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::vector<std::string> strings(attacca_names names) { return {names.items, names.items + names.count}; }

// The stem l is steady on the left and r on the right.
class Layers : public Rig {
protected:
    std::string score(const std::string& layers) {
        write("l.wav", steady(4 * bar, left));
        write("r.wav", steady(4 * bar, right));
        return std::format(R"(tempo = 120
            start = "a"
            parameters.x = {{}}
            segments.s.stems = {{ l = "l.wav", r = "r.wav" }}
            states = {{ a.play = "s", b.play = "s" }}
            layers = [{}])",
                           layers);
    }

    static std::string jitter(double centre, double depth) {
        std::mt19937 random{1};
        std::uniform_real_distribution<double> around{centre - depth, centre + depth};
        std::string cues;
        for (int step = 60; step < 600; ++step) cues += std::format("@{} set x {}\n", step * 800, around(random));
        return cues;
    }
};

TEST_F(Layers, ConditionsCombine) {
    const auto compiled =
        compile(score(R"({ id = "any", stem = "l", when = { any = [{ state = "b" }, { tag = "A.B" }] } },
        { id = "not", stem = "l", when = { not = { tag = "A" }, x = [0, 0.5] } },
        { id = "all", stem = "l", when = { all = [{ x = [0.5, 1] }, { tag = ["A", "C"] }], state = ["a", "b"] } })"));
    EXPECT_THAT(compiled.resolve({"a"})->active, ElementsAre("not"));
    EXPECT_THAT(compiled.resolve({"a"})->removed, ElementsAre("any", "all"));
    EXPECT_THAT(compiled.resolve({"b", {{"x", 0.5}}})->active, ElementsAre("any", "not"));
    EXPECT_THAT(compiled.resolve({"a", {{"x", 9}}, {"A.B.C", "C"}})->active, ElementsAre("any", "all"));
    EXPECT_THAT(compiled.resolve({"a", {}, {"A.BC"}})->active, IsEmpty());
    EXPECT_EQ(compiled.resolve({"c"}).code(), ATTACCA_UNKNOWN_NAME);
}

TEST_F(Layers, AStemTakesTheLoudestOfItsMixAndItsLayers) {
    std::string text =
        score("{ stem = 'l', gain = -3, when.tag = 'loud', fade = 0 }, { stem = 'l', gain = -20, fade = 0 }");
    text.replace(text.find("a.play = \"s\""), 12, "a = { play = 's', mix = { l = -10 } }");
    const Take take = perform(text, "1 tag loud", 2 * second);
    EXPECT_NEAR(db(take.gain(beat, left)), -10, 1e-3);
    EXPECT_NEAR(db(take.gain(second + cut, left)), -3, 1e-3);
    EXPECT_EQ(take.gain(beat, right), 0);
}

TEST_F(Layers, OneWaitsForItsSyncPointAndCanBeCalledOff) {
    const std::string text = score("{ stem = 'r', when.tag = 't', at = 'bar' }");
    const Take take = perform(text, "0.5 tag t\n2.5 untag t\n3 tag t\n4.5 untag t", 4 * bar);
    EXPECT_EQ(take.gain(bar - cut, right), 0);
    EXPECT_TRUE(take.plays(bar, summed(steady((2 * bar) - cut, left), steady((2 * bar) - cut, right)), 0));
    EXPECT_EQ(take.story("layer_added"), (Story{{"r", bar}}));
    EXPECT_EQ(take.story("layer_removed"), (Story{{"r", 3 * bar}}));
}

TEST_F(Layers, ATagHoldsWhileAnyTagBelowItIsSet) {
    const Take take =
        perform(score("{ stem = 'r', when.tag = 'A' }"), "1 tag A.x\n2 tag A.y\n3 untag A.x\n4 untag A.y", 5 * second);
    EXPECT_THAT(take.frames("layer_removed"), ElementsAre(4 * second));
}

TEST_F(Layers, JitterAroundAThresholdDoesNotMakeAStemFlutter) {
    for (const double depth : {0.01, 0.2}) {
        const Take take =
            perform(score("{ stem = 'r', when.x = [0.5, 1], fade = 0 }"), jitter(0.5, depth), 10 * second);
        EXPECT_EQ(take.frames("layer_added").size(), 1U);
        EXPECT_TRUE(take.plays(2 * second, summed(steady(8 * second, left), steady(8 * second, right)), 0));
    }
}

TEST_F(Layers, AValueThatSettlesJustOutsideIsFollowedInTheEndAndAClearMoveAtOnce) {
    const std::string text = score("{ stem = 'r', when.x = [0.5, 1] }");
    EXPECT_THAT(perform(text, "1 set x 0.5\n3 set x 0.49", 5 * second).frames("layer_removed"),
                ElementsAre(4 * second));
    EXPECT_THAT(perform(text, "1 set x 0.5\n3 set x 0.2", 5 * second).frames("layer_removed"), ElementsAre(3 * second));
}

TEST_F(Layers, OnlyTheFirstMatchOfAGroupSounds) {
    const std::string text = score("{ stem = 'r', group = 'g', when.x = [0.5, 1] }, { stem = 'l', group = 'g' }");
    const Take take = perform(text, jitter(0.5, 0.02), 10 * second);
    EXPECT_TRUE(take.plays(0, steady(second, left), 0));
    EXPECT_TRUE(take.plays(3 * second, steady(7 * second, right), 0));
}

TEST_F(Layers, TheBuilderMakesAScoreAndKeepsNamesAsText) {
    write("l.wav", steady(bar, left));
    const char* odd = "we\"ird]\n'name";
    const attacca::Builder builder;
    builder.add_stem("s", odd, "l.wav", true);
    builder.add_state("calm", "s");
    builder.add_parameter("heat", 0, 100);
    builder.add_layer(
        {.id = odd, .stem = odd, .gain_db = -6, .state = "calm", .parameter = "heat", .low = 50, .high = 100});
    builder.add_expectation("hot", {"calm", {{"heat", 60}}}, {odd});
    ASSERT_TRUE(builder.add_toml("tempo = 120\n[states.calm]\nmin_stay = '1 bar'"));
    const auto built = builder.build(files());
    ASSERT_TRUE(built) << built.message();
    EXPECT_TRUE(built->check());
    EXPECT_NEAR(db(listen(start(*built, "0 set heat 70"), 10).gain(0, left)), -6, 1e-3);

    builder.add_layer({.stem = "missing"});
    EXPECT_THAT(builder.build(files()).message(), HasSubstr("unknown stem 'missing'"));
}

class Arena : public Rig {
protected:
    static attacca::Score built() {
        const attacca::Builder builder;
        builder.add_default_arrangement(EXAMPLES "/music");
        return *builder.build();
    }

    static attacca::Score edited(const std::string& right_text, const std::string& wrong_text) {
        std::stringstream stream;
        stream << std::ifstream{EXAMPLES "/arena/score.toml"}.rdbuf();
        std::string text = stream.str();
        text.replace(text.find(right_text), right_text.size(), wrong_text);
        return *attacca::Score::from_text(text, EXAMPLES "/arena/score.toml");
    }
};

TEST_F(Arena, TheExampleIsTheDefaultArrangement) {
    const attacca::Score example = edited("start", "start");
    const attacca::Score made = built();
    EXPECT_TRUE(example.check());
    EXPECT_TRUE(made.check());
    ASSERT_EQ(made.names(ATTACCA_STATES).size(), 6U);
    for (const char* state : example.names(ATTACCA_STATES)) {
        for (const double intensity : {0.24, 0.25}) {
            for (const char* tag : {"Context.Sunset", "Context.Rain"}) {
                const attacca::Situation situation{state, {{"intensity", intensity}}, {tag}};
                EXPECT_EQ(made.resolve(situation)->active, example.resolve(situation)->active);
            }
        }
    }
}

TEST_F(Arena, EachExpectationFailsWhenTheArrangementIsBroken) {
    const std::vector<std::array<std::string, 3>> faults{
        {"intensity = [0.25, 1]", "intensity = [0.3, 1]", "combat-drums-enter"},
        {R"("Exploration", tag = "Context.Sunset")", R"("Exploration", tag = "Context.Dawn")", "sunset-strings-swell"},
        {"\"Melody\"\nwhen = { state = \"Exploration\"", "\"Melody\"\nwhen = { state = [\"Exploration\", \"Tension\"]",
         "state-driven-add-remove"},
        {R"(when = { state = "Menu" })", "", "inactive-layers-removed"}};
    for (const auto& [right_text, wrong_text, id] : faults) {
        const attacca::Score broken = edited(right_text, wrong_text);
        EXPECT_THAT(broken.check().message(), HasSubstr(id));
        EXPECT_THAT(strings(start(broken).snapshot()->expectations_failed), ElementsAre(id));
    }
}

TEST_F(Arena, ItIsRegisteredWithARunningEngineEvaluatedAndSeenInTheSnapshot) {
    const auto engine = start(attacca::Score{}, "", {.flags = ATTACCA_METERS});
    listen(engine, 1000);
    EXPECT_EQ(engine.snapshot()->registered, 0);
    ASSERT_TRUE(engine.register_score(built()));

    const auto dusk = engine.evaluate({nullptr, {}, {"Context.Sunset"}});
    ASSERT_TRUE(dusk) << dusk.message();
    EXPECT_THAT(strings((*dusk)->added), ElementsAre("Music.Layer.Exploration.Strings"));
    EXPECT_EQ(listen(engine, second).story(), (Story{{"Exploration", 1000}}));

    const auto fight = engine.evaluate({"Combat", {{"intensity", 0.1}}});
    EXPECT_EQ((*fight)->added.count, 3U);
    EXPECT_EQ((*fight)->removed.count, 3U);
    listen(engine, 3 * second);
    const auto harder = engine.evaluate({"Combat", {{"intensity", 0.9}}});
    EXPECT_THAT(strings((*harder)->added), ElementsAre("Music.Layer.Combat.Drums"));
    EXPECT_THAT(strings((*harder)->removed), IsEmpty());
    EXPECT_EQ(engine.evaluate({"Combat", {{"intensity", 0}, {"nonsense", 1}}}).code(), ATTACCA_UNKNOWN_NAME);
    listen(engine, second);

    const auto snapshot = engine.snapshot();
    EXPECT_EQ(std::tuple(snapshot->registered, snapshot->layer_count, snapshot->voices, snapshot->voices_heard),
              std::tuple(1, 13U, 7U, 4U));
    EXPECT_EQ(strings(snapshot->active_layers), strings((*harder)->active));
    EXPECT_THAT(strings(snapshot->last_added), ElementsAre("Music.Layer.Combat.Drums"));
    EXPECT_EQ(snapshot->expectations_held.count, 4U);
    EXPECT_EQ(snapshot->position->bar, 3);
    EXPECT_GT(snapshot->memory, 3000000U);
    const std::vector<std::string> stems = strings(snapshot->stems);
    EXPECT_GT(snapshot->stem_peaks[std::ranges::find(stems, "Drums") - stems.begin()], 0.001);
    EXPECT_EQ(snapshot->stem_peaks[std::ranges::find(stems, "Choir") - stems.begin()], 0);
}

}  // namespace
}  // namespace rig
