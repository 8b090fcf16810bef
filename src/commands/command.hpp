#pragma once

#include <optional>
#include <string_view>

#include "commands/command_table.hpp"
#include "score/score.hpp"

namespace attacca {

// A command that has been checked. It goes by names, so it means the same in whichever score is playing when its frame
// comes. Whoever sends it keeps what it points to alive.
struct Command {
    CommandType type = CommandType::state;
    std::string_view name{};
    std::string_view player{};
    double value = 0;
    // Seconds.
    double fade_out = 0;
    double fade_in = 0;
    // For a seek that names no marker.
    std::optional<Position> position{};
    // The score of the file that it plays.
    const Score* file = nullptr;
};

// Calls `visit` with the catalog in which a subject is found, and the word for an entry of it.
template <class Outcome, class Visit>
Outcome with_catalog(const Score& score, Subject subject, Outcome if_it_has_none, Visit visit) {
    switch (subject) {
        case Subject::state: return visit(score.states, "state");
        case Subject::parameter: return visit(score.parameters, "parameter");
        case Subject::event: return visit(score.events, "event");
        case Subject::stinger: return visit(score.stingers, "stinger");
        case Subject::position: return visit(score.markers, "marker");
        case Subject::duck: return visit(score.ducks, "duck");
        case Subject::bus: return visit(score.buses, "bus");
        default: return if_it_has_none;
    }
}

// Whether the score has all that the command names, and room for its value.
inline bool can_obey(const Score& score, const Command& command) {
    if (!command.player.empty() && !score.players.find(command.player)) return false;
    if (command.name.empty() || command.position || command.file != nullptr) return true;
    const auto has_it = [&](const auto& catalog, const char* /*noun*/) { return bool{catalog.find(command.name)}; };
    if (!with_catalog(score, spec_of(command.type).subject(), true, has_it)) return false;
    return command.type != CommandType::set ||
           score.parameters[score.parameters.find(command.name)].clamped(command.value) == command.value;
}

}  // namespace attacca
