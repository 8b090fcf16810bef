#include <algorithm>
#include <set>

#include "compiler/build.hpp"

namespace attacca {
namespace {

constexpr std::string_view loose_prefix = "file:";

}  // namespace

std::string loose_name(std::string_view path) { return std::string{loose_prefix} + path_beside("", path); }

std::optional<std::string> loose_path(std::string_view name) {
    if (!name.starts_with(loose_prefix)) return std::nullopt;
    return std::string{name.substr(loose_prefix.size())};
}

Result<StateId> add_loose_file(Score& score, const std::string& path, std::shared_ptr<const Clip> clip) {
    const std::string name = loose_name(path);
    std::multimap<std::string, ClipId> by_path;
    for (std::size_t index = 0; index < score.recordings.size(); ++index) {
        if (score.recordings[index].path == path) by_path.emplace(path, ClipId::at(index));
    }
    Segment segment;
    segment.loose = true;
    segment.sample = 1.0 / clip->facts.rate;
    if (const auto tempo = clip->facts.tempo) segment.grid = Grid{{{0, *tempo, {}}}};
    const ClipId recording = add_recording(score, by_path, path, std::move(clip));
    segment.parts.push_back({score.stems.declare(name), {{recording}}, 1, Score::music_bus, {}});
    if (const Result<> laid = lay_out(score, segment, {}); !laid) return pass_on(laid);

    const SegmentId segment_id = score.segments.declare(name);
    score.segments[segment_id] = std::move(segment);
    const StateId state = score.states.declare(name);
    score.states[state].music.segment = segment_id;
    return state;
}

void forget_unused(Score& score, std::span<const Music> in_use, std::span<const ClipId> clips_in_use) {
    std::set<SegmentId> segments;
    for (const Music music : in_use) {
        std::ranges::copy(score.segments_of(music), std::inserter(segments, segments.end()));
    }
    std::set<ClipId> clips(clips_in_use.begin(), clips_in_use.end());
    for (std::size_t index = 0; index < score.segments.slots(); ++index) {
        const SegmentId id = SegmentId::at(index);
        const std::string& name = score.segments.name(id);
        if (!segments.contains(id) && score.segments[id].loose && score.segments.declared(id)) {
            score.segments.retire(id);
            if (const StateId state = score.states.find(name)) score.states.retire(state);
        }
        if (!segments.contains(id) && !score.segments.declared(id)) score.segments[id].parts.clear();
        for (const Part& part : score.segments[id].parts) {
            for (const Take& take : part.takes) clips.insert(take.clip);
        }
    }
    for (const StingerId id : score.stingers.ids()) {
        clips.insert(score.stingers[id].clips.begin(), score.stingers[id].clips.end());
    }
    for (std::size_t index = 0; index < score.recordings.size(); ++index) {
        if (!clips.contains(ClipId::at(index))) score.recordings[index].clip = nullptr;
    }
}

}  // namespace attacca
