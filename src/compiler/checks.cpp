#include <algorithm>
#include <format>
#include <set>

#include "compiler/build.hpp"
#include "score/resolver.hpp"

// Checks that need the whole score.
namespace attacca {
namespace {

bool could_sound(const Score& score, StateId state, StemId stem) {
    LayerSet possible;
    for (const LayerId id : score.stems[stem].layers) possible[id.index] = score.allows(score.layers[id].when, state);
    return stem_level(score, state, possible, stem, false) > 0;
}

std::set<StemId> stems_heard(const Score& score) {
    std::set<StemId> heard;
    for (const StateId state : score.states.ids()) {
        for (const StemId stem : stems_of(score, score.states[state].music)) {
            if (!heard.contains(stem) && could_sound(score, state, stem)) heard.insert(stem);
        }
    }
    return heard;
}

}  // namespace

void check_required(Build& build, const Value& list) {
    if (!list) return;
    Score& score = build.score;
    const bool sound_so_far = build.diagnostics.errors() == 0;
    const std::set<StemId> heard = stems_heard(score);
    for (const Value& item : list.items()) {
        const StemId stem = item.reference(score.stems, "required stem");
        if (!stem) continue;
        score.required.push_back(stem);
        if (sound_so_far && !heard.contains(stem)) {
            item.error(std::format("the required stem '{}' is not heard in any state", score.stems.name(stem)));
        }
    }
}

void check_tempos(Build& build) {
    const Score& score = build.score;
    // A fade or a wait falls back on the score's tempo, or on the first segment's that has one.
    const bool any_tempo = build.tempo || std::ranges::any_of(score.segments.ids(), [&](SegmentId id) {
                               return static_cast<bool>(score.segments[id].grid);
                           });
    // What only other players play, such as an ambience, can do without.
    const auto played = segments_by_player(score);
    const auto looping_without = std::ranges::find_if(score.segments.ids(), [&](SegmentId id) {
        const auto plays_it = [&](const std::set<SegmentId>& segments) { return segments.contains(id); };
        return score.segments[id].loops && !score.segments[id].grid &&
               (plays_it(played.front()) || std::ranges::none_of(played, plays_it));
    });
    for (const Value& value : build.counted) {
        if (!any_tempo) {
            value.error(std::format("'{}' counts in beats or bars, so the score needs a tempo", value.key()));
        } else if (looping_without != score.segments.ids().end()) {
            value.error(
                std::format("'{}' counts in beats or bars, but the segment '{}' has no tempo; give it or the score one",
                            value.key(), score.segments.name(*looping_without)));
        }
    }
}

void check_endings(Build& build, const Value& root) {
    const Score& score = build.score;
    if (score.players.size() == 1) return;
    for (const State& state : score.states.all()) {
        const auto check = [&](StateId end, const Value& source) {
            if (!end || score.states[end].player == state.player) return;
            source["end"].error(std::format("the player '{}' plays this, but the state '{}' belongs to another",
                                            score.players.name(state.player), score.states.name(end)));
        };
        if (const PlaylistId id = state.music.playlist) {
            check(score.playlists[id].end, root["playlists"][score.playlists.name(id)]);
            continue;
        }
        for (const SegmentId id : score.segments_of(state.music))
            check(score.segments[id].end, root["segments"][score.segments.name(id)]);
    }
}

void check_stems_are_used(Build& build, const Value& root) {
    const Score& score = build.score;
    std::set<StemId> in_bridges;
    for (const Transition& transition : score.transitions) {
        for (const SegmentId via : transition.via) in_bridges.merge(stems_of(score, {via, {}}));
    }
    std::set<StemId> unheard;
    build.each_declared(build.score.states, root["states"], [&](const Value& entry, StateId id) {
        std::set<StemId> stems = stems_of(score, score.states[id].music);
        for (const Value& level : entry["mix"].entries()) {
            const StemId stem = score.stems.find(level.key());
            if (stems.contains(stem) || in_bridges.contains(stem) || score.states[id].mix_of(stem) == 0.0F) continue;
            level.warning(std::format("the state '{}' plays nothing that has the stem '{}'", entry.key(), level.key()));
        }
        unheard.merge(stems);
    });
    for (const StemId stem : stems_heard(score)) unheard.erase(stem);
    for (const Value& segment : root["segments"].entries()) {
        for (const Value& stem : segment["stems"].entries()) {
            if (unheard.erase(score.stems.find(stem.key())) == 0) continue;
            stem.warning(std::format("the stem '{}' is never heard: no 'mix' and no layer turns it on", stem.key()));
        }
    }
}

}  // namespace attacca
