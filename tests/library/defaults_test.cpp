// What the plainest way of writing or calling a thing must give.

#include <gmock/gmock.h>

#include <format>

#include "base/bytes.hpp"
#include "codec/formats.hpp"
#include "rig.hpp"

namespace rig {
namespace {

using testing::HasSubstr;

class Defaults : public Rig {
protected:
    Defaults() {
        write("a.wav", music);
        write("b.wav", steady(bar, left));
    }

    static std::string little(std::int64_t number, std::size_t size) {
        attacca::ByteWriter writer;
        writer.number(number, size);
        return writer.bytes;
    }
    static std::string chunk(const std::string& id, const std::string& body) {
        return id + little(std::ssize(body), 4) + body + std::string(body.size() % 2, '\0');
    }

    Audio music = noise(2 * bar);
};

TEST_F(Defaults, AStopEndsAPauseAndWhatWasPausedIsNeverHeard) {
    for (const char* cues :
         {"1 pause\n2 stop 3\n3 state b", "1 pause 0.5\n1.2 stop 3\n3 state b", "1 pause 9\n2 stop\n3 state b"}) {
        const Take take = perform(two_pieces(""), cues, 4 * second);
        EXPECT_TRUE(take.plays((2 * second) + cut, joined({Audio(2 * (second - cut)), steady(second, left)}))) << cues;
    }
    const Take hurried = perform(two_pieces(""), "1 pause 9\n2 stop 9\n2 state b", 3 * second);
    EXPECT_TRUE(hurried.plays((2 * second) + cut, steady(beat, left)));
}

TEST_F(Defaults, AfterAStopBeforeTheFirstFrameTheStartStateIsNeverHeard) {
    const Take take = perform(two_pieces(""), "0 stop\n0 state b", second);
    EXPECT_EQ(take.story(), (Story{{"b", 0}}));
    EXPECT_TRUE(take.plays(0, steady(beat, left)));
}

TEST_F(Defaults, AnEndThatNamesItsOwnStateStartsAgain) {
    const Take take = perform(two_pieces("[[transitions]]\nenter = 'resume'", "end = 'a'"), "", 6 * bar);
    EXPECT_EQ(take.audio, joined({music, music, music}));
    EXPECT_EQ(take.frames("state"), (std::vector<std::int64_t>{0, 2 * bar, 4 * bar}));
}

TEST_F(Defaults, APieceThatPlaysOnceStartsAfreshWhileItIsFadingOut) {
    write("b.wav", Audio(2 * bar));
    const Take take = perform(two_pieces("", "loop = false"), "1 state b\n1.5 state a", 6 * second);
    EXPECT_TRUE(take.plays(3.6 * second, slice(music, 2.1 * second, 4 * second)));
}

TEST_F(Defaults, ASeekPastTheEndOfAPieceThatPlaysOnceEndsIt) {
    const Take take = perform(two_pieces("", "loop = false"), "1 seek 5", 2 * second);
    EXPECT_EQ(peak(slice(take.audio, second + cut, 2 * second)), 0);
    EXPECT_EQ(take.frames("end"), std::vector{second});
    for (const char* keys : {"end = 'b'", "next = 'b'"})
        EXPECT_TRUE(perform(two_pieces("", keys), "1 seek 5", 2 * second).plays(second + cut, steady(beat, left)));
}

TEST_F(Defaults, ALoopInTheMiddleOfASongPlaysOneCopy) {
    const Audio song = noise(20 * second);
    write("a.wav", song);
    const Audio loop = slice(song, second, 2.5 * second);
    for (const char* keys : {"loop_start = '0:01'\nloop_end = '0:02.5'", "loop_start = 1\nlength = 2.5"})
        EXPECT_TRUE(perform(two_pieces("", keys), "", 6 * second).plays(second, joined({loop, loop, loop})));

    const Audio with_tail = summed(slice(song, 0, second), slice(song, 4 * second, 5 * second));
    EXPECT_TRUE(perform(two_pieces("", "length = 4\ntail = '30 s'"), "", 5 * second).plays(4 * second, with_tail));
    const Take shortened = perform(two_pieces("", "length = 4\ntail = 2"), "", 7 * second);
    EXPECT_TRUE(shortened.plays(4 * second, with_tail));
    EXPECT_TRUE(shortened.plays(6 * second, slice(song, 2 * second, 3 * second)));
    EXPECT_THAT(complaints(two_pieces("", "bars = 1\nloop_end = 3")),
                HasSubstr("one of 'bars', 'length' and 'loop_end'"));
    EXPECT_THAT(complaints(two_pieces("", "loop_end = '1:75'")), HasSubstr("is not a time"));
}

TEST_F(Defaults, LoopTagsAreReadAsOtherEnginesSpellThem) {
    const auto read = [](const std::vector<std::string_view>& tags) {
        attacca::ClipFacts facts{.rate = 1000, .frames = 90000};
        attacca::adopt_comments(facts, tags);
        return facts;
    };
    using Loop = attacca::LoopPoints;
    EXPECT_EQ(read({"LOOP_START=1.000", "LOOP_END=2.500"}).loop, (Loop{1000, 2500}));
    EXPECT_EQ(read({"loop-start=0:01", "Loop-End=00:01:02.5"}).loop, (Loop{1000, 62500}));
    EXPECT_EQ(read({"LOOPSTART=4000.0", "LOOPLENGTH=1.5"}).loop, (Loop{4000, 5500}));
    EXPECT_EQ(read({"LOOPPOINT=7"}).loop, (Loop{7, 90000}));
    EXPECT_EQ(read({"LOOPMS=1500"}).loop, (Loop{1500, 90000}));
    for (const char* tag : {"LOOPSTART=1,5", "LOOPSTART=soon", "LOOPFROM=12"}) {
        EXPECT_FALSE(read({tag}).loop);
        EXPECT_THAT(read({tag}).warnings, testing::ElementsAre(HasSubstr(tag)));
    }
}

TEST_F(Defaults, AWavsChannelMaskAndId3TempoAreRead) {
    // Front left, front right, centre and LFE, where four channels would otherwise be quad.
    const std::string format = little(0xFFFE, 2) + little(4, 2) + little(rate, 4) + little(8L * rate, 4) +
                               little(8, 2) + little(16, 2) + little(22, 2) + little(16, 2) + little(0xF, 4) +
                               std::string{"\1\0\0\0\0\0\x10\0\x80\0\0\xAA\0\x38\x9B\x71", 16};
    std::string samples;
    for (int frame = 0; frame < second; ++frame) samples += little(0, 4) + little(8192, 2) + little(4096, 2);
    const std::string id3{"ID3\3\0\0\0\0\0\16TBPM\0\0\0\4\0\0\000240", 24};
    file("a.wav") = chunk("RIFF", "WAVE" + chunk("fmt ", format) + chunk("data", samples) + chunk("id3 ", id3));
    const Take take = perform("start = 'a'\nsegments.a.file = 'a.wav'\nstates.a.play = 'a'", "", second);
    EXPECT_NEAR(take.gain(100, left), std::sqrt(0.5), 1e-6);
    EXPECT_NEAR(take.gain(100, right), std::sqrt(0.5), 1e-6);
    EXPECT_EQ(take.frames("beat").size(), 4U);
}

TEST_F(Defaults, AMidiMarkerLosesTheNulThatEndsIt) {
    file("a.mid") = std::string{"MThd\0\0\0\6\0\0\0\1\0\x60MTrk\0\0\0\15\x60\xFF\6\5drop\0\0\xFF\x2F\0", 35};
    const auto score = compile("segments.a = { file = 'a.wav', midi = 'a.mid' }\nstates.a.play = 'a'");
    EXPECT_THAT(*score.describe(), HasSubstr(R"("markers":["drop"])"));
}

TEST_F(Defaults, TheBuilderKeepsTheOrderOfKeys) {
    write("slow.wav", noise(88200), 44100);
    const attacca::Builder builder;
    builder.add_toml("segments.s = { stems = { z = 'slow.wav', a = 'a.wav' }, length = '88200 samples' }");
    builder.add_state("one \"of\"\ntwo", "s");
    builder.add_state("a", "s");
    const auto score = builder.build(files());
    ASSERT_TRUE(score) << score.message();
    EXPECT_STREQ(score->names(ATTACCA_STATES)[1], "a");
    EXPECT_EQ(listen(start(*score), 3 * second).frames("loop"), std::vector{2 * second});
}

TEST_F(Defaults, ScheduledCommandsLeaveRoomForLiveOnesAndCanBeCancelled) {
    const auto engine = start(compile(two_pieces("")), "", {.flags = ATTACCA_RECORD});
    const attacca_command later{.type = ATTACCA_DO_STOP, .frame = second};
    for (int count = 0; count < 2048; ++count) ASSERT_TRUE(engine.send(later));
    EXPECT_EQ(engine.send(later).code(), ATTACCA_QUEUE_FULL);
    EXPECT_TRUE(engine.set_state("b"));
    EXPECT_TRUE(engine.cancel_scheduled());
    const Take take = listen(engine, 3 * second);
    EXPECT_TRUE(take.frames("stop").empty() && take.names("state").back() == "b");
    EXPECT_TRUE(engine.send({.type = ATTACCA_DO_STOP, .frame = 9 * second}));
    EXPECT_TRUE(engine.recording()->ends_with("\n@0 state b\n"));
}

TEST_F(Defaults, AFullEventQueueDropsOldBeatsAndKeepsTheRest) {
    write("a.wav", noise(rate * 24 / 10));
    const auto engine = start(compile(two_pieces("", "tempo = 1000\nmeter = '64/64'")), "40 state b");
    Audio block(2 * second);
    for (int count = 0; count < 41; ++count) engine.render(block);
    const Take take = listen(engine, 1);
    EXPECT_EQ(take.names("state"), (std::vector<std::string>{"a", "b"}));
    EXPECT_GT(take.frames("beat").front(), 5 * second);
    EXPECT_EQ(take.frames("beat").back(), 41 * second);
    EXPECT_TRUE(std::ranges::is_sorted(take.events, {}, &Heard::frame));
    EXPECT_GT(engine.snapshot()->lost_events, 0U);
}

TEST_F(Defaults, ARecordingHoldsANameWithLineBreaks) {
    const auto score = compile(two_pieces(""));
    const auto engine = start(score, "", {.flags = ATTACCA_RECORD});
    const char* tag = "\none\r\n1 stop \"\\n\"\n";
    engine.set_tag(tag);
    listen(engine, 100);
    const auto replay = start(score, *engine.recording());
    EXPECT_TRUE(listen(replay, 2 * second).frames("stop").empty());
    EXPECT_STREQ(attacca::items(replay.snapshot()->tags)[0], tag);
}

TEST_F(Defaults, UnitsMayBeQuotedAndInlineTablesMaySpanLines) {
    const Take take = perform(R"(start = "a"
        tempo = "240 BPM"
        buses.music = { gain = "-6dB", lowpass = "20 kHz", limit = "0 dB" }
        segments.a.stems = {
            low = { file = "b.wav", gain = "−6 dB" },  # the bass
        }
        states.a.play = "a")",
                              "", second);
    EXPECT_NEAR(db(take.gain(100, left)), -12, 1e-3);
    EXPECT_EQ(take.frames("beat").size(), 4U);
}

TEST_F(Defaults, CommonSlipsAreNamed) {
    EXPECT_THAT(complaints(two_pieces("", "loop = True")), HasSubstr("write true"));
    EXPECT_THAT(complaints("segments.a = { file = 'a.wav', loop = False }"), HasSubstr("write false"));
    EXPECT_THAT(complaints("segments.a = { file = 'a.wav', gain = -6dB }"), HasSubstr("needs quotes"));
    EXPECT_THAT(complaints(two_pieces("", "gain = '-6,5 dB'")), HasSubstr("not a comma"));
    const std::string layer = "[parameters.intensity]\n[[layers]]\nstem = 'a'\nwhen.intensity = ";
    EXPECT_THAT(complaints(two_pieces(layer + "[0,5]")), HasSubstr("decimal comma, write [0.5, 1]"));
    EXPECT_THAT(complaints(two_pieces(layer + "[0,5, 1]")), HasSubstr("not a comma"));
}

}  // namespace
}  // namespace rig
