#include "player/overlap.hpp"

#include <algorithm>

namespace attacca {

Fade FadeSpan::at(const Tick& tick, Frame point, Curve curve) const {
    Fade fade = tick.fade_at(point, before + after, curve);
    if (!tick.is_cut(fade)) fade.start = std::max(tick.now, point - tick.clock.frames(before));
    return fade;
}

FadeSpan overlap(const Timeline& timeline, const Sequencer& sequencer, const Plan& plan, const Crossfade& crossfade,
                 SyncPoint& point) {
    const Clock clock = timeline.clock;
    const double seconds = crossfade.seconds;
    const double wait = clock.seconds_between({timeline.now}, point.at);
    const double before = crossfade.ends_on_point ? std::clamp(wait, 0.0, crossfade.audio_before_entry) : 0;
    double after = timeline.music_left(*timeline.playhead, point.at, seconds - before);
    if (crossfade.at_the_end) {
        const double lacking = seconds - (crossfade.ends_on_point ? before : after);
        const double early = std::min(lacking, wait - std::max(before, crossfade.pickup));
        if (clock.frames(early) > clock.cut()) {
            point = timeline.next_point({}, wait - early);
            after = timeline.music_left(*timeline.playhead, point.at, seconds - before);
        }
    }
    // Music that is still fading out takes up this fade too.
    constexpr double audible = 0.3;
    const Instant start = clock.after(point.at, -before);
    double length = before + after;
    for (const Playhead& each : sequencer.used()) {
        const Fader& fader = plan.fader(each.id());
        if (!each.finished() && fader.target() == 0 && fader.at(start.frame()) > audible &&
            fader.later.fade.length > clock.cut())
            length = timeline.music_left(each, start, length);
    }
    return length == before + after ? FadeSpan{before, after} : FadeSpan{before, length - before};
}

}  // namespace attacca
