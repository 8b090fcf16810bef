#include "score/score.hpp"

#include <algorithm>
#include <set>

#include "base/math.hpp"

namespace attacca {
namespace {

template <class Key, class Value>
std::optional<Value> look_up(const std::vector<std::pair<Key, Value>>& table, Key key) {
    const auto found = std::ranges::lower_bound(table, key, {}, &std::pair<Key, Value>::first);
    if (found == table.end() || found->first != key) return std::nullopt;
    return found->second;
}

}  // namespace

Score::Score() {
    buses.declare("master");
    buses[buses.declare("music")].parent = master;
    players[players.declare("main")].bus = music_bus;
}

ChordId Segment::chord_at(double seconds) const {
    const auto next = std::ranges::upper_bound(chords, std::max(seconds, 0.0) + slack(), {}, &ChordChange::seconds);
    return next == chords.begin() ? ChordId{} : std::prev(next)->chord;
}

const std::vector<ClipId>& Stinger::clips_for(ChordId chord) const {
    const auto found = std::ranges::find(by_chord, chord, [](const auto& each) { return each.first; });
    return found != by_chord.end() ? found->second : clips;
}

std::vector<ClipId> Stinger::every_clip() const {
    std::vector<ClipId> all = clips;
    for (const auto& [chord, files] : by_chord) all.insert(all.end(), files.begin(), files.end());
    return all;
}

const Marker* Segment::marker(MarkerId name) const {
    const auto found = std::ranges::find(markers, name, &Marker::name);
    return found == markers.end() ? nullptr : &*found;
}

std::optional<float> State::mix_of(StemId stem) const { return look_up(mix, stem); }

int Parameter::zone(double value) const {
    return static_cast<int>((std::ranges::upper_bound(range_lows, value) - range_lows.begin()) +
                            (std::ranges::lower_bound(range_highs, value) - range_highs.begin()));
}

TransitionId Score::transition_between(StateId from, StateId to, const Situation& situation, bool returning) const {
    return find_transition(
        from, to, [&](TransitionId id) { return transitions[id.index].when.holds(situation); }, returning);
}

std::vector<TransitionId> Score::transitions_between(StateId from, StateId to) const {
    std::vector<TransitionId> all;
    const TransitionId last = find_transition(from, to, [&](TransitionId id) {
        all.push_back(id);
        return transitions[id.index].when.asks_nothing();
    });
    if (!last) all.emplace_back();
    return all;
}

Signature Score::signature_of(Music music) const {
    if (music.playlist) return playlists[music.playlist].signature;
    return music.segment ? segments[music.segment].signature : Signature{};
}

bool Score::allows(const Condition& condition, StateId state) const {
    const auto fits = [&](StateId each) { return each == state || states[each].player != states[state].player; };
    return condition.one_of_states.empty() || std::ranges::any_of(condition.one_of_states, fits);
}

Situation Score::situation_in(StateId state) const {
    Situation situation = defaults;
    if (state) situation.states[states[state].player.index] = state;
    return situation;
}

std::vector<SegmentId> Score::segments_of(Music music) const {
    std::set<SegmentId> found;
    std::set<PlaylistId> opened;
    std::vector<Music> waiting{music};
    while (!waiting.empty()) {
        const Music next = waiting.back();
        waiting.pop_back();
        if (next.playlist && opened.insert(next.playlist).second) {
            for (const Item& item : playlists[next.playlist].items) waiting.push_back(item.music);
        }
        // Within a playlist it is the playlist that says what follows.
        if (next.segment && found.insert(next.segment).second && !music.playlist) {
            for (const Successor& successor : segments[next.segment].successors)
                waiting.push_back({successor.segment, {}});
        }
    }
    return {found.begin(), found.end()};
}

std::set<StemId> stems_of(const Score& score, Music music) {
    std::set<StemId> stems;
    for (const SegmentId segment : score.segments_of(music)) {
        for (const Part& part : score.segments[segment].parts) stems.insert(part.stem);
    }
    return stems;
}

}  // namespace attacca
