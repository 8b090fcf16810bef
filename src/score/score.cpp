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

float octaves_closed(double hertz) {
    return hertz >= math::open_hertz ? 0 : static_cast<float>(math::log2(math::open_hertz / hertz));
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

TransitionId Score::transition_between(StateId from, StateId to) const {
    if (from) {
        if (const auto exact = look_up(states[from].to_named, to)) return *exact;
    }
    if (to && states[to].from_any) return states[to].from_any;
    if (from && states[from].to_any) return states[from].to_any;
    return any_to_any;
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
