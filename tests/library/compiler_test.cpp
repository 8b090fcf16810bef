#include <format>

#include "rig.hpp"

namespace rig {
namespace {

using testing::HasSubstr;

class Compiler : public Rig {
protected:
    Compiler() {
        write("a.wav", noise(bar));
        write("b.wav", noise(bar));
    }

    // The text follows these three lines.
    std::string after_a_sound_start(const std::string& text) {
        return complaints("segments.a.file = 'a.wav'\nstates.a.play = 'a'\nstates.b.play = 'a'\n" + text);
    }
};

TEST_F(Compiler, EveryFaultIsListedInOneRunWithItsPlaceAndTheNearestName) {
    EXPECT_EQ(complaints(R"(start = "clam"
[segments.field]
stems = { pad = "a.wav", drums = "gone.wav" }
[states.calm]
paly = "field"
mix = { durms = 0 }
[[transitions]]
fade = "2 secnds")"),
              "score.toml:1:9: error: unknown state 'clam'; did you mean 'calm'?\n"
              "score.toml:3:34: error: cannot play 'gone.wav': the game's file callback could not open 'gone.wav'\n"
              "score.toml:5:1: error: unknown key 'paly'; did you mean 'play'?\n"
              "score.toml:6:9: error: unknown stem 'durms'; did you mean 'drums'?\n"
              "score.toml:8:8: error: unknown unit 'secnds'; did you mean 'seconds'?\n");
}

TEST_F(Compiler, EachKindOfFaultIsRefusedOnItsLine) {
    const std::vector<std::pair<std::string, std::string>> faults{
        {"transitions = [{ at = 'bar' }]", "has no tempo"},
        {"transitions = [{ fade = '2 beats' }]", "needs a tempo"},
        {"stingers.s = { file = 'a.wav', at = 'beat' }", "needs a tempo"},
        {"segments.b = { file = 'b.wav', bars = 1 }", "needs a tempo"},
        {"segments.b = { file = 'b.wav', loop_start = '3 s' }", "is not before its end"},
        {"segments.b = { file = 'b.wav', pickup = '3 s' }", "pickup is longer"},
        {"segments.b = { file = 'b.wav', length = 0 }", "under the limit"},
        {"segments.b = { file = 'b.wav', markers.m = 5 }", "not before the segment's end"},
        {"segments.b = { file = 'b.wav', tempo = 100, meter = '4/5' }", "not a meter"},
        {"segments.b = { file = 'b.wav', next = 'c' }", "unknown segment 'c'"},
        {"segments.b = {}", "needs a 'file'"},
        {"[=]", "expected bare key"},
        {R"(segments.b.file = "x\b.wav")", "backslash"},
        {"playlists = { p.items = ['q'], q.items = ['p'] }", "cycle"},
        {"playlists.p.items = [{ rest = 0 }]", "no time"},
        {"playlists.p.items = []", "from 1 to 256 items"},
        {"playlists.a.items = ['a']", "both a segment and a playlist"},
        {"rules = [{ to = 'b' }]", "names nothing"},
        {"rules = [{ on = 'hit' }]", "needs the key 'to'"},
        {"rules = [{ on = 'hit', to = 'c' }]", "unknown state 'c'"},
        {"rules = [{ from = 'a', after = 0, to = 'b' }, { from = 'b', after = 0, to = 'a' }]", "takes no time"},
        {"rules = [{ when.tag = 'A', to = 'b' }, { when.tag = 'A.B', to = 'a' }]", "takes no time"},
        {"transitions = [{ to = 'a' }, { to = ['a', 'b'] }]", "already given"},
        {"transitions = [{ from = 'a', to = 'b' }, { from = ['a'], to = 'b' }]", "already given"},
        {"transitions = [{ enter = 'drop' }]", "unknown place to enter"},
        {"transitions = [{ curve = 'equal_power' }]", "did you mean 'equal-power'"},
        {"transitions = [{ fade = -1 }]", "must be from 0"},
        {"transitions = [{ fade = nan }]", "must be from 0"},
        {"parameters.tag = {}", "cannot name a parameter"},
        {"parameters.x = { range = [1, 0] }", "runs backwards"},
        {"parameters.x = { default = 2 }", "must be from 0 to 1"},
        {"layers = [{ stem = 'a', when.x = [0, 1] }]", "unknown parameter 'x'"},
        {"layers = [{ id = 'i', stem = 'a' }, { id = 'i', stem = 'a' }]", "already used"},
        {"require = ['harp']", "unknown required stem 'harp'"},
        {"buses = { x.parent = 'y', y.parent = 'x' }", "cycle"},
        {"ducks.d.by = 6", "write by = -6"},
        {"ducks.d.key = 'master'", "trigger itself"},
        {"tempo = 'fast'", "a number of bpm"},
        {"tempo = 0", "'tempo' must be from 1 to 1000"},
        {"format = 2", "newer format"},
        {"start = \u201ca\u201d", "straight quotes"},
    };
    for (const auto& [text, cause] : faults) {
        const std::string said = after_a_sound_start(text);
        EXPECT_THAT(said,
                    testing::AllOf(testing::StartsWith("score.toml:4:"), HasSubstr(": error: "), HasSubstr(cause)))
            << text;
    }
}

TEST_F(Compiler, ARequiredStemMustBeHeard) {
    EXPECT_THAT(
        complaints(
            "require = ['b']\nsegments.s.stems = { a = 'a.wav', b = 'b.wav' }\nstates.s = { play = 's', mix.a = 0 }"),
        HasSubstr("'b' is not heard in any state"));
}

TEST_F(Compiler, RulesThatExcludeEachOtherOrWaitAreNoCycle) {
    EXPECT_EQ(after_a_sound_start("rules = [{ when.tag = 'A', to = 'b' }, { when.not.tag = 'A', to = 'a' }]"), "");
    EXPECT_EQ(after_a_sound_start("rules = [{ when.tag = 'A', to = 'b', min_stay = 1 }, { when.tag = 'A', to = 'a' }]"),
              "");
}

TEST_F(Compiler, AStateThatOnlyTheGameSetsIsNormal) {
    EXPECT_EQ(after_a_sound_start("start = 'a'\nrules = [{ from = 'b', on = 'x', to = 'a' }]"), "");
}

TEST_F(Compiler, LikelySlipsGetAWarning) {
    const std::vector<std::pair<std::string, std::string>> slips{
        {"tempo = 100", "ends off the beat"},
        {"transitions = [{ fade = 2000 }]", "2000 ms"},
        {"segments.b.file = 'b.wav'\nstates.a.mix.b = 0", "plays nothing that has the stem 'b'"},
        {"segments.s.stems = { x = 'a.wav', y = 'b.wav' }\nstates.s = { play = 's', mix.x = 0 }", "'y' is never heard"},
        {"parameters.p = {}\ncurves = [{ parameter = 'p', stem = 'a', level = [[0, 0], [100, -9]] }]",
         "never reaches 100"}};
    for (const auto& [text, cause] : slips)
        EXPECT_THAT(after_a_sound_start(text), testing::AllOf(HasSubstr("warning"), HasSubstr(cause)));
    EXPECT_THAT(compile("").check().message(), HasSubstr("no states"));
}

TEST_F(Compiler, ASoundScoreSavedOnWindowsGetsNoWord) {
    file("music/a.wav") = file("a.wav");
    EXPECT_EQ(complaints("\xEF\xBB\xBF[segments.a]\r\nfile = 'music\\a.wav'\r\n[states.a]\r\nplay = 'a'\r\n"), "");
}

TEST_F(Compiler, AThousandStatesLoadAndPlay) {
    std::string text = "start = 's0'\nsegments.a.file = 'a.wav'\ntransitions = [{ fade = 0 }]\n";
    for (int number = 0; number < 1000; ++number)
        text += std::format("states.s{} = {{ play = 'a', mix.a = {} }}\n", number, -number / 100.0);
    EXPECT_TRUE(
        perform(text, "0.1 state s600", second).plays(beat, scaled(slice(noise(bar), beat, second), 0.501187F)));
}

TEST_F(Compiler, FaultyCuesAreNamedWithTheirLines) {
    file("cues.txt") =
        "1 state a\n\n1,5 state a\n2 stat a\n3 state bb\n4 set\n5 volume music loud\n6 state \"a\n@1.5 stop\n";
    attacca::Report report;
    EXPECT_FALSE(compile(two_pieces("")).load_cues("cues.txt", rate, files(), &report));
    std::vector<int> lines;
    for (const attacca_diagnostic& each : std::span{report->diagnostics, report->count}) lines.push_back(each.line);
    EXPECT_THAT(lines, testing::ElementsAre(3, 4, 5, 6, 7, 8, 9));
    EXPECT_THAT(report->text, HasSubstr("cues.txt:4:3: error: unknown command 'stat'; did you mean 'state'?"));
}

}  // namespace
}  // namespace rig
