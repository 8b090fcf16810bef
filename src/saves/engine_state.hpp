#pragma once

#include "conductor/conductor.hpp"
#include "mixer/mixer_memory.hpp"

namespace attacca {

// The music at one moment: enough to go on from there with the same samples.
struct EngineState {
    Conductor conductor;
    MixerMemory memory;
    // On the music's own clock, which stops in a pause and jumps on a restore.
    Frame now;

    void fields(this auto& self, auto& visit) {
        visit("frame", self.now);
        self.conductor.fields(visit);
        visit("mixer", self.memory);
    }
};

// Calls `found` with each score that a player refers to, as often as it does.
template <class Found>
class ScoreFinder {
public:
    explicit ScoreFinder(Found found) : found_(found) {}

    void scope(const Score* score) {
        if (score != nullptr) found_(score);
    }

    template <class T>
    void operator()(std::string_view /*key*/, const T& value) {
        if constexpr (std::is_same_v<T, StateRef>) {
            scope(value.score);
        } else if constexpr (requires { value.has_value(); }) {
            if (value) (*this)({}, *value);
        } else if constexpr (std::ranges::range<T>) {
            for (const auto& each : value) (*this)({}, each);
        } else if constexpr (requires { value.fields(*this); }) {
            value.fields(*this);
        }
    }

private:
    Found found_;
};

template <class Found>
void find_scores(const Conductor& conductor, Found found) {
    ScoreFinder finder{found};
    for (const Player& player : conductor.players()) {
        player.fields(finder);
        for (const Event& event : player.events()) finder.scope(event.score);
    }
}

}  // namespace attacca
