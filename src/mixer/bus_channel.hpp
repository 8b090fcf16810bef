#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <tuple>
#include "base/buffer.hpp"
#include "dsp/filters.hpp"
#include "dsp/limiter.hpp"
#include "dsp/pan.hpp"
#include "score/score.hpp"

namespace attacca {

struct Binding;
struct Ducker;

// The most frames that are mixed at a time.
inline constexpr Frames longest_slice{1024};

// All that a bus carries from one frame to the next.
struct BusEffects {
    // One for each of `bus_controls`, in their order.
    std::tuple<HighPass, LowPass, Pan> chain;
    Limiter limiter;
    bool operator==(const BusEffects&) const = default;

    void fields(this auto& self, auto& visit) {
        std::apply([&](auto&... effect) { (visit(effect.control, effect), ...); }, self.chain);
        visit("limiter", self.limiter);
    }
};

// A bus in an engine. Every score that has a bus of its name shares it. It is the audio thread's.
struct BusChannel {
    explicit BusChannel(std::string its_name) : name(std::move(its_name)) {
        settings.fill(Fader::steady(0));
        curves = settings;
    }

    const std::string name;
    // The newest binding in use that has it, and what that says of it. Null while there is none.
    const Binding* owner = nullptr;
    BusChannel* parent = nullptr;
    std::optional<float> ceiling;
    Ducker* first_duck = nullptr;
    bool keys_a_duck = false;
    // Whether it was in use before the bindings last changed.
    bool live = false;

    // Each level has a fader of its own, so that none overwrites another.
    Fader gain;
    Fader volume;
    Fader mute;
    PerControl<float> scored{};
    PerControl<Fader> settings;
    PerControl<Fader> curves;
    BusEffects effects;
    // Since the ducks last looked.
    float peak = 0;

    // For this slice: where the game wants it in place of its parent, and where it is being summed.
    float* output = nullptr;
    float* sum = nullptr;
    Buffer samples{static_cast<std::size_t>(2 * longest_slice.count) * sizeof(float)};

    float* open(Frames frames) {
        if (sum == nullptr) std::fill_n(sum = output != nullptr ? output : samples.as<float>(), 2 * frames.count, 0.0F);
        return sum;
    }
};

// A duck in an engine, likewise.
struct Ducker {
    const Binding* owner = nullptr;
    Duck spec;
    BusChannel* key = nullptr;
    // Of the same bus.
    Ducker* next = nullptr;

    int count = 0;
    Frame keyed_until = long_ago;
    Fader level;
};

}  // namespace attacca
