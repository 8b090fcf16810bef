#include <fstream>
#include <nlohmann/json.hpp>

#include "rig.hpp"

// What was written in format 1 opens, whole, in every later version.
namespace rig {
namespace {

class FormatOne : public testing::TestWithParam<const char*> {
protected:
    static constexpr int fixture_rate = 8000;
    attacca::Outcome<attacca::Score> score = attacca::Score::load((std::string{FIXTURES "/1/"} + GetParam()).c_str());
    attacca::Engine engine = *attacca::Engine::create(*score, {.rate = fixture_rate, .flags = ATTACCA_NO_THREAD});
};

TEST_P(FormatOne, TheCuesGiveTheSameEvents) {
    ASSERT_TRUE(score && score->check()) << score.message();
    const auto cues = score->load_cues(FIXTURES "/1/cues.txt", fixture_rate);
    ASSERT_TRUE(cues) << cues.message();
    for (const attacca_command* cue : std::span{(*cues)->commands, (*cues)->count}) ASSERT_TRUE(engine.send(*cue));
    Audio audio(2 * 7 * fixture_rate);
    ASSERT_TRUE(engine.render_offline(audio));
    EXPECT_GT(rms(audio), 0.01);

    std::vector<Heard> expected;
    std::ifstream lines{FIXTURES "/1/events.jsonl"};
    for (std::string line; std::getline(lines, line);) {
        const auto event = nlohmann::json::parse(line);
        expected.push_back({event["type"], event.value("name", ""), event["frame"]});
    }
    EXPECT_GT(expected.size(), 90);
    EXPECT_EQ(listen(engine, 1).events, expected);
}

TEST_P(FormatOne, TheSavedStateIsRestored) {
    std::string saved;
    std::getline(std::ifstream{FIXTURES "/1/save.json"}, saved);
    ASSERT_TRUE(engine.restore(saved.c_str()));
    listen(engine, 80);
    const auto music = nlohmann::json::parse(*engine.describe());
    EXPECT_EQ(music["state"], "calm");
    EXPECT_EQ(music["pending_state"], "combat");
    EXPECT_EQ(music["tags"], nlohmann::json::array({"Night.Deep"}));
    EXPECT_EQ(music["parameters"]["heat"], 2);
    EXPECT_NEAR(music["seconds"], 0.31, 0.005);
}

// Each was saved in the middle of the cues, and has the events of the five seconds that followed.
TEST_P(FormatOne, SavesOfEveryFormatGoOnAsTheyDid) {
    for (const char* path : {FIXTURES "/1/saves.jsonl", FIXTURES "/2/saves.jsonl"}) {
        std::ifstream lines{path};
        int count = 0;
        for (std::string line; std::getline(lines, line); ++count) {
            const auto sample = nlohmann::json::parse(line);
            engine = *attacca::Engine::create(*score, {.rate = fixture_rate, .flags = ATTACCA_NO_THREAD});
            const auto restored = engine.restore(sample["save"].get<std::string>().c_str());
            ASSERT_TRUE(restored);
            EXPECT_EQ(restored.message(), "");
            nlohmann::json heard = nlohmann::json::array();
            for (const Heard& event : listen(engine, 5 * fixture_rate).events) {
                if (event.frame > 0) heard.push_back({event.frame, event.type, event.name});
            }
            EXPECT_EQ(heard, sample["events"]) << path << ":" << count + 1;
        }
        EXPECT_GT(count, 3) << path;
    }
}

INSTANTIATE_TEST_SUITE_P(ScoreAndBank, FormatOne, testing::Values("score.toml", "music.bank"));

}  // namespace
}  // namespace rig
