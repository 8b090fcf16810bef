#include "conductor/director.hpp"

#include <cmath>
#include <utility>
#include "score/resolver.hpp"

namespace attacca {

double Director::Glide::at(Frame frame) const {
    if (frame >= start + length || length.count == 0) return target;
    const double progress =
        static_cast<double>(std::max(frame - start, Frames{}).count) / static_cast<double>(length.count);
    return from + ((target - from) * progress);
}

// No glide is blank, because a parameter keeps its value even when a new score changes its default.
Director::Director(const Score& score, Clock clock)
    : clock_(clock), situation_(score.defaults), glides_(score, {.start = never}), bus_curves_(score) {
    situation_.score = &score;
    for (const ParameterId id : score.parameters.ids()) {
        const double initial = score.parameters[id].initial;
        glides_[id] = {initial, initial, initial};
    }
}

Situation Director::destination() const {
    Situation situation = situation_;
    for (const ParameterId id : situation_.score->parameters.ids()) situation.values[id.index] = glides_[id].target;
    return situation;
}

void Director::set_parameter(Frame now, ParameterId id, double value, Tempo tempo) {
    const Parameter& parameter = situation_.score->parameters[id];
    Glide& glide = glides_[id];
    const double target = parameter.clamped(value);
    if (target == glide.target) return;
    const double from = glide.at(now);
    const double full_sweep = (target > from ? parameter.rise : parameter.fall).seconds(tempo);
    const double share = std::min(1.0, std::abs(target - from) / (parameter.high - parameter.low));
    glide = {from, from, target, now, started_ ? clock_.frames(full_sweep * share) : Frames{}};
    // An event on this same frame must see the new value.
    situation_.values[id.index] = glide.value = glide.at(now);
    moved_ = true;
}

void Director::refresh_tags() {
    situation_.tags.reset();
    for (const std::string_view tag : tags_.all()) satisfy_tags(*situation_.score, tag, situation_.tags);
}

bool Director::set_tag(std::string_view tag, bool present) {
    if (!(present ? tags_.add(tag) : tags_.remove(tag))) return false;
    refresh_tags();
    return true;
}

void Director::follow_curves(Frame now) {
    const Score& score = *situation_.score;
    for (const BusId id : score.buses.ids()) {
        for (std::size_t index = 0; index < bus_controls.size(); ++index) {
            double sum = 0;
            for (const Mapping& curve : score.buses[id].curves[index])
                sum = bus_controls[index].combined(sum, curve.at(situation_.values));
            const auto amount = static_cast<float>(sum);
            Fader& fader = bus_curves_[id].faders[index];
            if (fader.target() == amount) continue;
            if (started_) {
                fader.move(now, amount, {now, clock_.frames(control_glide_seconds)});
            } else {
                fader = Fader::steady(amount);
            }
        }
    }
}

bool Director::run(Frame now) {
    next_due_ = never;
    for (const ParameterId id : situation_.score->parameters.ids()) {
        Glide& glide = glides_[id];
        const double value = situation_.values[id.index] = glide.at(now);
        moved_ |= std::exchange(glide.value, value) != value;
        if (glide.start + glide.length > now)
            next_due_ = std::min({next_due_, glide.start + glide.length, clock_.next_step(now)});
    }
    if (moved_) follow_curves(now);
    started_ = true;
    return std::exchange(moved_, false);
}

void Director::adopt(const ScoreMap& map, Director& room) {
    situation_ = room.situation_;
    glides_.adopt(map, room.glides_);
    bus_curves_.adopt(map, room.bus_curves_);
}

bool Director::settle_in(Frame now) {
    bool clamped = false;
    for (const ParameterId id : situation_.score->parameters.ids()) {
        const Parameter& parameter = situation_.score->parameters[id];
        Glide& glide = glides_[id];
        clamped |= parameter.clamped(glide.value) != glide.value;
        for (double* value : {&glide.value, &glide.from, &glide.target}) *value = parameter.clamped(*value);
        situation_.values[id.index] = glide.value;
    }
    next_due_ = std::max(next_due_, now);
    refresh_tags();
    follow_curves(now);
    return clamped;
}

}  // namespace attacca
