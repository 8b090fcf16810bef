#include <cmath>
#include <cstdlib>
#include <random>

#include "rig.hpp"

namespace rig {
namespace {

// At this tempo a bar is not a whole number of frames, so any rounding that added up would show.
constexpr double odd_bar = 4 * 60.0 / 133 * rate;

class Endurance : public Rig {
protected:
    Endurance() {
        write("a.wav", loop);
        write("b.ogg", tones(std::llround(2 * odd_bar)));
        write("c.flac", noise(std::llround(2 * odd_bar * 44100 / rate), 3), 44100);
        write("hit.wav", noise(beat, 4));
    }

    // Returns how far the worst of the bars so far was from its exact time.
    double follow_bars(const attacca::Engine& engine) {
        while (const auto event = engine.poll_event()) {
            if (event->type == ATTACCA_EVENT_BAR)
                worst_ = std::max(
                    worst_, std::abs(static_cast<double>(event->frame) - (odd_bar * static_cast<double>(bars++))));
        }
        return worst_;
    }

    void expect_the_loop_in_phase(const attacca::Engine& engine) {
        ASSERT_TRUE(engine.set_state("plain"));
        listen(engine, 10 * second);
        const std::int64_t now = engine.position().frame;
        const auto next_pass = std::llround(std::ceil(static_cast<double>(now) / (2 * odd_bar)) * 2 * odd_bar);
        EXPECT_TRUE(listen(engine, 6 * second).plays(next_pass - now, slice(loop, 0, second)));
    }

    Audio loop = noise(std::llround(2 * odd_bar), 1);
    std::string text = R"(tempo = 133
        start = "plain"
        segments.one.stems = { a = "a.wav", b = "b.ogg" }
        segments.two.file = "c.flac"
        states.plain = { play = "one", mix = { a = 0 } }
        states.hushed = { play = "one", mix = {} }
        states.full = { play = "one", mix = { a = -6 } }
        states.other.play = "two"
        parameters.p.rise = 1
        layers = [{ stem = "b", when = { state = "full", p = [0.5, 1] } }]
        transitions = [{ at = "beat", fade = 0.7 }, { to = "other", at = "bar" }]
        stingers.hit = { file = "hit.wav", at = "beat" }
        ducks.d = {})";
    std::int64_t bars = 0;

private:
    double worst_ = 0;
};

TEST_F(Endurance, RandomCommandsLeaveTheGridExactAndMemoryFlat) {
    const char* asked = std::getenv("ATTACCA_HOURS");
    const auto frames = std::llround((asked != nullptr ? std::strtod(asked, nullptr) : 0.2) * 3600 * rate);
    const auto score = compile(text);
    const auto engine = start(score);
    std::mt19937 random{1};
    const std::array states{"plain", "hushed", "full", "other"};
    Audio block(2 * 30000);
    std::size_t early_heap = 0;
    for (std::int64_t now = 0; now < frames;) {
        switch (random() % 16) {
            case 0: engine.set_state(states[random() % states.size()]); break;
            case 1: engine.set_parameter("p", static_cast<double>(random() % 10) / 9); break;
            case 2: engine.trigger_stinger("hit"); break;
            case 3:
                engine.duck("d"), engine.send({.type = ATTACCA_DO_UNDUCK, .name = "d", .frame = now + second});
                break;
            case 4:
                if (random() % 40 == 0) engine.reload(score);
                break;
            default: break;
        }
        const std::size_t length = 1 + (random() % 30000);
        engine.render(std::span{block}.first(2 * length));
        now += static_cast<std::int64_t>(length);
        follow_bars(engine);
        if (now < frames / 4) early_heap = std::max(early_heap, heap_in_use());
    }
    const std::size_t late_heap = heap_in_use();
    EXPECT_LE(follow_bars(engine), 0.5 + 1e-3);
    EXPECT_NEAR(bars, engine.position().frame / odd_bar, 1);
    EXPECT_LE(late_heap, early_heap + 5000000);
    RecordProperty("early_heap", std::to_string(early_heap));
    RecordProperty("late_heap", std::to_string(late_heap));
    expect_the_loop_in_phase(engine);
}

TEST_F(Endurance, TheClockIsRightPastFourBillionFrames) {
    const auto engine = start(compile(text), "0 state hushed");
    const attacca_output unused{};
    for (int step = 0; step < 260; ++step) {
        ASSERT_EQ(attacca_render_buses(engine.get(), &unused, 0, 1 << 24), ATTACCA_OK);
        follow_bars(engine);
    }
    EXPECT_GT(engine.position().frame, std::int64_t{1} << 32);
    EXPECT_LE(follow_bars(engine), 0.5 + 1e-3);
    expect_the_loop_in_phase(engine);
}

}  // namespace
}  // namespace rig
