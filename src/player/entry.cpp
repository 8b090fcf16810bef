#include "player/entry.hpp"

#include <algorithm>
#include <cmath>

namespace attacca {
namespace {

double same_place(const Segment& from, double position, const Segment& to) {
    if (!from.grid || !to.grid || from.grid == to.grid) return wrapped(to, position);
    Count count = from.grid.count_at(position);
    const Count end = to.grid.count_at(to.length);
    if (end.bar > 0 && end.beat == 0 && end.fraction == 0) count.bar = ((count.bar % end.bar) + end.bar) % end.bar;
    return wrapped(to, to.grid.seconds_of(count));
}

}  // namespace

Entry::Entry(const Tick& tick, const Parts& parts, const Route& route, const Request& request)
    : tick_(tick),
      parts_(parts),
      timeline_(parts.timeline(tick)),
      route_(route),
      state_(request.to),
      score_(state_ ? *state_.score : parts.score()),
      sequence_(score_, state_.music(), parts.situation, tick.clock),
      way_(route.enter == Enter::automatic ? default_way(request.returns) : route.enter),
      bridge_(draw_bridge()),
      destination_(sequence_.opening(parts.random.fork(), timeline_.tempo(), way_ == Enter::random)) {
    if (!find_place()) way_ = Enter::start;
    if (route.at.kind == Sync::Kind::now && timeline_.playing()) {
        bridge_.with_pickup = false;
        destination_.with_pickup &= bridge_ && lead_in(score_, destination_) <= bridge_.to;
    }
}

Enter Entry::default_way(bool returns) const {
    const Playhead* playing = timeline_.playhead;
    const SegmentId segment = state_.music().segment;
    const bool in_step = !route_.has_bridge && segment && timeline_.playing() && playing->music().segment &&
                         !playing->pass().bridge &&
                         playing->score().segments[playing->pass().segment].in_step_with(score_.segments[segment]);
    if (in_step) return Enter::same;
    return returns ? Enter::resume : Enter::start;
}

double Entry::lead() const {
    const SegmentId segment = (bridge_ ? bridge_ : destination_).segment;
    return pickup() + (segment ? score_.segments[segment].earliest_stem : 0);
}

Pass Entry::draw_bridge() const {
    if (!route_.has_bridge) return {};
    const Transition& transition = route_.transition;
    std::uint32_t drawn = 0;
    if (const DrawId draw = transition.via_draw)
        drawn = parts_.last_draws[draw] = parts_.random.one_of(transition.via.size(), parts_.last_draws[draw]);
    Pass bridge =
        Sequence{score_, {transition.via[drawn], {}}, parts_.situation, tick_.clock}.opening({}, timeline_.tempo());
    bridge.bridge = true;
    // It does not go round, whatever its segment would do.
    bridge.fade_out = 0;
    return bridge;
}

// False if the music has no such place, and so starts from the top.
bool Entry::find_place() {
    if (way_ == Enter::resume) return resume();
    if (!destination_.segment) return false;
    const Segment& segment = score_.segments[destination_.segment];
    const Transition& transition = route_.transition;
    const Marker* marker = score_.loose ? nullptr : segment.marker(transition.marker);
    if (way_ == Enter::marker && marker != nullptr) {
        sequence_.enter_at(destination_, marker->seconds);
    } else if (way_ == Enter::position && (segment.grid || !transition.position.musical())) {
        sequence_.enter_near(destination_, segment.grid.seconds_of(transition.position, segment.sample));
    } else if (way_ == Enter::random) {
        enter_anywhere();
    } else if (way_ == Enter::same && timeline_.playing()) {
        destination_.with_pickup = false;
    } else {
        return false;
    }
    return true;
}

bool Entry::resume() {
    const Pass left = parts_.bookmarks.of(state_, parts_.situation, tick_.clock);
    if (!left) return false;
    destination_ = left;
    if (!destination_.segment || !route_.at.on_grid()) return true;
    const Segment& segment = score_.segments[destination_.segment];
    if (!segment.grid) return true;
    // It left on a whole frame, which can be a little before the bar line that it aimed at.
    const int bar = segment.grid.count_at(destination_.from + (1.0 / tick_.clock.rate)).bar;
    sequence_.enter_at(destination_, wrapped(segment, segment.grid.seconds_of(Count{bar})));
    return true;
}

void Entry::enter_anywhere() {
    const Segment& segment = score_.segments[destination_.segment];
    const double last = destination_.to - (2 * segment.slack());
    const double share = parts_.random.unit();
    if (!segment.grid) return sequence_.enter_at(destination_, std::max(share * last, 0.0));
    const int bars = segment.grid.count_at(std::max(last, 0.0)).bar + 1;
    sequence_.enter_at(destination_, segment.grid.seconds_of(Count{static_cast<int>(share * bars)}));
}

void Entry::aim_at(const SyncPoint& point) {
    if (way_ != Enter::same || point.segment == nullptr) return;
    sequence_.enter_at(destination_, same_place(*point.segment, point.position, score_.segments[destination_.segment]));
}

bool Entry::reaches_into_last_pass(const Pass& pass, double seconds) const {
    const Segment& segment = score_.segments[pass.segment];
    return way_ == Enter::same && state_.music().segment && segment.plain_loop() && segment.loop_start == 0 &&
           pass.from < seconds && seconds <= segment.length;
}

double Entry::audio_before(double seconds) const {
    const Pass& pass = bridge_ ? bridge_ : destination_;
    if (!pass.segment || pass.with_pickup) return std::min(seconds, lead_in(score_, pass));
    if (reaches_into_last_pass(pass, seconds)) return seconds;
    return std::min(seconds, pass.from + score_.segments[pass.segment].pickup);
}

// Has the pass sound for `seconds` before its start.
void Entry::make_room_before(Pass& pass, double seconds) const {
    if (!pass.segment || pass.with_pickup) return;
    if (reaches_into_last_pass(pass, seconds)) {
        pass.start = tick_.clock.after(pass.start, -seconds);
        pass.from += score_.segments[pass.segment].length - seconds;
    } else {
        pass.lead = audio_before(seconds);
    }
}

Fade Entry::load(PlayheadId id, const SyncPoint& point, FadeSpan span) {
    const Clock clock = tick_.clock;
    Pass& opening = bridge_ ? bridge_ : destination_;
    opening.start = point.at;
    const bool ends_on_point = route_.transition.fade_ends_on_sync && timeline_.playing();
    Fade fade = span.at(tick_, point.at.frame(), route_.transition.curve);
    if (span.before > 0 && !tick_.is_cut(fade)) make_room_before(opening, span.before);
    if (tick_.is_cut(fade)) {
        opening.lead = 0;
        opening.edge = fade.start < point.at.frame() ? Pass::Edge::ramp_before : Pass::Edge::ramp_after;
        parts_.plan.edit_fader(id) = Fader::steady(1);
    } else {
        // A fade that waited for the sync point would swallow the pickup.
        if (!ends_on_point) fade.start = clock.after(point.at, -pickup()).frame();
        opening.edge = Pass::Edge::covered;
        parts_.plan.edit_fader(id) = Fader::moving(0, 1, fade);
    }
    if (bridge_) {
        destination_.start = bridge_.end(clock);
        destination_.edge = Pass::Edge::ramp_before;
    }
    const Playhead::Loading what{score_, state_.id, score_.loose ? Score::music_bus : parts_.bus, parts_.random.fork(),
                                 std::min(fade.start, clock.after(point.at, -pickup()).frame())};
    parts_.sequencer[id].load(tick_, parts_.plan, parts_.situation, what, opening, destination_);
    return fade;
}

}  // namespace attacca
