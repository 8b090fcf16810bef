#include "player/beat_reporter.hpp"

#include <algorithm>
#include <cmath>

namespace attacca {

void BeatReporter::take_up(const Tick& tick, const Playhead& playhead) {
    const Pass& pass = playhead.pass();
    const Segment& segment = playhead.score().segments[pass.segment];
    const bool from_its_start = pass.start.frame() >= tick.now;
    const bool looped = pass.kind == Pass::Kind::looped && from_its_start;
    tick.emit(looped ? EventType::loop : EventType::segment, &playhead.score(), pass.segment, pass.start);
    // A file's own loop start may lie a frame or two after the beat that it means.
    double from = pass.position_at(Instant{tick.now}.plus(-0.5), tick.clock);
    if (from_its_start) from = pass.from - (looped ? segment.slack() : 0.5 / tick.clock.rate);
    serial_ = pass.serial;
    beat_ = segment.grid ? segment.grid.beat_from(std::max(from, 0.0)) : Count{};
    markers_from_ = from;
}

void BeatReporter::report(const Tick& tick, const Timeline& timeline) {
    if (!timeline.playing()) {
        serial_ = 0;
        return;
    }
    const Score& score = timeline.playhead->score();
    const Pass& pass = timeline.playhead->pass();
    const Segment& segment = score.segments[pass.segment];
    if (serial_ != pass.serial) take_up(tick, *timeline.playhead);
    const auto reached = [&](double position) {
        return position < pass.to - segment.slack() && tick.due(pass.time_of(position, tick.clock).frame());
    };
    for (; segment.grid && reached(segment.grid.seconds_of(beat_)); beat_ = segment.grid.next_beat(beat_)) {
        const Instant at = pass.time_of(segment.grid.seconds_of(beat_), tick.clock);
        if (beat_.beat == 0) tick.emit({EventType::bar, at, &score, pass.segment.index, beat_.bar + 1, 1});
        tick.emit({EventType::beat, at, &score, pass.segment.index, beat_.bar + 1, beat_.beat + 1});
    }
    auto marker = std::ranges::lower_bound(segment.markers, markers_from_, {}, &Marker::seconds);
    for (; marker != segment.markers.end() && reached(marker->seconds); ++marker) {
        tick.emit(EventType::marker, &score, marker->name, pass.time_of(marker->seconds, tick.clock));
        markers_from_ = std::nextafter(marker->seconds, limits::longest_seconds + 1);
    }
}

void BeatReporter::settle_in(const Timeline& timeline) {
    if (!timeline.playing()) return;
    const Pass& pass = timeline.playhead->pass();
    const Frame past = timeline.now - timeline.clock.cut();
    markers_from_ = std::max(markers_from_, pass.position_at({past}, timeline.clock));
}

bool BeatReporter::is_sound(const Timeline& timeline) const {
    if (beat_.bar < -1 || beat_.bar > 10000000 || beat_.beat < 0 || beat_.beat > limits::notes_in_bar) return false;
    if (!timeline.playing() || timeline.playhead->is_outdated() || serial_ != timeline.playhead->pass().serial)
        return true;
    const Pass& pass = timeline.playhead->pass();
    const Grid& grid = timeline.playhead->score().segments[pass.segment].grid;
    return !grid || grid.seconds_of(beat_) >= std::min(pass.position_at({timeline.now}, timeline.clock), pass.to) - 1;
}

}  // namespace attacca
