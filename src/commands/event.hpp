#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "time/frame.hpp"

namespace attacca {

struct Score;

enum class EventSubject : std::uint8_t { state, segment, marker, stinger, layer };

struct EventSpec {
    std::string_view name;
    EventSubject subject;
};

// Written by scripts/generate: events
enum class EventType : std::uint8_t {
    state,
    segment,
    loop,
    bar,
    beat,
    marker,
    stinger,
    layer_added,
    layer_removed,
    end,
    stop
};

inline constexpr std::array event_specs{
    EventSpec{"state", EventSubject::state},         EventSpec{"segment", EventSubject::segment},
    EventSpec{"loop", EventSubject::segment},        EventSpec{"bar", EventSubject::segment},
    EventSpec{"beat", EventSubject::segment},        EventSpec{"marker", EventSubject::marker},
    EventSpec{"stinger", EventSubject::stinger},     EventSpec{"layer_added", EventSubject::layer},
    EventSpec{"layer_removed", EventSubject::layer}, EventSpec{"end", EventSubject::segment},
    EventSpec{"stop", EventSubject::state},
};
// End of generated text.

constexpr const EventSpec& spec_of(EventType type) { return event_specs[static_cast<std::size_t>(type)]; }

// What a player reports.
struct Event {
    EventType type = EventType::state;
    // On the player's clock.
    Instant at;
    // The subject is an id of this score. Null if there is none.
    const Score* score = nullptr;
    std::uint32_t subject = 0;
    // Counted from 1, for beats and bars.
    std::int32_t bar = 0;
    std::int32_t beat = 0;
};

}  // namespace attacca
