#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/id.hpp"
#include "time/duration.hpp"
#include "time/frame.hpp"

namespace attacca {

struct Command {
    enum class Kind : std::uint8_t {
        // For the conductor.
        state,
        stop,
        set,
        tag,
        untag,
        event,
        stinger,
        seek,
        forget,
        // For the desk.
        duck,
        unduck,
        key,
        volume,
        mute,
        lowpass,
        // For the renderer.
        pause,
        resume,
        restore,
        cancel,
        swap,
    };

    Kind kind = Kind::state;
    // The state, parameter, event, stinger, marker, duck or bus.
    std::uint32_t target = Id<Command>::none;
    double value = 0;
    // Seconds. A change of state that has them is a plain blend, whatever the score's transitions say.
    std::optional<double> fade_out{};
    std::optional<double> fade_in{};
    Position position{};
    // Whoever sends a tag keeps its text alive.
    std::string_view tag{};

    [[nodiscard]] bool is_for_conductor() const { return kind <= Kind::forget; }
    [[nodiscard]] bool is_for_desk() const { return kind >= Kind::duck && kind <= Kind::lowpass; }

    template <class T>
    [[nodiscard]] Id<T> id() const {
        return {target};
    }
};

struct Event {
    enum class Kind : std::uint8_t {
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

    Kind kind = Kind::state;
    Frame frame;
    // The state, segment, marker, stinger or layer.
    std::uint32_t subject = Id<Event>::none;
    // Counted from 1, for beats and bars.
    std::int32_t bar = 0;
    std::int32_t beat = 0;
};

}  // namespace attacca
