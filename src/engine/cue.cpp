#include "engine/cue.hpp"

#include <cmath>
#include <format>
#include "base/text.hpp"
#include "compiler/units.hpp"

namespace attacca {
namespace {

Result<> within(double value, double low, double high, std::string_view what) {
    if (std::isnan(value)) return fail("the value is not a number", Fault::bad_argument);
    if (value >= low && value <= high) return {};
    return fail(std::format("{} must be from {} to {}, not {}", what, low, high, value), Fault::bad_argument);
}

template <class T>
Result<> check_known(const Catalog<T>& catalog, std::string_view noun, const std::string& name) {
    if (catalog.find(name)) return {};
    return fail(unknown_name(noun, name, catalog.names()), Fault::unknown_name);
}

Result<> check_position(const Score& score, const std::string& name, Command& command) {
    if (score.markers.find(name)) return {};
    const auto position = parse_position(name);
    if (position) command.position = *position;
    if (position) return {};
    if (name.find_first_of("0123456789") == std::string::npos || nearest_name(name, score.markers.names()))
        return check_known(score.markers, "marker", name);
    return fail(position.error().message, Fault::bad_argument);
}

Result<> check_argument(const ArgumentSpec& argument, const Cue& cue, const Score& score, Command& command) {
    if (argument.field != Field::name)
        return within(cue.number(argument.field), argument.low, argument.high, argument.noun);
    command.name = cue.name;
    if (argument.optional && cue.name.empty()) return {};
    if (argument.subject == Subject::position) return check_position(score, cue.name, command);
    if (argument.subject == Subject::tag)
        return within(static_cast<double>(cue.name.size()), 1, limits::tag_bytes, "the length of a tag");
    return with_catalog(score, argument.subject, Result<>{},
                        [&](const auto& catalog, const char* noun) { return check_known(catalog, noun, cue.name); });
}

}  // namespace

Result<Command> check(const Cue& cue, const Score& score) {
    const CommandSpec& spec = spec_of(cue.type);
    Command command{
        .type = cue.type, .player = cue.player, .value = cue.value, .fade_out = cue.fade_out, .fade_in = cue.fade_in};
    if (cue.at && (cue.at->index < 0 || cue.at->index > limits::last_frame))
        return fail(std::format("frame {} is out of range", cue.at->index), Fault::bad_argument);
    for (const ArgumentSpec& argument : spec.arguments()) {
        if (const Result<> checked = check_argument(argument, cue, score, command); !checked) return pass_on(checked);
    }
    if (cue.player.empty()) return command;
    if (spec.scope == Scope::none) return fail(std::format("'{}' takes no player", spec.word), Fault::bad_argument);
    return check_known(score.players, "player", cue.player).transform([&] { return command; });
}

}  // namespace attacca
