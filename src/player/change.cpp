#include "player/change.hpp"

#include <algorithm>
#include "player/entry.hpp"
#include "player/levels.hpp"

namespace attacca {
namespace {

constexpr Duration default_fade{2};
const Transition no_transition{};

Route route_for(const Situation& situation, StateRef from, const Request& request) {
    const Score& score = *situation.score;
    if (request.blend)
        return {no_transition, {}, {}, Duration{request.blend->fade_out}, Duration{request.blend->fade_in}};
    const TransitionId id =
        request.cause.kind == Cause::Kind::start
            ? TransitionId{}
            : score.transition_between(from.in(score), request.to.in(score), situation, request.returns);
    const Transition& it = id ? score.transitions[id.index] : no_transition;
    Route route{it,          it.at,      it.enter,
                it.fade_out, it.fade_in, !it.via.empty() && (!request.to || request.to.score == &score)};
    if (request.cause.kind == Cause::Kind::end) {
        route.at = {Sync::Kind::end};
        if (request.to.music() == from.music() && request.to.score == from.score) route.enter = Enter::start;
    }
    return route;
}

double fade_seconds(const Route& route, const std::optional<Duration>& given, Tempo tempo) {
    return given.value_or(route.at.kind == Sync::Kind::now ? default_fade : Duration{}).seconds(tempo);
}

class Planner {
public:
    Planner(const Tick& tick, const Parts& parts, StateRef from, const Request& request)
        : tick_(tick),
          parts_(parts),
          timeline_(parts.timeline(tick)),
          request_(request),
          route_(route_for(parts.situation, from, request)),
          music_(request.to.music()),
          end_on_point_(route_.transition.fade_ends_on_sync && timeline_.playing()),
          between_pieces_(timeline_.playing() && (music_ || route_.has_bridge)) {}

    std::optional<Change> plan() {
        Change change{.request = request_, .music = request_.to.in(parts_.score()) ? music_ : Music{}};
        change.transition_line = route_.transition.place.line;
        change.from_silence = !timeline_.playing();
        change.led = timeline_.is_led(route_.at);

        const double room = std::max(room_for_fades(), stinger_pickup());
        SyncPoint point = timeline_.next_point(route_.at, room);
        change.playhead = playhead_to_take_up(point);
        std::optional<Entry> entry;
        if (!change.playhead && (music_ || route_.has_bridge)) {
            change.playhead = parts_.sequencer.find_free(tick_, parts_.plan);
            if (!change.playhead) return std::nullopt;
            change.new_playhead = true;
            // A plain blend takes up music that is still sounding, but starts any other from the top.
            if (request_.blend && !request_.returns) route_.enter = Enter::start;
            entry.emplace(tick_, parts_, route_, request_);
            point = timeline_.next_point(route_.at, std::max(room, entry->pickup()));
            entry->aim_at(point);
        }
        place_fades(change, point, entry ? &*entry : nullptr);
        if (const StingerId stinger = route_.transition.stinger) {
            change.stinger = stinger;
            change.stinger_serial =
                parts_.stingers.lead_into(parts_.plan, timeline_, stinger, point, stinger_pickup(), parts_.random);
        }

        Playhead* old = parts_.sequencer.current();
        if (old != nullptr && old->id() != change.playhead && (change.lets_ring || tick_.is_cut(change.out)))
            old->stop_at(point.at);
        if (change.playhead && !change.new_playhead && change.commits != tick_.now) {
            warn_voices(parts_.plan, change.playhead, request_.to,
                        parts_.layering.resolve(request_.to, parts_.situation), change.commits);
        }
        return change;
    }

private:
    // Fades go by the tempo that is playing when they start.
    [[nodiscard]] double seconds(const std::optional<Duration>& given, Tempo at_point) const {
        return fade_seconds(route_, given, end_on_point_ ? timeline_.tempo() : at_point);
    }

    [[nodiscard]] double fade_in(Tempo at_point) const { return seconds(route_.fade_in, at_point); }
    [[nodiscard]] double fade_out(Tempo at_point) const { return seconds(route_.fade_out, at_point); }

    // Unequal fades say what they mean, even where that is a gap.
    [[nodiscard]] bool crossfades(Tempo at_point) const {
        return between_pieces_ && fade_in(at_point) == fade_out(at_point) &&
               tick_.clock.frames(fade_in(at_point)) > tick_.clock.cut();
    }

    [[nodiscard]] double room_for_fades() const {
        const double room = end_on_point_ ? std::max(fade_in({}), fade_out({})) : 0;
        return room > 0 && crossfades({}) ? timeline_.music_left(*timeline_.playhead, {tick_.now}, room) : room;
    }

