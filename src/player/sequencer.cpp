#include "player/sequencer.hpp"

#include <algorithm>

namespace attacca {
namespace {

// Kept free, so that a flood of changes finds a playhead while the quietest ones are being cut.
constexpr std::ptrdiff_t spare_playheads = 3;

}  // namespace

Sequencer::Sequencer() {
    for (const PlayheadId id : playhead_ids) (*this)[id] = Playhead{id};
}

PlayheadId Sequencer::find_free(const Tick& tick, Plan& plan) const {
    if (std::ranges::count(playheads_, false, &Playhead::used) <= spare_playheads) {
        PlayheadId quietest;
        for (const Playhead& each : used()) {
            if (each.id() == current_ || each.falls_silent(plan) <= tick.cut().end()) continue;
            if (!quietest || plan.fader(each.id()).at(tick.now) < plan.fader(quietest).at(tick.now))
                quietest = each.id();
        }
        if (quietest) plan.edit_fader(quietest).move(tick.now, 0, tick.cut());
    }
    const auto unused = std::ranges::find(playheads_, false, &Playhead::used);
    return unused != playheads_.end() ? unused->id() : PlayheadId{};
}

void Sequencer::free(Plan& plan, PlayheadId id) {
    (*this)[id] = Playhead{id};
    plan.edit_fader(id) = {};
}

void Sequencer::advance(const Tick& tick, Plan& plan, const Casting& casting, PlayheadId incoming) {
    // First for all, because how one's pass ends depends on what another starts with.
    for (Playhead& each : used()) {
        if (!each.finished()) each.plan_voices(tick, plan, casting);
    }
    std::bitset<playhead_count> silent;
    for (Playhead& each : used()) {
        const PlayheadId id = each.id();
        if (each.advance(tick, plan, casting) && id == current_)
            tick.emit(EventType::end, &each.score(), each.pass().segment, each.pass().end(tick.clock));
        silent[id.index] = id != current_ && id != incoming && tick.due(each.falls_silent(plan) + tick.clock.cut());
    }
    for (const PlayheadId id : playhead_ids) {
        if (silent[id.index]) free(plan, id);
    }
    // Rate conversion reaches a little way back.
    const Frame past = tick.now - tick.clock.cut();
    plan.sweep([&](const Voice& voice) {
        return (voice.playhead && !(*this)[voice.playhead].used()) || voice.silent_from() < past;
    });
}

void Sequencer::fall_silent(Plan& plan) {
    plan.edit_voices().clear();
    for (const PlayheadId id : playhead_ids) {
        if (id != current_) free(plan, id);
    }
}

bool Sequencer::is_sound(const Plan& plan, Clock clock, Frame now) const {
    return (!current_ || current()->used()) &&
           std::ranges::all_of(playheads_, [&](const Playhead& each) { return each.is_sound(plan, clock, now); });
}

}  // namespace attacca
