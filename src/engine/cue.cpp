#include "engine/cue.hpp"

#include <cmath>
#include <format>

#include "base/text.hpp"
#include "compiler/units.hpp"
#include "conductor/targets.hpp"

namespace attacca {
namespace {

using Kind = Command::Kind;

constexpr std::size_t longest_tag = 1024;

template <class T>
Result<> aim(Command& command, const Catalog<T>& catalog, std::string_view kind, const std::string& name) {
    command.target = catalog.find(name).index;
    if (command.id<T>()) return {};
    return fail(unknown_name(kind, name, catalog.names()), Fault::unknown_name);
}

Result<> within(double value, double low, double high, std::string_view what) {
    if (value >= low && value <= high) return {};
    return fail(std::format("{} must be from {} to {}, not {}", what, low, high, value), Fault::bad_argument);
}

Result<> aim_seek(Command& command, const Score& score, const Cue& cue) {
    command.target = score.markers.find(cue.name).index;
    if (command.id<MarkerName>()) return {};
    const auto position = parse_position(cue.name);
    if (position) {
        command.position = *position;
        return {};
    }
    if (cue.name.find_first_of("0123456789") == std::string::npos || nearest_name(cue.name, score.markers.names())) {
        return aim(command, score.markers, "marker", cue.name);
    }
    return fail(position.error().message, Fault::bad_argument);
}

Result<> aim(Command& command, const Score& score, const Cue& cue) {
    if (cue.kind == Kind::seek) return aim_seek(command, score, cue);
    if (cue.kind == Kind::tag || cue.kind == Kind::untag) {
        command.tag = cue.name;
        return within(static_cast<double>(cue.name.size()), 1, longest_tag, "the length of a tag");
    }
    if (cue.is_file || (cue.kind == Kind::forget && cue.name.empty())) return {};
    return with_targets(score, cue.kind, Result<>{},
                        [&](const auto& catalog, const char* noun) { return aim(command, catalog, noun, cue.name); });
}

Result<> check_numbers(const Cue& cue) {
    if (std::isnan(cue.value)) return fail("the value is not a number", Fault::bad_argument);
    if (cue.at && (cue.at->index < 0 || cue.at->index > limits::last_frame)) {
        return fail(std::format("frame {} is out of range", cue.at->index), Fault::bad_argument);
    }
    for (const double fade : {cue.fade_out, cue.fade_in}) {
        if (auto checked = within(fade, 0, limits::longest_seconds, "a fade, in seconds,"); !checked) return checked;
    }
    if (cue.kind == Kind::volume) return within(cue.value, -HUGE_VAL, limits::loudest_db, "a volume, in dB,");
    if (cue.kind == Kind::lowpass) return within(cue.value, 20, HUGE_VAL, "a cut-off, in hertz,");
    return {};
}

}  // namespace

Result<Command> resolve(const Cue& cue, const Score& score) {
    Command command{.kind = cue.kind, .value = cue.value};
    if (cue.kind != Kind::state || cue.is_file) {
        command.fade_out = cue.fade_out;
        command.fade_in = cue.fade_in;
    }
    return check_numbers(cue).and_then([&] { return aim(command, score, cue); }).transform([&] { return command; });
}

}  // namespace attacca
