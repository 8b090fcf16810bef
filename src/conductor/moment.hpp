#pragma once

#include <algorithm>

#include "conductor/command.hpp"
#include "conductor/performance.hpp"

namespace attacca {

// The performance at one frame: what each of the conductor's steps works on.
struct Moment {
    const Score& score;
    Performance& show;
    Bounded<Event>& events;
    bool& plan_changed;
    Clock clock;
    Frame now;

    // How far ahead voices are planned, which gives the worker time to decode for them.
    static constexpr double horizon_seconds = 0.25;

    [[nodiscard]] const Plan& plan() const { return show.plan; }

    [[nodiscard]] Plan& edit_plan() const {
        plan_changed = true;
        return show.plan;
    }

    // Whether the frame has come. If not, the conductor will run again when it does.
    [[nodiscard]] bool due(Frame frame) const {
        if (frame > now) show.next_due = std::min(show.next_due, frame);
        return frame <= now;
    }

    void wake_at(Frame frame) const { std::ignore = due(frame); }
    void emit(Event::Kind kind, std::uint32_t subject) const { events.push({kind, now, subject}); }
    [[nodiscard]] Deck& deck(DeckId id) const { return show.decks[id.index]; }
    [[nodiscard]] Fade cut_from_now() const { return {now, clock.cut()}; }

    // The tempo that is playing.
    [[nodiscard]] Pace pace() const {
        const Deck* playing = show.current_deck();
        if (playing == nullptr || playing->finished) return score.pace;
        return pace_at(score, playing->pass, playing->pass.position_at({now}, clock));
    }

    [[nodiscard]] Frames frames(Duration duration) const { return clock.frames(duration.seconds(pace())); }

    // A fade at a sync point. One too short to be smooth becomes a cut, which ends on the point if there is time.
    [[nodiscard]] Fade fade_at(Frame point, double seconds, Curve curve, bool ends_there = false) const {
        Fade fade = fade_from(point, seconds, curve, clock);
        if (is_cut(fade)) ends_there = point - now >= clock.frames(0.005);
        if (ends_there) fade.start = std::max(now, point - fade.length);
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
    [[nodiscard]] bool is_cut(const Fade& fade) const { return fade.length <= clock.cut(); }
};

}  // namespace attacca
