#include "conductor/performance.hpp"

#include <algorithm>
#include <cmath>

#include "score/resolver.hpp"

namespace attacca {
namespace {
constexpr std::size_t longest_trail = 32;
constexpr std::size_t most_voices = 32768;
}  // namespace

void Bookmarks::resize(std::size_t segments, std::size_t playlists) {
    segments_.resize(segments);
    playlists_.resize(playlists);
    ++edition_;
}

const Pass* Bookmarks::of(Music music) const {
    if (music.segment.index < segments_.size()) return &segments_[music.segment.index];
    return music.playlist.index < playlists_.size() ? &playlists_[music.playlist.index] : nullptr;
}

void Bookmarks::set(Music music, const Pass& pass) {
    if (of(music) == nullptr) return;
    (music.segment ? segments_[music.segment.index] : playlists_[music.playlist.index]) = pass;
    ++edition_;
}

std::vector<Music> Bookmarks::musics() const {
    std::vector<Music> marked;
    for (std::size_t index = 0; index < segments_.size(); ++index) {
        if (segments_[index]) marked.push_back({SegmentId::at(index), {}});
    }
    for (std::size_t index = 0; index < playlists_.size(); ++index) {
        if (playlists_[index]) marked.push_back({{}, PlaylistId::at(index)});
    }
    return marked;
}

Performance::Performance(const Score& score, std::size_t voice_room, std::uint64_t seed)
    : request{score.start, {Cause::Kind::start}},
      situation(default_situation(score)),
      tags(limits::tags_set),
      dice{seed} {
    plan.voices = Bounded<Voice>{voice_room};
    layering.moves = Bounded<LayerMove>{2 * score.layers.slots()};
    rules.trail = Bounded<StateId>{longest_trail};
    situation.state = score.start;
    size_for(score);
    for (const ParameterId id : score.parameters.ids()) parameters[id.index].target = situation.values[id.index];
}

void Performance::size_for(const Score& score) {
    plan.drives.resize(score.drives.slots());
    plan.cutoffs.resize(score.buses.slots(), Fader::steady(0));
    parameters.resize(score.parameters.slots());
    stingers.resize(score.stingers.slots());
    rules.events_seen.resize(score.events.slots(), long_ago);
    last_variations.resize(score.variation_slots.size(), UINT32_MAX);
    bookmarks.resize(score.resumes ? score.segments.slots() : 0, score.resumes ? score.playlists.slots() : 0);
}

std::size_t voices_needed(const Score& score) {
    double busiest = 0;
    for (const Segment& segment : score.segments.all()) {
        double voices = 0;
        for (const Part& part : segment.parts) {
            double longest = 0;
            for (const Take& take : part.takes)
                longest = std::max(longest, score.recordings[take.clip.index].seconds());
            if (segment.tail) longest = std::min(longest, segment.pickup + segment.length + *segment.tail);
            // The passes that can overlap, one that is planned, and one that is being ramped out.
            voices += std::ceil(longest / (segment.length - segment.loop_start)) + 2;
        }
        busiest = std::max(busiest, voices);
    }
    const double needed = std::min(busiest * deck_count, static_cast<double>(most_voices));
    return static_cast<std::size_t>(needed) + (2 * limits::stingers_sounding);
}

}  // namespace attacca