    [[nodiscard]] double stinger_pickup() const {
        const StingerId stinger = route_.transition.stinger;
        if (!stinger || route_.at.kind == Sync::Kind::now || !timeline_.keeps_time(route_.at)) return 0;
        const double pickup = parts_.score().stingers[stinger].pickup;
        // It cannot put off the end of the music.
        return timeline_.is_led(route_.at) || timeline_.music_left(*timeline_.playhead, {tick_.now}, pickup) >= pickup
                   ? pickup
                   : 0;
    }

    // The playhead that will still be playing the music at the sync point, be it current or fading out.
    [[nodiscard]] PlayheadId playhead_to_take_up(const SyncPoint& point) const {
        const Enter enter = route_.enter;
        if (!music_ || route_.has_bridge ||
            (enter != Enter::automatic && enter != Enter::same && enter != Enter::resume))
            return {};
        const double length = fade_in(point.tempo);
        const bool comes_early = route_.at.kind == Sync::Kind::end && crossfades(point.tempo) &&
                                 timeline_.music_left(*timeline_.playhead, point.at, length) == 0;
        const Frame fade_starts =
            FadeSpan::of(length, end_on_point_ || comes_early).at(tick_, point.at.frame(), {}).start;
        const Score& score = *request_.to.score;
        const Segment* wanted = music_.segment ? &score.segments[music_.segment] : nullptr;
        const auto plays = [&](const Playhead& it, const Segment* segment) {
            if (it.finished() || it.stops() || parts_.plan.fader(it.id()).silent_from() <= fade_starts) return false;
            if (!it.next() && it.pass().end(tick_.clock).frame() <= point.at.frame()) return false;
            return it.plays(request_.to) ||
                   (it.music().segment && !it.pass().bridge && segment != nullptr && segment == wanted);
        };
        const Playhead* current = timeline_.playhead;
        if (current != nullptr && plays(*current, point.segment)) return current->id();
        // What is left of a piece that plays once is not the piece.
        if (enter != Enter::resume && !request_.returns && score.comes_to_an_end(music_)) return {};
        for (const Playhead& each : parts_.sequencer.used()) {
            const SegmentId segment = each.pass().segment;
            if (&each != current && plays(each, segment ? &each.score().segments[segment] : nullptr)) return each.id();
        }
        return {};
    }

    void place_fades(Change& change, SyncPoint& point, Entry* entry) const {
        const Curve curve = route_.transition.curve;
        const double pickup = entry != nullptr ? entry->pickup() : 0;
        const double length = fade_in(point.tempo);
        const double before_entry = entry != nullptr ? entry->audio_before(length) : length;
        FadeSpan in = end_on_point_ ? FadeSpan{before_entry, 0} : FadeSpan{0, length};
        FadeSpan out = FadeSpan::of(fade_out(point.tempo), end_on_point_);
        if (change.playhead != parts_.sequencer.current_id() && crossfades(point.tempo)) {
            const Crossfade wanted{length, end_on_point_, route_.at.kind == Sync::Kind::end, before_entry,
                                   std::max(pickup, stinger_pickup())};
            in = out = overlap(timeline_, parts_.sequencer, parts_.plan, wanted, point);
        }
        const Frame first_heard = tick_.clock.after(point.at, entry != nullptr ? -entry->lead() : 0).frame();
        if (entry != nullptr) {
            if (change.from_silence && entry->at_start() && !route_.fade_in) in = {};
            entry->aim_at(point);
            change.in = entry->load(change.playhead, point, in);
            if (change.from_silence && !change.led) point.at = {tick_.now};
        } else {
            change.in = in.at(tick_, point.at.frame(), curve);
        }
        change.sync = point.at;
        change.tempo = point.tempo;
        change.out = out.at(tick_, point.at.frame(), curve);
        change.commits = std::min({first_heard, point.at.frame(), change.in.start, change.out.start});
        change.lets_ring = change.from_silence || (point.ends_pass && tick_.is_cut(change.out));
    }

    const Tick& tick_;
    const Parts& parts_;
    const Timeline timeline_;
    const Request& request_;
    Route route_;
    Music music_;
    bool end_on_point_;
    bool between_pieces_;
};

}  // namespace

std::optional<Change> plan_change(const Tick& tick, const Parts& parts, StateRef from, const Request& request) {
    return Planner{tick, parts, from, request}.plan();
}

double notice_for(const Timeline& timeline, StateRef from, const Request& request) {
    const Route route = route_for(timeline.situation, from, request);
    const double fade = std::max(fade_seconds(route, route.fade_in, timeline.tempo()),
                                 fade_seconds(route, route.fade_out, timeline.tempo()));
    return timeline.situation.score->longest_pickup + fade + Tick::horizon_seconds;
}

}  // namespace attacca
