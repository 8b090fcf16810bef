#include "engine/stage.hpp"

#include <algorithm>
#include <cmath>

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

std::shared_ptr<SampleStore> store_for(const Score& score, std::size_t cache_bytes) {
    return std::make_shared<SampleStore>(clips_of(score), cache_bytes, likely_streams(score));
}

Stage::Stage(std::shared_ptr<const Score> compiled, const Settings& settings, const Stage* before)
    : score(std::move(compiled)),
      generation(before != nullptr ? before->generation + 1 : 0),
      voice_room(std::max(voices_needed(*score), before != nullptr ? before->voice_room : 0)),
      changes(before != nullptr ? ScoreChanges{*before->score, *score} : ScoreChanges{}),
      store(settings.store && before == nullptr ? settings.store : store_for(*score, settings.cache_bytes)),
      conductor(*score, settings.clock, voice_room, settings.seed),
      desk(*score, settings.clock),
      mixer(*score, settings.clock, voice_room, *store, settings.meters, before != nullptr ? &before->mixer : nullptr),
      spare_memory(mixer.blank_memory()),
      bulletins({.still = {conductor.performance(), spare_memory, {}}, .stem_peaks = mixer.stem_peaks()}),
      bus_outputs(score->buses.slots()),
      interleaved(bus_outputs.size() * static_cast<std::size_t>(Mixer::longest_slice.count) * 2 * sizeof(float)) {}

bool Stage::look_ahead(const Performance& show, Frame now, Clock clock, const ComingMix* coming) {
    bool asked = mixer.decode_ahead(now, coming);
    // The disk is asked for the next pass before that has voices.
    for (const Deck& deck : show.decks) {
        const Pass& pass = deck.next;
        if (!deck.used || deck.finished || !deck.reaches(pass) || pass.voiced || !pass.segment) continue;
        const Segment& segment = score->segments[pass.segment];
        const double early = lead_in(*score, pass);
        const double wanted = ChunkStore::seconds_ahead + early - clock.seconds_between({now}, pass.start);
        for (const Part& part : wanted > 0 ? std::span{segment.parts} : std::span<const Part>{}) {
            const ClipId clip = part.takes.front().clip;
            const Recording& recording = score->recordings[clip.index];
            if (part.takes.size() > 1 || !recording.clip || !recording.clip->streams()) continue;
            const double from = std::max(segment.pickup + pass.from - early, 0.0);
            asked |= store->fetch(clip.index, std::llround(from * recording.rate),
                                  std::llround((from + wanted) * recording.rate));
        }
    }
    return asked;
}

bool Stage::warm_up(const Plan& plan, Frame now) {
    if (!store->decodes()) return false;
    mixer.follow(plan, now);
    return mixer.decode_ahead(now);
}

}  // namespace attacca
