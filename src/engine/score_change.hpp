#pragma once

#include <memory>
#include "base/triple_buffer.hpp"
#include "engine/settings.hpp"
#include "mixer/mixer.hpp"
#include "saves/engine_state.hpp"

namespace attacca {

// What the audio thread tells the game after each block.
struct EngineStatus {
    EngineState state;
    // Raised whenever the conductor has changed.
    std::uint64_t edition = 0;
    Frame rendered{};
    std::uint64_t receipts = 0;
    bool paused = false;
    // Those that the audio thread is using.
    FixedVector<const Binding*> bindings{Mixer::most_bindings};
    std::vector<float> stem_peaks{};
    std::size_t voices_heard = 0;
    std::size_t bytes_cached = 0;
    ReadCounts reads{};
    std::uint64_t lost_events = 0;
};

// The tables that a score needs in an engine. They are made and freed away from the audio thread, which only swaps
// them with those of its players and its mixer.
struct ScoreChange {
    // `before` is the change that it follows, and `playing` what that one's players were last seen to be doing.
    ScoreChange(std::shared_ptr<const Binding> its_binding, const Settings& settings, const ScoreChange* before,
                const Conductor* playing);

    // For this score and these players, before anything has been played.
    [[nodiscard]] EngineState blank_state() const;

    struct Room {
        Conductor conductor;
        Mixer::Room mixer;
    };

    const std::shared_ptr<const Binding> binding;
    const Clock clock;
    const std::uint64_t seed;
    const std::uint64_t generation;
    const std::size_t voice_room;
    // The score's, and then those of earlier scores that may still be heard.
    const std::vector<const char*> players;
    // Whether it waits for the next bar.
    bool on_the_bar = false;
    std::unique_ptr<Room> room;
    TripleBuffer<EngineStatus> statuses;
};

}  // namespace attacca
