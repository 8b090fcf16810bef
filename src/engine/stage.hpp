#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "assets/sample_store.hpp"
#include "base/files.hpp"
#include "base/triple_buffer.hpp"
#include "conductor/conductor.hpp"
#include "conductor/desk.hpp"
#include "mixer/mixer.hpp"

namespace attacca {

struct Settings {
    Clock clock;
    std::uint64_t seed = 0;
    std::size_t cache_bytes = 0;
    bool own_thread = true;
    bool meters = false;
    bool record = false;
    OpenFile open = open_on_disk;
    // For the first score: a store of the same recordings that no other engine is using, with what it has decoded.
    std::shared_ptr<SampleStore> store{};
};

std::shared_ptr<SampleStore> store_for(const Score& score, std::size_t cache_bytes);

// The music at one moment: enough to go on from there with the same samples.
struct Still {
    Performance show;
    MixerMemory memory;
    // On the music's own clock, which stops in a pause and jumps on a restore.
    Frame now;
};

// What the audio thread tells the game after each block.
struct Bulletin {
    Still still;
    std::uint64_t edition = 0;
    Frame rendered{};
    std::uint64_t receipts = 0;
    bool paused = false;
    std::vector<float> stem_peaks{};
    std::size_t voices_heard = 0;
    std::size_t bytes_cached = 0;
    Mishaps mishaps{};
    std::uint64_t lost_events = 0;
};

// Everything that is sized for one score. It is built and freed away from the audio thread, which only swaps it in.
struct Stage {
    Stage(std::shared_ptr<const Score> compiled, const Settings& settings, const Stage* before);

    // Has the worker make ready what the performance is about to play. True if it has been given work.
    bool look_ahead(const Performance& show, Frame now, Clock clock, const ComingMix* coming);
    // The same before this stage has taken over, so that music which goes on does not find it cold.
    bool warm_up(const Plan& plan, Frame now);

    const std::shared_ptr<const Score> score;
    const std::uint64_t generation;
    const std::size_t voice_room;
    const ScoreChanges changes;
    const std::shared_ptr<SampleStore> store;
    Conductor conductor;
    Desk desk;
    Mixer mixer;
    MixerMemory spare_memory;
    TripleBuffer<Bulletin> bulletins;
    std::vector<float*> bus_outputs;
    // A slice for each bus, to be split into planes.
    Buffer interleaved;
};

}  // namespace attacca
