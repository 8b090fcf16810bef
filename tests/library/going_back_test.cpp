#include "rig.hpp"

namespace rig {
namespace {

class GoingBack : public Rig {
protected:
    GoingBack() {
        write("a.wav", field);
        write("b.wav", noise(bar, 2));
        write("jingle.wav", noise(second, 3));
    }

    static std::string town(const std::string& rest = "[[transitions]]\nfade = 0") {
        return two_pieces(R"([segments.jingle]
            file = "jingle.wav"
            loop = false
            [playlists.list]
            items = ["b", "a"]
            [states]
            shop = { play = "b", priority = 1 }
            menu = { priority = 2 }
            jingle.play = "jingle"
            list.play = "list"
            )" + rest);
    }

    std::vector<std::string> states_heard(const std::string& cues) {
        return perform(town(), cues, 10 * second).names("state");
    }

    Audio field = noise(4 * bar, 1);
};

TEST_F(GoingBack, CoveredMusicReturnsWhereItWasLeft) {
    const Take take = perform(town(), "1.25 push b\n3 pop", 4 * second);
    EXPECT_EQ(take.story(), (Story{{"a", 0}, {"b", 60000}, {"a", 3 * second}}));
    EXPECT_TRUE(take.plays((3 * second) + cut, slice(field, 60000 + cut, 60000 + second)));
}

TEST_F(GoingBack, ItReturnsToItsPlaceInAPlaylistUnlessTheTransitionSaysWhere) {
    const std::string cues = "0 state list\n3 push menu\n4 pop menu";
    EXPECT_TRUE(perform(town(), cues, 5 * second).plays((4 * second) + cut, slice(field, second + cut, 2 * second)));
    EXPECT_TRUE(perform(town("[[transitions]]\nfade = 0\nenter = 'start'"), cues, 5 * second)
                    .plays(4 * second, slice(noise(bar, 2), 0, second)));
}

TEST_F(GoingBack, TheWayOutOfAMenuComesBeforeTheWayIntoWhatReturns) {
    const std::string text =
        town("[[transitions]]\nto = 'a'\nvia = 'jingle'\n[[transitions]]\nfrom = 'menu'\nfade = 0");
    EXPECT_EQ(perform(text, "1 push menu\n4 pop", 6 * second).names("segment"), (Names{"a", "a"}));
    EXPECT_EQ(perform(text, "1 state menu\n4 state a", 6 * second).names("segment"), (Names{"a", "jingle", "a"}));
}

TEST_F(GoingBack, TheHighestPriorityPlaysAndAmongEqualsTheLatest) {
    EXPECT_EQ(states_heard("1 push shop\n2 state b\n3 push list\n4 pop shop\n5 pop"),
              (Names{"a", "shop", "list", "b"}));
    EXPECT_EQ(states_heard("1 push list\n2 state b\n3 pop list"), (Names{"a", "list", "b"}));
}

TEST_F(GoingBack, PushesAreCountedAndCanBeTakenBackInAnyOrder) {
    EXPECT_EQ(perform(town(), "1 push shop\n2 push shop\n3 pop shop\n4 pop shop\n5 pop", 6 * second).story(),
              (Story{{"a", 0}, {"shop", second}, {"a", 4 * second}}));
    EXPECT_EQ(states_heard("1 push shop\n2 push menu\n3 pop shop\n4 pop menu"), (Names{"a", "shop", "menu", "a"}));
}

TEST_F(GoingBack, AJinglePopsItselfOnItsLastFrame) {
    const auto engine = start(compile(town()), "1 push jingle");
    const Take take = listen(engine, 3 * second);
    EXPECT_EQ(take.story(), (Story{{"a", 0}, {"jingle", second}, {"a", 2 * second}}));
    EXPECT_TRUE(take.plays((2 * second) + cut, slice(field, second + cut, 2 * second)));
    EXPECT_EQ(engine.snapshot()->pushed.count, 0U);
}

TEST_F(GoingBack, StopClearsThePushesAndASaveHoldsThem) {
    EXPECT_EQ(states_heard("1 push shop\n2 stop\n3 state b\n4 pop"), (Names{"a", "shop", "b"}));
    const auto engine = start(compile(town()), "1 push shop\n2 push menu");
    listen(engine, 3 * second);
    const auto heir = start(compile(town()), "1 pop\n2 pop");
    ASSERT_TRUE(heir.restore(engine.save()->c_str()));
    const Take take = listen(heir, 3 * second);
    EXPECT_EQ(take.story().back(), (Story::value_type{"a", 2 * second}));
    EXPECT_TRUE(take.plays((2 * second) + cut, slice(field, second + cut, 2 * second)));
}

TEST_F(GoingBack, RulesPushAndPopOnceEachTimeThatTheyComeToHold) {
    const std::string text = town(R"([[rules]]
        when = { tag = "Shop" }
        push = "shop"
        [[rules]]
        when = { not = { tag = "Shop" } }
        pop = "shop")");
    EXPECT_EQ(perform(text, "1 tag Shop\n2 tag Other\n4 untag Shop\n7 tag Shop", 8 * second).story(),
              (Story{{"a", 0}, {"shop", second}, {"a", 4 * second}, {"shop", 7 * second}}));
}

TEST_F(GoingBack, AGameThatNeverPopsLosesOnlyItsOldestPushes) {
    const auto engine = start(compile(town()));
    for (int count = 0; count < 1000; ++count) ASSERT_TRUE(engine.push_state(count % 2 == 0 ? "list" : "b"));
    listen(engine, beat);
    EXPECT_EQ(engine.snapshot()->pushed.count, 256U);
    EXPECT_STREQ(engine.position().state, "b");
}

}  // namespace
}  // namespace rig
