#include "conductor/overlap.hpp"

#include <algorithm>

namespace attacca {

Fade FadeSpan::at(const Moment& moment, Frame point, Curve curve) const {
    Fade fade = moment.fade_at(point, before + after, curve);
    if (!moment.is_cut(fade)) fade.start = std::max(moment.now, point - moment.clock.frames(before));
    return fade;
}

FadeSpan overlap(const Moment& moment, const Crossfade& crossfade, SyncPoint& point) {
    const double seconds = crossfade.seconds;
    const double wait = moment.clock.seconds_between({moment.now}, point.at);
    const double before = crossfade.ends_on_point ? std::clamp(wait, 0.0, crossfade.audio_before_entry) : 0;
    double after = music_left(moment, moment.show.current, point.at, seconds - before);
    if (crossfade.at_the_end) {
        const double lacking = seconds - (crossfade.ends_on_point ? before : after);
        const double early = std::min(lacking, wait - std::max(before, crossfade.pickup));
        if (moment.clock.frames(early) > moment.clock.cut()) {
            point = next_sync_point(moment, {}, wait - early);
            after = music_left(moment, moment.show.current, point.at, seconds - before);
        }
    }
    // Music that is still fading out takes up this fade too.
    constexpr double audible = 0.3;
    const Instant start = moment.clock.after(point.at, -before);
    double length = before + after;
    for (std::size_t index = 0; index < deck_count; ++index) {
        const DeckId id = DeckId::at(index);
        const Fader& fader = moment.plan().decks[index];
        if (moment.deck(id).used && !moment.deck(id).finished && fader.target() == 0 &&
            fader.at(start.frame()) > audible && !moment.is_cut(fader.later.fade))
            length = music_left(moment, id, start, length);
    }
    return length == before + after ? FadeSpan{before, after} : FadeSpan{before, length - before};
}

}  // namespace attacca
