#include "player/timeline.hpp"

#include <algorithm>
#include <cmath>

namespace attacca {
namespace {

constexpr int most_passes_ahead = 256;

int rounded_up(int value, int step) { return (value + step - 1) / step * step; }

// For a grid whose points lie between beats, or between bar lines.
double fine_point_from(const Grid& grid, Sync sync, double position) {
    const Count count = grid.count_at(position);
    const double bar_start = grid.seconds_of(Count{count.bar});
    const bool in_bars = sync.kind == Sync::Kind::bars;
    const double reached = in_bars ? count.bar + ((position - bar_start) / grid.section_of(count.bar).bar_seconds())
                                   : grid.beats_before(count) + count.fraction;
    constexpr double hair = 1e-9;
    const double wanted = std::ceil((reached / sync.every) - hair) * sync.every;
    const double whole = std::floor(wanted + hair);
    if (in_bars) return grid.seconds_of(Position{std::max(wanted, whole), {}}, 0);
    Count point = grid.beat_number(static_cast<int>(whole));
    point.fraction = std::max(wanted - whole, 0.0);
    return grid.seconds_of(point);
}

// Looks through the passes of the current music.
class PointSearch {
public:
    PointSearch(const Timeline& timeline, Sync sync, Instant earliest)
        : timeline_(timeline),
          clock_(timeline.clock),
          score_(timeline.playhead->score()),
          sequence_(timeline.playhead->sequence(timeline.situation, clock_)),
          sync_(sync),
          earliest_(earliest) {
        if (!sync.marker || timeline.situation.score == &score_) return;
        sync_.marker = score_.markers.find(timeline.situation.score->markers.name(sync.marker));
        if (!sync_.marker) sync_ = {Sync::Kind::end};
    }

    [[nodiscard]] SyncPoint run() const {
        Pass pass = timeline_.playhead->pass();
        Pass next = timeline_.playhead->next();
        if (const Pass old = piece_still_heard(pass); old && sync_.kind != Sync::Kind::now) {
            next = pass;
            pass = old;
        }
        for (int ahead = 0; pass && ahead < most_passes_ahead; ++ahead) {
            if (const auto point = within(pass)) return *point;
            if (const auto point = at_end(pass, next)) return *point;
            pass = next;
            next = sequence_.after(pass);
        }
        return {.at = earliest_, .ends_pass = !pass, .tempo = timeline_.tempo()};
    }

private:
    [[nodiscard]] const Segment* segment_of(const Pass& pass) const {
        return pass.segment ? &score_.segments[pass.segment] : nullptr;
    }

    [[nodiscard]] SyncPoint point(const Pass& pass, Instant at, double position, bool ends_pass = false) const {
        return {at, segment_of(pass), position, ends_pass, sequence_.tempo_at(pass, position)};
    }

    [[nodiscard]] std::optional<SyncPoint> within(const Pass& pass) const {
        const Segment* segment = segment_of(pass);
        if (segment == nullptr || sync_.kind == Sync::Kind::now || (sync_.on_grid() && !segment->grid)) {
            if (earliest_.frame() >= pass.end(clock_).frame()) return std::nullopt;
            return point(pass, earliest_, pass.position_at(earliest_, clock_));
        }
        // Whatever rounds to the earliest frame is in time.
        const double from = std::max(pass.position_at(earliest_.plus(-0.5), clock_), pass.from - (segment->sample / 2));
        const std::optional<double> position = sync_point_from(*segment, sync_, from);
        if (!position || *position >= segment->length - segment->slack()) return std::nullopt;
        return point(pass, pass.time_of(*position, clock_), *position);
    }

    [[nodiscard]] std::optional<SyncPoint> at_end(const Pass& pass, const Pass& next) const {
        const double length = pass.segment ? score_.segments[pass.segment].length : pass.to;
        const Instant end = pass.time_of(std::max(length, pass.to), clock_);
        if (end.frame() < earliest_.frame()) return std::nullopt;
        // A playlist's next piece starts under this one, which ends where it is heard to end.
        if (pass.to < length)
            return sync_.kind != Sync::Kind::now ? std::optional{point(pass, end, length)} : std::nullopt;
        return next ? point(next, end, next.from, pass.fade_out == 0) : point(pass, end, pass.to, true);
    }

