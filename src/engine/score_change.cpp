#include "engine/score_change.hpp"

#include <algorithm>

namespace attacca {
namespace {

std::vector<const char*> players_after(const Binding& binding, const ScoreChange* before, const Conductor* playing) {
    std::vector<const char*> players = binding.players;
    for (std::size_t index = 0; before != nullptr && index < before->players.size(); ++index) {
        // One that its score lacks cannot be started again.
        const bool is_over =
            playing != nullptr && !playing->players()[index].id() && playing->players()[index].is_silent();
        const char* name = before->players[index];
        if (!is_over && players.size() < 4 * limits::players && !std::ranges::contains(players, name))
            players.push_back(name);
    }
    return players;
}

}  // namespace

ScoreChange::ScoreChange(std::shared_ptr<const Binding> its_binding, const Settings& settings,
                         const ScoreChange* before, const Conductor* playing)
    : binding(std::move(its_binding)),
      clock(settings.clock),
      seed(settings.seed),
      generation(before != nullptr ? before->generation + 1 : 0),
      voice_room(std::max(voices_needed(*binding->score), before != nullptr ? before->voice_room : 0)),
      players(players_after(*binding, before, playing)),
      room(std::make_unique<Room>(blank_state().conductor,
                                  Mixer::Room{*binding->score, players.size(), voice_room, settings.meters})),
      statuses({.state = {room->conductor, Mixer::blank_memory(*binding), {}}, .stem_peaks = room->mixer.stem_peaks}) {}

EngineState ScoreChange::blank_state() const {
    return {Conductor{*binding->score, players, clock, seed, voice_room}, Mixer::blank_memory(*binding), {}};
}

}  // namespace attacca
