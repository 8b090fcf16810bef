#include "conductor/pulse.hpp"

#include "conductor/sync_point.hpp"

namespace attacca {
namespace {

void take_up(const Moment& moment, const Pass& pass, const Segment& segment) {
    const bool from_its_start = pass.start.frame() >= moment.now;
    const bool looped = pass.kind == Pass::Kind::looped && from_its_start;
    moment.emit(looped ? Event::Kind::loop : Event::Kind::segment, pass.segment.index);
    // A file's own loop start may lie a frame or two after the beat that it means.
    double from = pass.position_at(Instant{moment.now}.plus(-0.5), moment.clock);
    if (from_its_start) from = pass.from - (looped ? segment.slack() : 0.5 / moment.clock.rate);
    const auto marker = std::ranges::lower_bound(segment.markers, from, {}, &Marker::seconds);
    moment.show.pulse = {pass.serial, segment.grid ? segment.grid.beat_from(std::max(from, 0.0)) : Count{},
                         static_cast<std::uint32_t>(marker - segment.markers.begin())};
}

}  // namespace

void report_pulse(const Moment& moment) {
    Pulse& pulse = moment.show.pulse;
    if (!music_is_playing(moment)) {
        pulse.serial = 0;
        return;
    }
    const Pass& pass = moment.deck(moment.show.current).pass;
    const Segment& segment = moment.score.segments[pass.segment];
    if (pulse.serial != pass.serial) take_up(moment, pass, segment);

    const auto reached = [&](double position) {
        return position < pass.to - segment.slack() && moment.due(pass.time_of(position, moment.clock).frame());
    };
    for (; segment.grid && reached(segment.grid.seconds_of(pulse.beat));
         pulse.beat = segment.grid.next_beat(pulse.beat)) {
        Event event{Event::Kind::bar, moment.now, pass.segment.index, pulse.beat.bar + 1, pulse.beat.beat + 1};
        if (pulse.beat.beat == 0) moment.events.push(event);
        event.kind = Event::Kind::beat;
        moment.events.push(event);
    }
    for (; pulse.marker < segment.markers.size() && reached(segment.markers[pulse.marker].seconds); ++pulse.marker) {
        moment.emit(Event::Kind::marker, segment.markers[pulse.marker].name.index);
    }
}

}  // namespace attacca
