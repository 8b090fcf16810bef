#include "player/pass.hpp"

#include <algorithm>
#include <cmath>

namespace attacca {

Step Sequence::next_of_segment(SegmentId id, Random& random) const {
    const Segment& segment = score_.segments[id];
    if (segment.successors.empty()) return {segment.loops ? Pass::Kind::looped : Pass::Kind::none, id};
    const SegmentId next =
        segment.successors[draw_by_weight(random, segment.successors, [](std::size_t) { return true; })].segment;
    return {next == id ? Pass::Kind::looped : Pass::Kind::follows, next};
}

// A loop's own crossfade ends on its seam. A playlist's ends the pass early.
void Sequence::make_room_for_crossfade(Pass& pass) const {
    const Segment& segment = score_.segments[pass.segment];
    Cursor ahead = pass.cursor;
    const Step next = PlaylistWalk{score_, situation_, ahead}.next();
    const bool goes_round = pass.cursor.depth == 0 || next.kind == Pass::Kind::looped;
    pass.to = segment.length;
    pass.fade_out = goes_round ? segment.crossfade : 0;
    if (!next.segment || next.crossfade.amount == 0) return;
    const double room = std::min(pass.to - pass.from, score_.segments[next.segment].length) / 2;
    pass.fade_out = std::min(next.crossfade.seconds(tempo_at(pass, pass.to)), room);
    pass.to -= pass.fade_out;
}

void Sequence::take_step(Pass& pass, const Step& step) const {
    pass.kind = step.kind;
    if (!pass) return;
    pass.segment = step.segment;
    if (!step.segment) {
        pass.waiting = step.item == nullptr;
        double seconds = pass.waiting ? limits::longest_seconds : step.item->rest.seconds(pass.tempo);
        if (!pass.waiting && step.item->longest_rest)
            seconds = std::lerp(seconds, step.item->longest_rest->seconds(pass.tempo), pass.cursor.random.unit());
        pass.to = std::max(seconds, limits::shortest_pass);
        return;
    }
    const Segment& segment = score_.segments[step.segment];
    pass.from = step.kind == Pass::Kind::looped ? segment.loop_start : 0;
    pass.with_pickup = pass.from == 0;
    if (step.kind == Pass::Kind::looped && segment.crossfade > 0) {
        pass.with_pickup = false;
        pass.lead = segment.crossfade;
        pass.edge = Pass::Edge::blended;
    }
    make_room_for_crossfade(pass);
}

void Sequence::take_jump(Pass& pass, const Step& step) const {
    take_step(pass, {step.kind == Pass::Kind::none ? step.kind : Pass::Kind::follows, step.segment, step.item});
    pass.fade_in = step.crossfade.seconds(tempo_at(pass, 0));
    if (pass.segment) pass.fade_in = std::min(pass.fade_in, pass.to / 2);
}

Pass Sequence::opening(Random random, Tempo tempo, bool anywhere) const {
    Pass pass;
    pass.cursor.random = random;
    pass.tempo = tempo;
    if (music_.playlist) {
        take_step(pass, PlaylistWalk{score_, situation_, pass.cursor}.open(music_.playlist, anywhere));
    } else if (music_.segment) {
        take_step(pass, {Pass::Kind::entered, music_.segment});
    }
    return pass;
}

Pass Sequence::after(const Pass& pass) const {
    Pass next;
    if (!pass) return next;
    next.cursor = pass.cursor;
    next.start = pass.end(clock_);
    next.tempo = tempo_at(pass, pass.to - (limits::shortest_pass / 2));
    if (pass.segment && pass.to < score_.segments[pass.segment].length) {
        next.fade_in = pass.fade_out;
        next.fading = pass.segment;
    }
    take_step(next, music_.playlist ? PlaylistWalk{score_, situation_, next.cursor}.next()
                                    : next_of_segment(pass.segment, next.cursor.random));
    if (next.edge == Pass::Edge::blended) next.lead = pass.fade_out;
    return next;
}

Pass Sequence::skip_from(const Pass& pass) const {
    Pass next;
    next.cursor = pass.cursor;
    next.tempo = tempo_at(pass, pass.from);
    take_jump(next, music_.playlist ? PlaylistWalk{score_, situation_, next.cursor}.skip()
                                    : next_of_segment(pass.segment, next.cursor.random));
    return next;
}

Pass Sequence::replay(const Cursor& cursor, bool the_one_before) const {
    Pass pass;
    pass.cursor = cursor;
    pass.tempo = tempo_;
    const Cursor::Level& level = cursor.levels[cursor.depth - 1];
    const Playlist& playlist = score_.playlists[level.playlist];
    const Item& item = playlist.items[level.item];
    take_jump(pass, the_one_before ? PlaylistWalk{score_, situation_, pass.cursor}.back()
                                   : Step{Pass::Kind::follows, item.music.segment, &item, playlist.crossfade});
    return pass;
}

Pass Sequence::nearest(SegmentId segment, double position, Random random, Tempo tempo) const {
    const Pass first = opening(random, tempo);
    Pass pass = first;
    for (std::size_t searched = 0; segment && pass && searched < 4 * limits::playlist_items; ++searched) {
        if (pass.segment == segment) {
            enter_near(pass, std::clamp(position, 0.0, limits::longest_seconds));
            return pass;
        }
        pass = skip_from(pass);
    }
    pass = first;
    if (pass) enter_at(pass, 0);
    return pass;
}

void Sequence::enter_at(Pass& pass, double position) const {
    pass.kind = Pass::Kind::entered;
    pass.with_pickup = false;
    pass.voiced = false;
    pass.lead = pass.fade_in = 0;
    if (pass.edge == Pass::Edge::blended) pass.edge = Pass::Edge::ramp_before;
    if (!pass.segment) return;
    const Segment& segment = score_.segments[pass.segment];
    pass.fading = {};
    pass.from = 0;
    make_room_for_crossfade(pass);
    pass.from = position;
    if (pass.fade_out == 0 || position <= segment.length - pass.fade_out) return;
    // Inside a crossfade, the whole of it is fitted into what is left.
    pass.from = std::min(position, segment.length - segment.sample);
    pass.fade_out = segment.length - pass.from;
    if (pass.to < segment.length) pass.to = pass.from;
}

void Sequence::enter_near(Pass& pass, double position) const {
    const Segment& segment = score_.segments[pass.segment];
    if (position >= segment.length - (segment.sample / 2)) {
        const bool loops = after(pass).kind == Pass::Kind::looped;
        const double into_loop = std::fmod(position - segment.loop_start, segment.length - segment.loop_start);
        position = loops ? wrapped(segment, segment.loop_start + into_loop) : segment.length;
    }
    enter_at(pass, position < 1e-9 ? 0 : position);
}

Tempo Sequence::tempo_at(const Pass& pass, double position) const {
    if (!pass.segment) return pass.tempo;
    const Segment& segment = score_.segments[pass.segment];
    return segment.grid.tempo_at(position, {tempo_.beat, tempo_.bar, segment.sample});
}

bool Sequence::has(const Pass& pass) const {
    if (!pass) return !pass.voiced && !pass.segment;
    if (!pass.cursor.is_in(score_, pass.bridge ? PlaylistId{} : music_.playlist)) return false;
    const auto [least, most] =
        std::minmax({pass.from, pass.to - pass.from, pass.to, pass.lead, pass.fade_in, pass.fade_out});
    if (least < 0 || most > limits::longest_seconds) return false;
    if (!pass.segment) return music_.playlist && !pass.bridge;
    return (music_ || pass.bridge) && !pass.waiting && pass.to <= score_.segments[pass.segment].length;
}

double wrapped(const Segment& segment, double position) {
    const double inside = position - (std::floor(position / segment.length) * segment.length);
    return inside > segment.length - (segment.sample / 2) || inside < 1e-9 ? 0 : inside;
}

double lead_in(const Score& score, const Pass& pass) {
    return pass.segment && pass.with_pickup ? score.segments[pass.segment].pickup : pass.lead;
}

}  // namespace attacca
