#include "conductor/parameters.hpp"

#include <cmath>

#include "base/math.hpp"
#include "score/resolver.hpp"

namespace attacca {
namespace {

// A value that has crossed back by less than this share of its range may only be jitter.
constexpr double near_threshold = 0.05;

double value_at(const ParameterMotion& motion, Frame frame) {
    if (frame >= motion.start + motion.length) return motion.target;
    const double progress =
        static_cast<double>((frame - motion.start).count) / static_cast<double>(motion.length.count);
    return motion.from + ((motion.target - motion.from) * progress);
}

// Layers follow a value across a threshold at once. They follow it back only when it has stayed there for a while,
// unless it has gone well clear after a quiet spell.
void steady_for_layers(const Moment& moment, ParameterId id) {
    const Parameter& parameter = moment.score.parameters[id];
    ParameterMotion& motion = moment.show.parameters[id.index];
    double& heard = moment.show.layering.heard.values[id.index];
    const double value = moment.show.situation.values[id.index];
    const int zone = parameter.zone(value);
    const int heard_zone = parameter.zone(heard);
    const Frames hold = moment.frames(parameter.hold);
    const bool restless = moment.now - motion.zone_entered < hold;
    if (std::exchange(motion.zone, zone) != zone && moment.show.started) motion.zone_entered = moment.now;
    if (zone == heard_zone) {
        motion.followed_at = never;
        return;
    }
    const int direction = zone > heard_zone ? 1 : -1;
    const double pulled_back = value - (direction * near_threshold * (parameter.high - parameter.low));
    const bool near = (parameter.zone(pulled_back) - heard_zone) * direction <= 0;
    const bool at_an_end = value == parameter.low || value == parameter.high;
    if (direction == -motion.direction && (restless || (near && !at_an_end))) {
        motion.followed_at = std::min(motion.followed_at, moment.now + hold);
        if (!moment.due(motion.followed_at)) return;
    }
    heard = value;
    motion.direction = direction;
    motion.followed_at = never;
    moment.show.layering.stale = true;
}

void aim(const Moment& moment, std::vector<Fader> Plan::* table, std::size_t index, float target, Frames length) {
    if ((moment.plan().*table)[index].target() == target) return;
    Fader& fader = (moment.edit_plan().*table)[index];
    if (moment.show.started) {
        fader.move(moment.now, target, {moment.now, length});
    } else {
        fader = Fader::steady(target);
    }
}

void follow_curves(const Moment& moment) {
    const Score& score = moment.score;
    const ParameterValues& values = moment.show.situation.values;
    for (std::size_t index = 0; index < score.drives.slots(); ++index) {
        float gain = 1;
        if (const DriveId id = DriveId::at(index); score.drives.declared(id)) {
            for (const Mapping& curve : score.drives[id].curves) gain *= math::gain_of_db(curve.at(values));
        }
        aim(moment, &Plan::drives, index, gain, moment.clock.cut());
    }
    for (const BusId id : score.buses.ids()) {
        double closed = 0;
        for (const Mapping& curve : score.buses[id].curves) closed = std::max(closed, curve.at(values));
        aim(moment, &Plan::cutoffs, id.index, static_cast<float>(closed), moment.clock.frames(cutoff_glide_seconds));
    }
}

}  // namespace

void set_parameter(const Moment& moment, ParameterId id, double value) {
    const Parameter& parameter = moment.score.parameters[id];
    ParameterMotion& motion = moment.show.parameters[id.index];
    const double target = parameter.clamped(value);
    if (target == motion.target) return;
    motion.from = value_at(motion, moment.now);
    motion.target = target;
    motion.start = moment.now;
    const double full_sweep = (target > motion.from ? parameter.rise : parameter.fall).seconds(moment.pace());
    const double share = std::min(1.0, std::abs(target - motion.from) / (parameter.high - parameter.low));
    motion.length = moment.show.started ? moment.clock.frames(full_sweep * share) : Frames{};
    // An event on this same frame must see the new value.
    moment.show.situation.values[id.index] = value_at(motion, moment.now);
    moment.show.parameters_moved = true;
}

void move_parameters(const Moment& moment) {
    Performance& show = moment.show;
    const std::int64_t tick = moment.clock.cut().count;
    for (const ParameterId id : moment.score.parameters.ids()) {
        const ParameterMotion& motion = show.parameters[id.index];
        const double value = value_at(motion, moment.now);
        show.parameters_moved |= std::exchange(show.situation.values[id.index], value) != value;
        if (!moment.due(motion.start + motion.length)) moment.wake_at({((moment.now.index / tick) + 1) * tick});
    }
    const bool moved = std::exchange(show.parameters_moved, false) || !show.started;
    for (const ParameterId id : moment.score.parameters.ids()) {
        if (moved || show.parameters[id.index].followed_at != never) steady_for_layers(moment, id);
    }
    if (!moved) return;
    show.rules.trail.clear();
    follow_curves(moment);
}

void set_tag(const Moment& moment, std::string_view tag, bool present) {
    Bounded<std::string_view>& tags = moment.show.tags;
    if ((std::ranges::count(tags, tag) > 0) == present) return;
    if (present) {
        tags.push(tag);
    } else {
        tags.erase_if([&](std::string_view each) { return each == tag; });
    }
    refresh_tags(moment);
}

void refresh_tags(const Moment& moment) {
    Performance& show = moment.show;
    show.situation.tags.reset();
    for (const std::string_view tag : show.tags) satisfy_tags(moment.score, tag, show.situation.tags);
    show.layering.stale = true;
    show.rules.trail.clear();
}

}  // namespace attacca
