#include "player/stingers.hpp"

#include <algorithm>

namespace attacca {
namespace {

bool is_stinger(const Voice& voice) { return !voice.playhead; }

}  // namespace

void Stingers::trigger(const Tick& tick, const Score& score, StingerId id, Random& random) {
    Status& status = status_[id];
    if (status.pending || tick.now < status.ready) return;
    status.pending = true;
    status.serial = 0;
    const Stinger& stinger = score.stingers[id];
    if (stinger.by_chord.empty()) status.variation = random.one_of(stinger.clips.size(), status.variation);
}

void Stingers::replan(const Tick& tick, Plan& plan, const Score& score) {
    for (const StingerId id : score.stingers.ids()) {
        Status& status = status_[id];
        if (!status.pending || status.serial == 0) continue;
        const auto waiting = [&](const Voice& voice) {
            return voice.serial == status.serial && voice.begin.frame() > tick.now;
        };
        if (plan.edit_voices().erase_if(waiting) > 0) status.serial = 0;
    }
}

std::uint64_t Stingers::add_voice(Plan& plan, const Timeline& timeline, StingerId id, const SyncPoint& point,
                                  double pickup, Random& random) {
    if (static_cast<std::size_t>(std::ranges::count_if(plan.voices(), is_stinger)) >= limits::stingers_sounding) {
        plan.refuse_voice();
        return 0;
    }
    const Score& score = *timeline.situation.score;
    const Stinger& stinger = score.stingers[id];
    // A player that has no chords of its own, such as one for percussion, takes its leader's.
    const auto chord_of = [&](const Timeline& line, const SyncPoint& at) {
        const bool known = at.segment != nullptr && &line.playhead->score() == &score;
        return known ? at.segment->chord_at(at.position) : ChordId{};
    };
    ChordId chord = chord_of(timeline, point);
    if (!chord && timeline.leader != nullptr && !stinger.by_chord.empty()) {
        const double wait = timeline.clock.seconds_between({timeline.now}, point.at) * timeline.leader_speed;
        chord = chord_of(*timeline.leader, timeline.leader->next_point({}, wait));
    }
    const std::vector<ClipId>& clips = stinger.clips_for(chord);
    if (clips.empty()) return 0;
    std::uint32_t& variation = status_[id].variation;
    if (!stinger.by_chord.empty()) variation = random.one_of(clips.size(), variation);

    Voice voice;
    voice.score = &score;
    voice.clip = clips[variation % clips.size()];
    voice.bus = stinger.bus;
    voice.gain = stinger.gain;
    voice.anchor = voice.begin = timeline.clock.after(point.at, -pickup);
    voice.end = timeline.clock.after(voice.anchor, voice.recording().seconds());
    voice.serial = plan.new_serial();
    plan.add(voice);
    return voice.serial;
}

void Stingers::play(const Tick& tick, Plan& plan, const Timeline& timeline, Random& random) {
    const Score& score = *timeline.situation.score;
    for (const StingerId id : score.stingers.ids()) {
        Status& status = status_[id];
        if (status.pending && status.serial == 0) {
            const Stinger& stinger = score.stingers[id];
            const double pickup =
                stinger.at.kind != Sync::Kind::now && timeline.keeps_time(stinger.at) ? stinger.pickup : 0;
            const SyncPoint point = timeline.next_point(stinger.at, pickup);
            status.serial = add_voice(plan, timeline, id, point, pickup, random);
            status.lands = point.at;
            status.pending = status.serial != 0;
        }
        if (!status.pending || !tick.due(status.lands.frame())) continue;
        status.pending = false;
        land(tick, timeline, id, status.lands);
    }
}

std::uint64_t Stingers::lead_into(Plan& plan, const Timeline& timeline, StingerId id, const SyncPoint& point,
                                  double pickup, Random& random) {
    Status& status = status_[id];
    const Stinger& stinger = timeline.situation.score->stingers[id];
    if (timeline.now < status.ready) return 0;
    if (stinger.by_chord.empty()) status.variation = random.one_of(stinger.clips.size(), status.variation);
    return add_voice(plan, timeline, id, point, pickup, random);
}

void Stingers::land(const Tick& tick, const Timeline& timeline, StingerId id, Instant at) {
    const Score& score = *timeline.situation.score;
    status_[id].ready = tick.now + timeline.frames(score.stingers[id].cooldown);
    tick.emit(EventType::stinger, &score, id, at);
}

void Stingers::silence(const Tick& tick, Plan& plan, const Score& score, Fade fade) {
    for (const StingerId id : score.stingers.ids()) status_[id].pending = false;
    plan.release(tick.now, fade, is_stinger);
}

}  // namespace attacca
