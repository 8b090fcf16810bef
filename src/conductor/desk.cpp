#include "conductor/desk.hpp"

#include <algorithm>

#include "base/math.hpp"

namespace attacca {

Desk::Desk(const Score& score, Clock clock) : score_(&score), clock_(clock), ducks_(score.ducks.slots()) {
    controls_.strips.resize(score.buses.slots());
    controls_.ducks.resize(score.ducks.slots());
    for (std::size_t index = 0; index < score.buses.slots(); ++index) {
        const Bus& bus = score.buses.all()[index];
        controls_.strips[index].gain = Fader::steady(bus.gain);
        controls_.strips[index].cutoff = Fader::steady(bus.closed);
    }
}

void Desk::move(Fader& fader, float to, Frame now, double seconds, Curve curve, bool unheard) const {
    if (unheard) {
        fader = Fader::steady(to);
    } else {
        fader.hurry_to(now, to, fade_from(now, seconds, curve, clock_));
    }
}

void Desk::move_duck(DuckId id, Frame now, Pace pace, bool unheard) {
    const Duck& duck = score_->ducks[id];
    const DuckStatus& status = ducks_[id.index];
    const bool down = score_->ducks.declared(id) && (status.count > 0 || now < status.keyed_until);
    if (now < status.keyed_until) next_due_ = std::min(next_due_, status.keyed_until);
    move(controls_.ducks[id.index], down ? duck.gain : 1, now, (down ? duck.attack : duck.release).seconds(pace),
         Curve::smooth, unheard);
}

void Desk::key(DuckId id, float level, Frame now, Pace pace) {
    const Duck& duck = score_->ducks[id];
    if (level < duck.threshold) return;
    ducks_[id.index].keyed_until = now + std::max(clock_.frames(duck.hold.seconds(pace)), clock_.cut());
}

void Desk::apply(const Command& command, Frame now, Pace pace, bool unheard) {
    const double fade = command.fade_in.value_or(0);
    switch (command.kind) {
        case Command::Kind::volume:
            move(controls_.strips[command.target].volume, math::gain_of_db(command.value), now, fade, Curve::smooth,
                 unheard);
            return;
        case Command::Kind::mute:
            move(controls_.strips[command.target].mute, command.value != 0 ? 0 : 1, now, fade, Curve::smooth, unheard);
            return;
        case Command::Kind::lowpass:
            move(controls_.strips[command.target].cutoff, octaves_closed(command.value), now,
                 std::max(fade, cutoff_glide_seconds), Curve::linear, unheard);
            return;
        case Command::Kind::duck:
            ducks_[command.target].count += ducks_[command.target].count < INT32_MAX ? 1 : 0;
            break;
        case Command::Kind::unduck: ducks_[command.target].count = std::max(ducks_[command.target].count - 1, 0); break;
        case Command::Kind::key: key(command.id<Duck>(), static_cast<float>(command.value), now, pace); break;
        default: return;
    }
    // A duck keeps its attack and release even on the first frame: they are part of how it sounds.
    move_duck(command.id<Duck>(), now, pace, false);
}

void Desk::run(Frame now, Pace pace, std::span<const float> peaks) {
    next_due_ = never;
    const std::int64_t tick = clock_.cut().count;
    for (std::size_t index = 0; index < ducks_.size(); ++index) {
        const DuckId id = DuckId::at(index);
        if (const BusId source = score_->ducks[id].key) {
            key(id, peaks[source.index], now, pace);
            next_due_ = std::min(next_due_, Frame{((now.index / tick) + 1) * tick});
        }
        move_duck(id, now, pace, false);
    }
}

void Desk::take_over(const Desk& before, Frame now) {
    std::ranges::copy(before.ducks_, ducks_.begin());
    std::ranges::copy(before.controls_.ducks, controls_.ducks.begin());
    for (std::size_t index = 0; index < before.controls_.strips.size(); ++index) {
        Controls::Strip& strip = controls_.strips[index] = before.controls_.strips[index];
        const Bus& bus = score_->buses.all()[index];
        move(strip.gain, bus.gain, now, 0, Curve::linear, now == Frame{});
        if (bus.closed != before.score_->buses.all()[index].closed) {
            move(strip.cutoff, bus.closed, now, cutoff_glide_seconds, Curve::linear, now == Frame{});
        }
    }
    next_due_ = now;
}

void Desk::shift(Frames by) {
    for (Controls::Strip& strip : controls_.strips) {
        for (Fader* fader : {&strip.gain, &strip.volume, &strip.mute, &strip.cutoff}) fader->shift(by);
    }
    for (Fader& fader : controls_.ducks) fader.shift(by);
    for (DuckStatus& status : ducks_) {
        if (status.keyed_until != long_ago) status.keyed_until = status.keyed_until + by;
    }
    if (next_due_ != never) next_due_ = next_due_ + by;
}

}  // namespace attacca
