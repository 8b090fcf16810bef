#pragma once

#include "conductor/command.hpp"
#include "score/score.hpp"

namespace attacca {

// Calls `visit` with the catalog in which a command of this kind has its target, and the word for an entry of it.
template <class Outcome, class Visit>
Outcome with_targets(const Score& score, Command::Kind kind, Outcome if_it_has_none, Visit visit) {
    using enum Command::Kind;
    switch (kind) {
        case state:
        case forget: return visit(score.states, "state");
        case set: return visit(score.parameters, "parameter");
        case event: return visit(score.events, "event");
        case stinger: return visit(score.stingers, "stinger");
        case seek: return visit(score.markers, "marker");
        case duck:
        case unduck:
        case key: return visit(score.ducks, "duck");
        case volume:
        case mute:
        case lowpass: return visit(score.buses, "bus");
        default: return if_it_has_none;
    }
}

}  // namespace attacca
