#include "rig.hpp"

namespace rig {
namespace {

// The example score as it is shipped, traced by its state events.
Story action_story(const std::string& cues, int seconds, Rig& rig) {
    const auto score = attacca::Score::load(EXAMPLES "/action/score.toml");
    EXPECT_TRUE(score) << score.message();
    return listen(rig.start(*score, cues), seconds * second).story();
}

class Rules : public Rig {
protected:
    Story story(const std::string& rest, const std::string& cues, int seconds) {
        write("a.wav", steady(bar, left));
        return perform("tempo = 120\nstart = 'a'\nsegments.s.file = 'a.wav'\nparameters.x = {}\n" + rest, cues,
                       seconds * second)
            .story();
    }
};

TEST_F(Rules, TheActionExampleTellsAWholeFight) {
    EXPECT_EQ(
        action_story("1 event enemy_detected_player\n2 event player_took_damage\n3 event enemy_detected_player\n"
                     "4 event encounter_cleared",
                     9, *this),
        (Story{
            {"calm", 0}, {"tension", second}, {"combat", 2 * second}, {"victory", 4 * second}, {"calm", 8 * second}}));
}

TEST_F(Rules, FleeingNeedsNoEnemyAwareAndEightQuietSeconds) {
    const std::string fight = "0 set enemies_aware 1\n1 event player_took_damage\n3 event player_took_damage\n";
    EXPECT_EQ(action_story(fight + "4 set enemies_aware 0", 14, *this).back(), Story::value_type("calm", 11 * second));
    EXPECT_EQ(action_story(fight + "13 set enemies_aware 0", 14, *this).back(), Story::value_type("calm", 13 * second));
}

TEST_F(Rules, ANewFightOutlivesTheVictoryTimerAndDamageDoesNotEndTheBoss) {
    EXPECT_EQ(
        action_story(
            "0 set enemies_aware 1\n1 event player_took_damage\n2 event encounter_cleared\n3 event player_took_damage\n"
            "7 event boss_started\n9.5 event player_took_damage",
            10, *this),
        (Story{
            {"calm", 0}, {"combat", second}, {"victory", 2 * second}, {"combat", 3 * second}, {"boss", 9 * second}}));
}

TEST_F(Rules, AMinimumStayDelaysAnEventRatherThanLosingIt) {
    const std::string score = R"(states = { a.play = "s", b = { play = "s", min_stay = "2 bars" }, c.play = "s" }
        rules = [{ on = "go", to = "b" }, { on = "leave", to = "a" }, { on = "urgent", to = "c", min_stay = 0 }])";
    EXPECT_EQ(story(score, "1 event go\n2 event leave", 6), (Story{{"a", 0}, {"b", second}, {"a", 5 * second}}));
    EXPECT_EQ(story(score, "1 event go\n2 event leave\n3 event go", 6), (Story{{"a", 0}, {"b", second}}));
    EXPECT_EQ(story(score, "1 event go\n2 event urgent", 6).back(), Story::value_type("c", 2 * second));
    EXPECT_EQ(story(score, "1 event go\n2 state c", 6).back(), Story::value_type("c", 2 * second));
}

TEST_F(Rules, TheFirstMatchWinsAndFromMeansTheLatestRequest) {
    const std::string score = R"(states = { a.play = "s", b.play = "s", c.play = "s" }
        transitions = [{ at = "bar" }]
        rules = [{ from = "a", on = "hit", to = "b" }, { on = "hit", to = "c" }])";
    EXPECT_EQ(story(score, "1 event hit", 3), (Story{{"a", 0}, {"b", bar}}));
    EXPECT_EQ(story(score, "1 event hit\n1.5 event hit", 3), (Story{{"a", 0}, {"c", bar}}));
}

TEST_F(Rules, TimeInAStateCountsFromItsSyncPoint) {
    EXPECT_EQ(story(R"(states = { a.play = "s", b.play = "s" }
        transitions = [{ to = "b", at = "bar" }]
        rules = [{ from = "b", after = "1 s", to = "a" }])",
                    "0.5 state b", 4),
              (Story{{"a", 0}, {"b", bar}, {"a", bar + second}}));
}

TEST_F(Rules, RangesThatMeetAtAPointDoNotOscillateThere) {
    EXPECT_EQ(story(R"(states = { a.play = "s", b.play = "s" }
        rules = [{ when = { x = [0.5, 1] }, to = "b" }, { when = { x = [0, 0.5] }, to = "a" }])",
                    "1 set x 0.5\n5 set x 0.2", 6),
              (Story{{"a", 0}, {"b", second}, {"a", 5 * second}}));
}

TEST_F(Rules, ATimedCycleGoesOnForEver) {
    EXPECT_EQ(story(R"(states = { a.play = "s", b.play = "s" }
        rules = [{ from = "a", after = 1, to = "b" }, { from = "b", after = 1, to = "a" }])",
                    "", 50)
                  .size(),
              50U);
}

TEST_F(Rules, ARuleSeesAParameterAsItGlides) {
    const Story heard = story(R"(states = { a.play = "s", b.play = "s" }
        parameters.slow = { rise = "4 s" }
        rules = [{ when = { slow = [0.5, 1] }, to = "b" }])",
                              "1 set slow 1", 4);
    ASSERT_EQ(heard.size(), 2U);
    EXPECT_NEAR(heard[1].second, 3 * second, cut);
}

TEST_F(Rules, ATimedRuleThatAnInstantOneUndoesFiresOnceEachTime) {
    EXPECT_EQ(story(R"(states = { a.play = "s", b.play = "s" }
        rules = [{ from = "a", after = 1, to = "b" }, { when.x = [0, 0.1], to = "a" }])",
                    "", 2),
              (Story{{"a", 0}, {"b", second}, {"a", second}}));
}

TEST_F(Rules, TheyGoOnSeeingTheStateUntilItsEndLandsAndFireAgainAfterIt) {
    const std::string score = R"(segments.once = { file = "a.wav", end = "a" }
        states = { a.play = "s", b.play = "once", c.play = "s" }
        rules = [{ from = "b", on = "hit", to = "c" }, { from = "a", when.x = [0.5, 1], to = "b" }])";
    EXPECT_EQ(story(score, "1 state b\n2.9 event hit", 4).back(), Story::value_type("c", 139200));
    EXPECT_EQ(story(score, "1 state b\n2.9 state a", 4).back(), Story::value_type("a", 139200));
    EXPECT_EQ(story(score, "1 state b\n2.9 state b", 4).back(), Story::value_type("a", 3 * second));
    EXPECT_EQ(story(score, "1 set x 1", 4).back(), Story::value_type("b", 3 * second));
}

}  // namespace
}  // namespace rig
