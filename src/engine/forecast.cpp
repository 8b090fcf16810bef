#include "engine/forecast.hpp"

#include <algorithm>
#include <array>

#include "score/resolver.hpp"

namespace attacca {

// It takes the first state, each parameter's last value, and every tag that is set.
std::optional<ComingMix> forecast_mix(const Score& score, const Performance& show, const Bounded<Dispatch>& waiting,
                                      Frame until) {
    using enum Command::Kind;
    const auto matters = [&](const Dispatch& each) {
        const Command::Kind kind = each.command.kind;
        return each.at <= until && (kind == state || kind == set || kind == tag);
    };
    if (!show.current || std::ranges::none_of(waiting, matters)) return std::nullopt;

    Situation situation = show.situation;
    Frame at = until;
    const Dispatch* first_state = nullptr;
    std::array<const Dispatch*, limits::parameters> last_values{};
    for (const Dispatch& each : waiting) {
        if (!matters(each)) continue;
        const Command& command = each.command;
        at = std::min(at, each.at.value_or(until));
        if (command.kind == tag) {
            satisfy_tags(score, command.tag, situation.tags);
        } else if (command.kind == state) {
            if (first_state == nullptr || comes_later(*first_state, each)) first_state = &each;
        } else if (const auto id = command.id<Parameter>(); score.parameters.declared(id)) {
            if (last_values[id.index] != nullptr && comes_later(*last_values[id.index], each)) continue;
            last_values[id.index] = &each;
            situation.values[id.index] = score.parameters[id].clamped(command.value);
        }
    }
    if (first_state != nullptr) situation.state = first_state->command.id<State>();
    if (!score.states.declared(situation.state) || score.states[situation.state].music != show.current_deck()->music)
        return std::nullopt;
    return ComingMix{at, situation.state, resolve_layers(score, situation)};
}

}  // namespace attacca
