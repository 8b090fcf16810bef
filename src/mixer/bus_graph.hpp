#pragma once

#include <span>
#include "base/fixed_vector.hpp"
#include "commands/command.hpp"
#include "dsp/kernels.hpp"
#include "mixer/binding.hpp"

namespace attacca {

// The buses with their levels, effects and ducks, for as long as the engine lives. A new score adds and retires them by
// name. One that is retired goes on until the music that plays on it has died away.
class BusGraph {
public:
    explicit BusGraph(Clock clock) : clock_(clock), kernels_(best_kernels()) {}

    // To be called whenever the bindings in use change. The last is the current score's. `leaving` has just been taken
    // from them. While `unheard`, levels jump to where they are going.
    void link(std::span<const Binding* const> bindings, const Binding* leaving, Frame now, bool unheard);
    // Whether the ducks that only this binding has are over.
    [[nodiscard]] static bool is_at_rest(const Binding& binding, Frame now);
    // Null if the current score has none.
    [[nodiscard]] BusChannel* find(const char* name) const;

    // `tempo` is that of the music, for a duck that is counted in beats.
    void apply(const Command& command, Frame now, Tempo tempo, bool unheard);
    // To be called on every frame that `next_due` names.
    void run(Frame now, Tempo tempo);
    [[nodiscard]] Frame next_due() const { return next_due_; }
    // For when the music's clock jumps.
    void shift(Frames by);

    // Passes each bus's sum through its effects and levels, into its parent or its output.
    void finish(Frame begin, Frame end);

    // Each once, and children before their parents.
    template <class Visit>
    void each_bus(Visit visit) const {
        for (const Binding* binding : bindings_) {
            for (BusChannel* bus : binding->bus_order) {
                if (bus->owner == binding) visit(*bus);
            }
        }
    }

private:
    template <class Visit>
    void each_duck(Visit visit) const {
        for (const Binding* binding : bindings_) {
            for (const auto& duck : binding->ducks) {
                if (duck->owner == binding) visit(*duck);
            }
        }
    }

    void move(Fader& fader, float to, Frame now, double seconds, Curve curve, bool unheard) const;
    void take_settings(BusChannel& bus, const Bus& spec, Frame now, bool unheard) const;
    void key(Ducker& duck, float level, Frame now, Tempo tempo) const;
    void move_duck(Ducker& duck, Frame now, Tempo tempo);

    Clock clock_;
    Kernels kernels_;
    std::span<const Binding* const> bindings_;
    const Binding* current_ = nullptr;
    Frame next_due_;
};

}  // namespace attacca
