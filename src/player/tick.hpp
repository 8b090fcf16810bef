#pragma once

#include <algorithm>
#include <tuple>
#include "base/fixed_vector.hpp"
#include "base/id.hpp"
#include "commands/event.hpp"
#include "time/fader.hpp"

namespace attacca {

// The frame of a player's clock on which it is deciding something.
class Tick {
public:
    // How far ahead voices are planned, which gives the worker time to decode for them.
    static constexpr double horizon_seconds = 0.25;

    Tick(Clock its_clock, Frame its_frame, Frame& next_due, FixedVector<Event>& events)
        : clock(its_clock), now(its_frame), next_due_(next_due), events_(events) {}

    // Whether the frame has come. If not, the player will run again when it does.
    [[nodiscard]] bool due(Frame frame) const {
        if (frame > now) next_due_ = std::min(next_due_, frame);
        return frame <= now;
    }

    void wake_at(Frame frame) const { std::ignore = due(frame); }

    // Its exact time counts only if it rounds to this frame.
    void emit(Event event) const {
        if (event.at.frame() != now) event.at = {now};
        events_.push(event);
    }

    template <class T>
    void emit(EventType type, const Score* score, Id<T> subject, Instant at = {long_ago}) const {
        emit({type, at, subject ? score : nullptr, subject.index});
    }

    [[nodiscard]] Fade cut() const { return {now, clock.cut()}; }
    [[nodiscard]] bool is_cut(const Fade& fade) const { return fade.length <= clock.cut(); }

    // A fade at a sync point. One too short to be smooth becomes a cut, which ends on the point if there is time.
    [[nodiscard]] Fade fade_at(Frame point, double seconds, Curve curve) const {
        Fade fade = fade_from(point, seconds, curve, clock);
        if (is_cut(fade) && point - now >= clock.frames(0.005)) fade.start = std::max(now, point - fade.length);
        return fade;
    }

    // As Fader::move, but a fade waits for the end of a cut, or it would start from a level that was only being passed.
    void glide(Fader& fader, float to, Fade fade) const {
        const Fade& under_way = fader.later.fade;
        if (is_cut(fade) || !is_cut(under_way) || under_way.start > now || under_way.end() <= fade.start) {
            fader.move(now, to, fade);
        } else {
            fader.follow_with(to, {under_way.end(), std::max(fade.end() - under_way.end(), clock.cut()), fade.curve});
        }
    }

    const Clock clock;
    const Frame now;

private:
    Frame& next_due_;
    FixedVector<Event>& events_;
};

}  // namespace attacca
