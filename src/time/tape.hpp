#pragma once

#include <span>
#include "time/frame.hpp"

namespace attacca {

// A player's clock as a function of the engine's: it can stand still, and run slower or faster. The engine's frames are
// called `frame` here, and the player's `position`.
class Tape {
public:
    explicit Tape(Clock clock) : clock_(clock) {}

    // Whether, from this frame on, each of the engine's frames is one whole frame of the player's.
    [[nodiscard]] bool in_step(Frame frame) const { return frame >= steps_in(); }
    // When it will be in step: `never` while it heads for another speed than 1.
    [[nodiscard]] Frame steps_in() const;
    [[nodiscard]] double speed(Frame frame) const;
    [[nodiscard]] bool glides(Frame frame) const { return frame < origin_ + glide_; }

    // The position is `base()` and so much more.
    [[nodiscard]] Instant base() const { return base_; }
    [[nodiscard]] double travel(Frame frame) const { return travel(static_cast<double>((frame - origin_).count)); }
    // That of each frame from `first` on.
    void travel(Frame first, std::span<double> into) const;
    // The player's frame that has been reached on this one.
    [[nodiscard]] Frame position(Frame frame) const;
    // The frame on which a position sounds, but not before `earliest`.
    [[nodiscard]] Frame frame_of(Instant position, Frame earliest) const;

    void set_speed(Frame now, double speed, Frames glide);
    // Has it stand still from a frame on, or with `never` run on.
    void stand_from(Frame now, Frame frame);

    void fields(this auto& self, auto& visit) {
        visit("since", self.origin_);
        visit("position", self.base_);
        visit("speed_then", self.from_);
        visit("speed", self.to_);
        visit("glide", self.glide_);
        visit("stands_from", self.stands_from_);
    }

    [[nodiscard]] bool is_sound() const;

private:
    [[nodiscard]] double travel(double elapsed) const;
    [[nodiscard]] Instant reached(Frame frame) const;

    Clock clock_;
    Frame origin_;
    Instant base_;
    double from_ = 1;
    double to_ = 1;
    Frames glide_;
    Frame stands_from_ = never;
};

}  // namespace attacca
