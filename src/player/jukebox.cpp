#include "player/jukebox.hpp"

#include <algorithm>

namespace attacca {
namespace {

constexpr double only_just_begun_seconds = 3;

// The pass's `fade_in` is the crossfade that is wanted. It gets as much of that as the old piece has left.
void jump_to(const Tick& tick, Plan& plan, const Situation& situation, Playhead& playhead, Pass pass) {
    const Score& score = playhead.score();
    const Pass& old = playhead.pass();
    const double pickup = lead_in(score, pass);
    const double left = old.segment ? score.segments[old.segment].length - old.position_at({tick.now}, tick.clock) : 0;
    const double seconds = pass.fade_in > 0 ? std::min(pass.fade_in + pickup, left) : 0;
    const Fade fade = fade_from(tick.now, seconds, Curve::equal_power, tick.clock);
    pass.fade_in = tick.is_cut(fade) || !pass.segment ? 0 : std::max(seconds - pickup, 0.0);
    pass.start = tick.clock.after({tick.now}, pickup);
    pass.number = old.number + 1;
    pass.voiced = false;
    playhead.relocate(tick, plan, situation, pass, fade);
}

}  // namespace

void Jukebox::follow(const Playhead* current) {
    if (current == nullptr || !current->music().playlist) return;
    const Pass& pass = current->pass();
    if (std::exchange(noted_, pass.serial) == pass.serial || !pass.segment || pass.bridge) return;
    // A seek enters the same item again.
    const bool again = pass.kind != Pass::Kind::follows || (!history_.empty() && history_.back() == pass.cursor);
    if (history_.empty() || !again) history_.push_over(pass.cursor);
}

bool Jukebox::skip(const Tick& tick, Plan& plan, const Situation& situation, Playhead& playhead) {
    const Pass& pass = playhead.pass();
    if (playhead.finished() || pass.waiting) return false;
    if (!pass.bridge && !playhead.music().playlist && playhead.score().segments[pass.segment].successors.empty())
        return false;
    const Pass next = pass.bridge ? playhead.next() : playhead.sequence(situation, tick.clock).skip_from(pass);
    if (next) {
        jump_to(tick, plan, situation, playhead, next);
    } else {
        playhead.end_now(tick, plan);
    }
    return true;
}

bool Jukebox::previous(const Tick& tick, Plan& plan, const Situation& situation, Playhead& playhead) {
    const Pass& pass = playhead.pass();
    const Sequence sequence = playhead.sequence(situation, tick.clock);
    if (!playhead.music() || pass.bridge) return false;
    if (!playhead.music().playlist) {
        jump_to(tick, plan, situation, playhead, sequence.opening(pass.cursor.random, pass.tempo));
        return true;
    }
    follow(&playhead);
    if (history_.empty()) return false;
    const bool goes_back = pass.segment && !playhead.finished() && pass.kind != Pass::Kind::looped &&
                           pass.position_at({tick.now}, tick.clock) < only_just_begun_seconds;
    const bool remembers = history_.size() > 1;
    if (goes_back && remembers) history_.pop();
    const Pass earlier = sequence.replay(history_.back(), goes_back && !remembers);
    history_.back() = earlier.cursor;
    jump_to(tick, plan, situation, playhead, earlier);
    return true;
}

void Jukebox::adopt(const ScoreMap& map) {
    for (Cursor& cursor : history_) cursor.adopt(map);
}

void Jukebox::settle_in(const Playhead* current) {
    history_.erase_if([&](const Cursor& cursor) {
        if (current == nullptr || !current->music().playlist || current->is_outdated()) return true;
        const Score& score = current->score();
        if (!cursor.is_in(score, current->music().playlist)) return true;
        const Cursor::Level& level = cursor.levels[cursor.depth - 1];
        return !score.playlists[level.playlist].items[level.item].music.segment;
    });
}

}  // namespace attacca
