#include "engine/stage.hpp"

#include <algorithm>

namespace attacca {
namespace {

std::vector<std::shared_ptr<const Clip>> clips_of(const Score& score) {
    std::vector<std::shared_ptr<const Clip>> clips(score.recordings.size());
    std::ranges::transform(score.recordings, clips.begin(), &Recording::clip);
    return clips;
}

// Two pieces in a crossfade, and a few stingers and tails.
std::size_t likely_streams(const Score& score) {
    std::size_t stems = 0;
    for (const Segment& segment : score.segments.all()) stems = std::max(stems, segment.parts.size());
    return (score.segments.slots() > 1 ? 2 * stems : stems) + 8;
}

}  // namespace

Stage::Stage(std::shared_ptr<const Score> compiled, const Settings& settings, const Stage* before)
    : score(std::move(compiled)),
      generation(before != nullptr ? before->generation + 1 : 0),
      voice_room(std::max(voices_needed(*score), before != nullptr ? before->voice_room : 0)),
      changes(before != nullptr ? ScoreChanges{*before->score, *score} : ScoreChanges{}),
      store(clips_of(*score), settings.cache_bytes, likely_streams(*score)),
      conductor(*score, settings.clock, voice_room, settings.seed),
      desk(*score, settings.clock),
      mixer(*score, settings.clock, voice_room, store, settings.meters, before != nullptr ? &before->mixer : nullptr),
      spare_memory(mixer.blank_memory()),
      bulletins({.still = {conductor.performance(), spare_memory, {}}, .stem_peaks = mixer.stem_peaks()}),
      bus_outputs(score->buses.slots()),
      interleaved(bus_outputs.size() * static_cast<std::size_t>(Mixer::longest_slice.count) * 2 * sizeof(float)) {}

}  // namespace attacca
