#include "conductor/sync_point.hpp"

#include <optional>

namespace attacca {
namespace {

constexpr int most_passes_ahead = 256;

int rounded_up(int value, int step) { return (value + step - 1) / step * step; }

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
    const Count beat = grid.beat_from(std::max(position, 0.0));
    if (sync.kind == Sync::Kind::bars) {
        return grid.seconds_of(Count{rounded_up(beat.bar + (beat.beat > 0 ? 1 : 0), sync.every)});
    }
    return grid.seconds_of(grid.beat_number(rounded_up(grid.beats_before(beat), sync.every)));
}

namespace {

// A point before the end of the pass, if it has one.
std::optional<SyncPoint> point_within(const Moment& moment, const Pass& pass, Sync sync, Instant earliest) {
    const Clock clock = moment.clock;
    const auto point = [&](Instant at, double position) {
        return SyncPoint{at, pass.segment, position, false, pace_at(moment.score, pass, position)};
    };
    const Segment* segment = pass.segment ? &moment.score.segments[pass.segment] : nullptr;
    if (segment == nullptr || sync.kind == Sync::Kind::now || (sync.on_grid() && !segment->grid)) {
        if (earliest.frame() >= pass.end(clock).frame()) return std::nullopt;
        return point(earliest, pass.position_at(earliest, clock));
    }
    // Whatever rounds to the earliest frame is in time.
    const double from = std::max(pass.position_at(earliest.plus(-0.5), clock), pass.from - (segment->sample / 2));
    const std::optional<double> position = sync_point_from(*segment, sync, from);
    if (!position || *position >= segment->length - segment->slack()) return std::nullopt;
    return point(pass.time_of(*position, clock), *position);
}

// In the first half of a playlist's crossfade it is still the old piece that the ear counts by.
Pass piece_still_heard(const Moment& moment, const Pass& pass) {
    Pass old;
    if (!pass.fading || moment.clock.seconds_between(pass.start, {moment.now}) >= pass.fade_in / 2) return old;
    old.kind = Pass::Kind::follows;
    old.segment = pass.fading;
    old.start = pass.start;
    old.from = old.to = moment.score.segments[old.segment].length - pass.fade_in;
    old.fade_out = pass.fade_in;
    return old;
}

}  // namespace

bool music_is_playing(const Moment& moment) {
    const Deck* deck = moment.show.current_deck();
    return deck != nullptr && !deck->finished && deck->pass.segment;
}

double music_left(const Moment& moment, DeckId id, Instant from, double seconds) {
    const Deck& deck = moment.deck(id);
    Pass pass = deck.pass;
    Pass next = deck.next;
    for (int ahead = 0; ahead < most_passes_ahead; ++ahead) {
        const double left = moment.clock.seconds_between(from, pass.end(moment.clock));
        if (left >= seconds) break;
        // A rest that is over by `from` is no end.
        if (!next || (!next.segment && next.end(moment.clock).frame() > from.frame())) return std::max(left, 0.0);
        pass = next;
        next = pass_after(moment.score, deck.music, pass, moment.clock);
    }
    return seconds;
}

SyncPoint next_sync_point(const Moment& moment, Sync sync, double room) {
    const Clock clock = moment.clock;
    const Instant earliest = clock.after({moment.now}, room);
    const SyncPoint after_the_music{.at = earliest, .ends_pass = true, .pace = moment.pace()};
    if (!music_is_playing(moment)) return after_the_music;

    const Deck& deck = moment.deck(moment.show.current);
    Pass pass = deck.pass;
    Pass next = deck.next;
    if (const Pass old = piece_still_heard(moment, pass); old && sync.kind != Sync::Kind::now) {
        next = pass;
        pass = old;
    }
    for (int ahead = 0; pass && ahead < most_passes_ahead; ++ahead) {
        if (const auto point = point_within(moment, pass, sync, earliest)) return *point;
        const double length = pass.segment ? moment.score.segments[pass.segment].length : pass.to;
        if (pass.to < length) {
            // A playlist's next piece starts under this one, which ends where it is heard to end.
            const Instant end = pass.time_of(length, clock);
            if (sync.kind != Sync::Kind::now && end.frame() >= earliest.frame())
                return {end, pass.segment, length, false, pace_at(moment.score, pass, length)};
        } else if (const Instant end = pass.end(clock); end.frame() >= earliest.frame()) {
            const Pace pace = pace_at(moment.score, next ? next : pass, next ? next.from : pass.to);
            return next ? SyncPoint{end, next.segment, next.from, pass.fade_out == 0, pace}
                        : SyncPoint{end, pass.segment, pass.to, true, pace};
        }
        pass = next;
        next = pass_after(moment.score, deck.music, pass, clock);
    }
    return pass ? SyncPoint{.at = earliest, .pace = moment.pace()} : after_the_music;
}

}  // namespace attacca