    // In the first half of a playlist's crossfade it is still the old piece that the ear counts by.
    [[nodiscard]] Pass piece_still_heard(const Pass& pass) const {
        Pass old;
        if (!pass.fading || clock_.seconds_between(pass.start, {timeline_.now}) >= pass.fade_in / 2) return old;
        old.kind = Pass::Kind::follows;
        old.segment = pass.fading;
        old.start = pass.start;
        old.from = old.to = score_.segments[old.segment].length - pass.fade_in;
        old.fade_out = pass.fade_in;
        return old;
    }

    const Timeline& timeline_;
    Clock clock_;
    const Score& score_;
    Sequence sequence_;
    Sync sync_;
    Instant earliest_;
};

}  // namespace

std::optional<double> sync_point_from(const Segment& segment, Sync sync, double position) {
    if (sync.kind == Sync::Kind::end) return std::nullopt;
    if (sync.kind == Sync::Kind::marker) {
        for (const Marker& marker : segment.markers) {
            if (marker.seconds >= position && (!sync.marker || marker.name == sync.marker)) return marker.seconds;
        }
        return std::nullopt;
    }
    const Grid& grid = segment.grid;
    const auto every = static_cast<int>(sync.every);
    if (every != sync.every) return fine_point_from(grid, sync, std::max(position, 0.0));
    const Count beat = grid.beat_from(std::max(position, 0.0));
    if (sync.kind == Sync::Kind::bars)
        return grid.seconds_of(Count{rounded_up(beat.bar + (beat.beat > 0 ? 1 : 0), every)});
    return grid.seconds_of(grid.beat_number(rounded_up(grid.beats_before(beat), every)));
}

bool Timeline::is_led(Sync sync) const {
    return sync.on_grid() && leader != nullptr && leader->playing() &&
           leader->playhead->score().segments[leader->playhead->pass().segment].grid;
}

Tempo Timeline::tempo() const {
    if (playhead == nullptr || playhead->finished()) return situation.score->tempo;
    return playhead->sequence(situation, clock).tempo_at(playhead->pass(), playhead->pass().position_at({now}, clock));
}

SyncPoint Timeline::next_point(Sync sync, double room) const {
    if (is_led(sync)) {
        const SyncPoint theirs = leader->next_point(sync, room * leader_speed);
        const double wait = clock.seconds_between({leader->now}, theirs.at) / leader_speed;
        SyncPoint own = next_point({}, wait);
        own.tempo = {theirs.tempo.beat / leader_speed, theirs.tempo.bar / leader_speed, own.tempo.sample};
        return own;
    }
    const Instant earliest = clock.after({now}, room);
    if (!playing()) return {.at = earliest, .ends_pass = true, .tempo = tempo()};
    return PointSearch{*this, sync, earliest}.run();
}

double Timeline::music_left(const Playhead& of, Instant from, double seconds) const {
    Pass pass = of.pass();
    Pass next = of.next();
    for (int ahead = 0; ahead < most_passes_ahead; ++ahead) {
        const double left = clock.seconds_between(from, pass.end(clock));
        if (left >= seconds) break;
        // A rest that is over by `from` is no end.
        if (!next || (!next.segment && next.end(clock).frame() > from.frame())) return std::max(left, 0.0);
        pass = next;
        next = of.sequence(situation, clock).after(pass);
    }
    return seconds;
}

MusicPosition Timeline::position() const {
    MusicPosition place;
    if (playhead == nullptr || playhead->finished()) return place;
    const Pass& pass = playhead->pass().end(clock).frame() <= now ? playhead->next() : playhead->pass();
    if (!pass || !pass.segment) return place;
    place.score = &playhead->score();
    place.segment = pass.segment;
    place.seconds = pass.position_at({now}, clock);
    const Grid& grid = place.score->segments[pass.segment].grid;
    if (!grid) return place;
    place.counted = true;
    // The frame that a beat sounds on can be half a frame before the beat's exact time.
    place.count = grid.count_at(place.seconds + (0.49999 / clock.rate));
    const Count exact = grid.count_at(place.seconds);
    place.count.fraction = exact.bar == place.count.bar && exact.beat == place.count.beat ? exact.fraction : 0;
    const Section& section = grid.section_of(place.count.bar);
    place.beats_in_bar = static_cast<int>(section.meter.groups.size());
    place.tempo = section.tempo;
    return place;
}

}  // namespace attacca
