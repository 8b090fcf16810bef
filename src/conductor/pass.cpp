#include "conductor/pass.hpp"

#include <algorithm>
#include <cmath>

namespace attacca {
namespace {

// What comes next, before it is given a time.
struct Step {
    Pass::Kind kind = Pass::Kind::none;
    SegmentId segment{};
    Duration rest{};
    Duration crossfade{};
};

// The index of one of the allowed choices, by weight.
template <class Choices, class Allowed>
std::size_t draw(Dice& dice, const Choices& choices, Allowed allowed) {
    double total = 0;
    for (std::size_t index = 0; index < choices.size(); ++index) total += allowed(index) ? choices[index].weight : 0;
    double left = dice.unit() * total;
    std::size_t chosen = 0;
    for (std::size_t index = 0; index < choices.size() && left >= 0; ++index) {
        if (!allowed(index)) continue;
        chosen = index;
        left -= choices[index].weight;
    }
    return chosen;
}

std::size_t draw_item(const Playlist& playlist, Cursor& cursor, Cursor::Level& level) {
    auto& picks = cursor.last_picks;
    const auto id = static_cast<std::uint16_t>(level.playlist.index);
    auto last = std::ranges::find(picks, id, &Cursor::LastPick::playlist);
    const bool known = last != picks.end();
    const std::size_t item = draw(cursor.dice, playlist.items, [&](std::size_t index) {
        return ((level.drawn[index / 64] >> (index % 64)) & 1U) == 0 && !(known && last->item == index);
    });
    level.drawn[item / 64] |= std::uint64_t{1} << (item % 64);
    // The most recent goes to the front, and the stalest falls off the back.
    if (!known) --last;
    std::rotate(picks.begin(), last, last + 1);
    picks.front() = {id, static_cast<std::uint16_t>(item)};
    return item;
}

void pick(const Score& score, Cursor& cursor, Cursor::Level& level) {
    const Playlist& playlist = score.playlists[level.playlist];
    level.item = playlist.order == Order::sequence ? level.picks
                                                   : static_cast<std::uint32_t>(draw_item(playlist, cursor, level));
    ++level.picks;
    const int repeat = playlist.items[level.item].repeat;
    level.repeats_left = repeat == Item::forever ? repeat : repeat - 1;
}

void open(const Score& score, Cursor& cursor, PlaylistId playlist) {
    Cursor::Level& level = cursor.levels[cursor.depth++] = {playlist};
    pick(score, cursor, level);
}

// Goes down from the item that the cursor is on to a segment or a rest.
Step descend(const Score& score, Cursor& cursor, Pass::Kind kind) {
    Duration crossfade = score.playlists[cursor.levels[cursor.depth - 1].playlist].crossfade;
    while (true) {
        const Cursor::Level& level = cursor.levels[cursor.depth - 1];
        const Item& item = score.playlists[level.playlist].items[level.item];
        if (!item.music.playlist) {
            if (kind == Pass::Kind::looped) crossfade = {};
            return {kind, item.music.segment, item.rest, crossfade};
        }
        open(score, cursor, item.music.playlist);
        if (kind != Pass::Kind::looped) continue;
        // A playlist that repeats goes round as it would by itself.
        if (const Duration own = score.playlists[item.music.playlist].crossfade; own.amount > 0) crossfade = own;
        kind = Pass::Kind::follows;
    }
}

Step next_in_playlist(const Score& score, Cursor& cursor) {
    for (; cursor.depth > 0; --cursor.depth) {
        Cursor::Level& level = cursor.levels[cursor.depth - 1];
        if (level.repeats_left != 0) {
            level.repeats_left -= level.repeats_left > 0 ? 1 : 0;
            return descend(score, cursor, Pass::Kind::looped);
        }
        const Playlist& playlist = score.playlists[level.playlist];
        if (level.picks == (playlist.order == Order::random ? 1 : playlist.items.size())) {
            if (cursor.depth > 1 || !playlist.loops) continue;
            level = {level.playlist};
        }
        pick(score, cursor, level);
        return descend(score, cursor, Pass::Kind::follows);
    }
    return {};
}

Step next_of_segment(const Score& score, SegmentId id, Dice& dice) {
    const Segment& segment = score.segments[id];
    if (segment.successors.empty()) return {segment.loops ? Pass::Kind::looped : Pass::Kind::none, id};
    const SegmentId next = segment.successors[draw(dice, segment.successors, [](std::size_t) { return true; })].segment;
    return {next == id ? Pass::Kind::looped : Pass::Kind::follows, next};
}

// A loop's own crossfade ends on its seam. A playlist's ends the pass early.
void make_room_for_crossfade(const Score& score, Pass& pass) {
    const Segment& segment = score.segments[pass.segment];
    Cursor ahead = pass.cursor;
    const Step next = next_in_playlist(score, ahead);
    const bool goes_round = pass.cursor.depth == 0 || next.kind == Pass::Kind::looped;
    pass.to = segment.length;
    pass.fade_out = goes_round ? segment.crossfade : 0;
    if (!next.segment || next.crossfade.amount == 0) return;
    const double room = std::min(pass.to - pass.from, score.segments[next.segment].length) / 2;
    pass.fade_out = std::min(next.crossfade.seconds(pace_at(score, pass, pass.to)), room);
    pass.to -= pass.fade_out;
}

void take_step(const Score& score, Pass& pass, const Step& step) {
    pass.kind = step.kind;
    if (!pass) return;
    pass.segment = step.segment;
    if (!step.segment) {
        pass.to = std::max(step.rest.seconds(pass.pace), limits::shortest_pass);
        return;
    }
    const Segment& segment = score.segments[step.segment];
    pass.from = step.kind == Pass::Kind::looped ? segment.loop_start : 0;
    pass.with_pickup = pass.from == 0;
    if (step.kind == Pass::Kind::looped && segment.crossfade > 0) {
        pass.with_pickup = false;
        pass.lead = segment.crossfade;
        pass.edge = Pass::Edge::blended;
    }
    make_room_for_crossfade(score, pass);
}

}  // namespace

Pass opening_pass(const Score& score, Music music, Dice dice, Pace pace) {
    Pass pass;
    pass.cursor.dice = dice;
    pass.pace = pace;
    if (music.playlist) {
        open(score, pass.cursor, music.playlist);
        take_step(score, pass, descend(score, pass.cursor, Pass::Kind::entered));
    } else if (music.segment) {
        take_step(score, pass, {Pass::Kind::entered, music.segment});
    }
    return pass;
}

Pass pass_after(const Score& score, Music music, const Pass& pass, Clock clock) {
    Pass next;
    if (!pass) return next;
    next.cursor = pass.cursor;
    next.start = pass.end(clock);
    next.pace = pace_at(score, pass, pass.to - (limits::shortest_pass / 2));
    if (pass.segment && pass.to < score.segments[pass.segment].length) {
        next.fade_in = pass.fade_out;
        next.fading = pass.segment;
    }
    take_step(
        score, next,
        music.playlist ? next_in_playlist(score, next.cursor) : next_of_segment(score, pass.segment, next.cursor.dice));
    if (next.edge == Pass::Edge::blended) next.lead = pass.fade_out;
    return next;
}

Pass pass_reaching(const Score& score, Music music, Pass pass, SegmentId segment, Clock clock) {
    for (std::size_t searched = 0; segment && pass && searched < 4 * limits::playlist_items; ++searched) {
        if (pass.segment == segment) return pass;
        pass = pass_after(score, music, pass, clock);
    }
    return {};
}

void enter_at(const Score& score, Pass& pass, double position) {
    pass.kind = Pass::Kind::entered;
    pass.with_pickup = false;
    pass.voiced = false;
    pass.lead = pass.fade_in = 0;
    if (pass.edge == Pass::Edge::blended) pass.edge = Pass::Edge::ramp_before;
    if (!pass.segment) return;
    const Segment& segment = score.segments[pass.segment];
    pass.fading = {};
    pass.from = 0;
    make_room_for_crossfade(score, pass);
    pass.from = position;
    if (pass.fade_out == 0 || position <= segment.length - pass.fade_out) return;
    // Inside a crossfade, the whole of it is fitted into what is left.
    pass.from = std::min(position, segment.length - segment.sample);
    pass.fade_out = segment.length - pass.from;
    if (pass.to < segment.length) pass.to = pass.from;
}

void enter_near(const Score& score, Music music, Pass& pass, double position) {
    const Segment& segment = score.segments[pass.segment];
    if (position >= segment.length - (segment.sample / 2)) {
        const bool loops = pass_after(score, music, pass, {}).kind == Pass::Kind::looped;
        const double into_loop = std::fmod(position - segment.loop_start, segment.length - segment.loop_start);
        position = loops ? wrapped(segment, segment.loop_start + into_loop) : segment.length;
    }
    enter_at(score, pass, position < 1e-9 ? 0 : position);
}

double wrapped(const Segment& segment, double position) {
    const double inside = position - (std::floor(position / segment.length) * segment.length);
    return inside > segment.length - (segment.sample / 2) || inside < 1e-9 ? 0 : inside;
}

Pace pace_at(const Score& score, const Pass& pass, double position) {
    if (!pass.segment) return pass.pace;
    const Segment& segment = score.segments[pass.segment];
    return segment.grid.pace_at(position, {score.pace.beat, score.pace.bar, segment.sample});
}

double lead_in(const Score& score, const Pass& pass) {
    return pass.segment && pass.with_pickup ? score.segments[pass.segment].pickup : pass.lead;
}

bool starts_at_first_frame(const Score& score, const Pass& pass) {
    if (!pass || !pass.segment) return false;
    const Segment& segment = score.segments[pass.segment];
    return pass.from + segment.pickup - lead_in(score, pass) < segment.sample / 2;
}

}  // namespace attacca
