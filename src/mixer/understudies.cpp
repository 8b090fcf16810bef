#include "mixer/understudies.hpp"

#include <algorithm>

namespace attacca {
namespace {

bool is_music_of(const Track& track, const char* player) {
    return track.is_music() && track.submix().player() == player;
}

}  // namespace

Understudies::Wait* Understudies::wait_of(const char* player) {
    const auto found = std::ranges::find(waits_, player, &Wait::player);
    return found != waits_.end() ? &*found : nullptr;
}

void Understudies::clear() {
    waits_.clear();
    tracks_.clear();
}

Fader Understudies::cut(const Track& track, float from, Frame at) const {
    return Fader::moving(from, 1 - from, {at, clock_.cut()}).converted(clock_.rate, track.submix().rate());
}

bool Understudies::are_ready(const FixedVector<Track>& tracks, const Feed& feed, Frame now) {
    return std::ranges::all_of(tracks, [&](const Track& track) {
        const auto position = [&](Frame at) { return feed.position(at, clock_, track.submix().rate()); };
        return !is_music_of(track, feed.player) || track.is_ready(position(now), position(horizon_), store_);
    });
}

void Understudies::begin(const Feed& feed, const FixedVector<Track>& old_tracks, Frame now) {
    const Wait* before = wait_of(feed.player);
    const Frame settles = before != nullptr ? before->hands_over + clock_.cut() : long_ago;
    waits_.erase_if([&](const Wait& each) { return each.player == feed.player; });
    waits_.push({feed.player, now + clock_.frames(longest_wait_for_disk), settles});
    for (Track track : old_tracks) {
        if (!is_music_of(track, feed.player)) continue;
        // No plan will carry it on, so if nothing follows it, it must not end with a click.
        const auto follows = [&](const Track& other) {
            return is_music_of(other, feed.player) && other.follows(track);
        };
        const int rate = track.submix().rate();
        const Frame position = feed.position(now, clock_, rate);
        const Frame start = std::max(track.end() - Clock{rate}.cut(), position);
        if (start < track.end() && !track.fades_out() && std::ranges::none_of(old_tracks, follows))
            track.fade_veil(position + Frames{1}, {start, track.end() - start});
        tracks_.push(track);
    }
}

void Understudies::cover(const FixedVector<Feed>& feeds, const FixedVector<Track>& old_tracks,
                         FixedVector<Track>& new_tracks, Frame now) {
    waits_.erase_if([&](const Wait& wait) { return !std::ranges::contains(feeds, wait.player, &Feed::player); });
    for (const Feed& feed : feeds) {
        const Wait* wait = wait_of(feed.player);
        if (!store_.may_be_late() || (wait != nullptr && wait->hands_over == never)) continue;
        // If the old tracks cannot be read either, the disk has stalled, and they are no help.
        if (!are_ready(new_tracks, feed, now) && are_ready(old_tracks, feed, now)) begin(feed, old_tracks, now);
    }
    tracks_.erase_if([&](const Track& track) { return wait_of(track.submix().player()) == nullptr; });
    for (Track& track : waits_.empty() ? std::span<Track>{} : std::span<Track>{new_tracks}) {
        if (const Wait* wait = track.is_music() ? wait_of(track.submix().player()) : nullptr)
            track.veil(wait->hands_over == never ? Fader::steady(0) : cut(track, 0, wait->hands_over));
    }
}

bool Understudies::tend(const FixedVector<Feed>& feeds, const FixedVector<Track>& new_tracks, Frame now, bool unheard) {
    bool changed = false;
    for (const Feed& feed : feeds) {
        Wait* wait = wait_of(feed.player);
        if (wait == nullptr) continue;
        const Frame position = feed.tape->position(now);
        const bool waiting = wait->hands_over == never;
        if (waiting && now < wait->gives_up && store_.may_be_late() && !are_ready(new_tracks, feed, now)) continue;
        if (unheard || feed.gate->shut(now) || (!waiting && position > wait->hands_over + clock_.cut())) {
            waits_.erase_if([&](const Wait& each) { return each.player == feed.player; });
            tracks_.erase_if([&](const Track& track) { return is_music_of(track, feed.player); });
            // Tracks that have been cut in already need no change.
            changed |= waiting;
        } else if (waiting && position >= wait->settles) {
            wait->hands_over = position;
            for (Track& track : tracks_) {
                const Fade fade = cut(track, 1, position).later.fade;
                if (is_music_of(track, feed.player)) track.fade_veil(fade.start, fade);
            }
            changed = true;
        }
    }
    return changed;
}

}  // namespace attacca
