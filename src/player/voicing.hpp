#pragma once

#include "player/playhead.hpp"

namespace attacca {

// Turns a playhead's passes into voices, and sees that no voice starts or stops with a click.
class Voicing {
public:
    Voicing(const Tick& tick, Plan& plan, const Playhead& playhead)
        : tick_(tick), clock_(tick.clock), plan_(plan), playhead_(playhead), score_(playhead.score()) {}

    void voice(const Pass& pass, const Casting& casting) const;
    // Ramps out the voices that stop with the current pass, unless what follows is joined to them. It acts from a cut's
    // length before their end, and again whenever that may have changed.
    void seal() const;
    // Those of the current pass.
    void remember_variations(const Casting& casting) const;

private:
    [[nodiscard]] const Part& part_of(const Pass& pass, const Voice& voice) const;
    [[nodiscard]] const Voice* voice_of(const Pass& pass, std::uint32_t part) const;
    [[nodiscard]] bool stops_with(const Pass& pass, const Voice& voice) const;
    [[nodiscard]] bool piece_follows() const;
    void place(const Pass& pass, Voice& voice) const;
    void place_start(const Pass& pass, Instant start, Voice& voice) const;

    const Tick& tick_;
    Clock clock_;
    Plan& plan_;
    const Playhead& playhead_;
    const Score& score_;
};

}  // namespace attacca
