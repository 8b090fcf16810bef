#include "conductor/stingers.hpp"

#include "conductor/sync_point.hpp"
#include "conductor/voices.hpp"

namespace attacca {
namespace {

bool is_stinger(const Voice& voice) { return !voice.deck; }

void place(const Moment& moment, const Stinger& stinger, StingerStatus& status) {
    const auto sounding = static_cast<std::size_t>(std::ranges::count_if(moment.plan().voices, is_stinger));
    if (sounding >= limits::stingers_sounding) {
        ++moment.show.voices_refused;
        status.pending = false;
        return;
    }
    const double pickup = stinger.at.kind == Sync::Kind::now || !music_is_playing(moment) ? 0 : stinger.pickup;
    const Instant point = next_sync_point(moment, stinger.at, pickup).at;
    Voice voice;
    voice.clip = stinger.clips[status.variation % stinger.clips.size()];
    voice.bus = stinger.bus;
    voice.gain = stinger.gain;
    voice.anchor = voice.begin = moment.clock.after(point, -pickup);
    voice.end = moment.clock.after(voice.anchor, moment.score.recordings[voice.clip.index].seconds());
    voice.serial = status.serial = ++moment.show.serials;
    status.lands = point.frame();
    add_voice(moment, voice);
}

}  // namespace

void trigger_stinger(const Moment& moment, StingerId id) {
    StingerStatus& status = moment.show.stingers[id.index];
    if (status.pending || moment.now < status.ready || !moment.score.stingers.declared(id)) return;
    status.pending = true;
    status.serial = 0;
    status.variation = draw_variation(moment.show.dice, moment.score.stingers[id].clips.size(), status.variation);
}

void move_waiting_stingers(const Moment& moment) {
    for (StingerStatus& status : moment.show.stingers) {
        if (!status.pending || status.serial == 0) continue;
        const auto waiting = [&](const Voice& voice) {
            return voice.serial == status.serial && voice.begin.frame() > moment.now;
        };
        if (moment.edit_plan().voices.erase_if(waiting) > 0) status.serial = 0;
    }
}

void play_stingers(const Moment& moment) {
    for (const StingerId id : moment.score.stingers.ids()) {
        StingerStatus& status = moment.show.stingers[id.index];
        const Stinger& stinger = moment.score.stingers[id];
        if (status.pending && status.serial == 0) place(moment, stinger, status);
        if (!status.pending || !moment.due(status.lands)) continue;
        status.pending = false;
        status.ready = moment.now + moment.frames(stinger.cooldown);
        moment.emit(Event::Kind::stinger, id.index);
    }
}

void silence_stingers(const Moment& moment, Fade fade) {
    for (StingerStatus& status : moment.show.stingers) status.pending = false;
    release_voices(moment, fade, is_stinger);
}

}  // namespace attacca
