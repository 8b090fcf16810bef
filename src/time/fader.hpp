#pragma once

#include <cstdint>

#include "time/frame.hpp"

namespace attacca {

enum class Curve : std::uint8_t { linear, equal_power, smooth };

// When and how a level moves.
struct Fade {
    Frame start = long_ago;
    Frames length;
    Curve curve = Curve::linear;

    [[nodiscard]] Frame end() const { return start + length; }
    bool operator==(const Fade&) const = default;
};

// One that is too short to be smooth becomes a cut.
inline Fade fade_from(Frame start, double seconds, Curve curve, Clock clock) {
    const Frames length = clock.frames(seconds);
    return length > clock.cut() ? Fade{start, length, curve} : Fade{start, clock.cut()};
}

struct Ramp {
    Fade fade;
    float from = 1;
    float to = 1;

    [[nodiscard]] double at(Frame frame) const;
    bool operator==(const Ramp&) const = default;
};

// A level as a function of the frame: one ramp, then another that takes over from wherever the first has got to.
struct Fader {
    Ramp earlier;
    Ramp later;

    static Fader steady(float level) { return {{{}, level, level}, {{}, level, level}}; }
    static Fader moving(float from, float to, Fade fade) { return {{{}, from, from}, {fade, from, to}}; }

    [[nodiscard]] const Ramp& ramp_at(Frame frame) const { return frame < later.fade.start ? earlier : later; }
    [[nodiscard]] double at(Frame frame) const { return ramp_at(frame).at(frame); }
    [[nodiscard]] float target() const { return later.to; }
    [[nodiscard]] Frame silent_from() const { return later.to == 0 ? later.fade.end() : never; }

    // Forgets a move that has not begun.
    void call_off(Frame now);
    // Replaces any move that has not begun.
    void move(Frame now, float to, Fade fade);
    // Keeps the last move, even if it has not begun.
    void follow_with(float to, Fade fade);
    // As `move`, but leaves alone a level that is already on its way to `to`.
    void head_for(Frame now, float to, Fade fade);
    // As `head_for`, unless this fade gets there sooner.
    void hurry_to(Frame now, float to, Fade fade);
    void shift(Frames by);
    void scale(float gain);
    bool operator==(const Fader&) const = default;
    [[nodiscard]] bool rests_at(float level, Frame frame) const {
        return later.to == level && later.fade.end() <= frame;
    }
    // The same function on a clock of another rate.
    [[nodiscard]] Fader converted(int from_rate, int to_rate) const;
};

}  // namespace attacca
