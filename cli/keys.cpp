#include "keys.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <nlohmann/json.hpp>
#include <string_view>

#include "session.hpp"
#include "terminal.hpp"

namespace cli {
namespace {

constexpr std::string_view digits = "1234567890";
constexpr std::string_view letters = "abcdefghijklmnoprstuvwxyzABCDEFGHIJKLMNOPRSTUVWXYZ";
constexpr std::size_t legend_width = 78;
constexpr std::size_t heading_width = 10;
constexpr double slider_steps = 10;

struct Family {
    attacca_kind kind;
    const char* heading;
    attacca_command_type command;
    attacca_command_type opposite;
};

constexpr std::array families{
    Family{ATTACCA_STATES, "states", ATTACCA_DO_STATE, ATTACCA_DO_STATE},
    Family{ATTACCA_EVENTS, "events", ATTACCA_DO_EVENT, ATTACCA_DO_EVENT},
    Family{ATTACCA_STINGERS, "stingers", ATTACCA_DO_STINGER, ATTACCA_DO_STINGER},
    Family{ATTACCA_TAGS, "tags", ATTACCA_DO_TAG, ATTACCA_DO_UNTAG},
    Family{ATTACCA_DUCKS, "ducks", ATTACCA_DO_DUCK, ATTACCA_DO_UNDUCK},
};

}  // namespace

void Keys::bind(const attacca::Score& score) {
    const std::vector<Binding> before = std::exchange(bindings_, {});
    sliders_.clear();
    chosen_ = 0;
    std::string_view free_digits = digits;
    std::string_view free_letters = letters;
    for (const Family& family : families) {
        for (const char* name : score.names(family.kind)) {
            std::string_view& pool = family.kind == ATTACCA_STATES && !free_digits.empty() ? free_digits : free_letters;
            if (pool.empty()) break;
            const bool on = std::ranges::any_of(before, [&](const Binding& old) {
                return old.on && old.command == family.command && old.name == name;
            });
            bindings_.push_back({pool.front(), family.heading, name, family.command, family.opposite, on});
            pool.remove_prefix(1);
        }
    }
    const nlohmann::ordered_json contract = contract_of(score);
    for (const auto& each : contract["parameters"])
        sliders_.push_back({each["name"], each["range"][0], each["range"][1]});
}

void Keys::nudge(int direction, const attacca::Engine& engine) const {
    const Slider& slider = sliders_[chosen_];
    const double step = (slider.high - slider.low) / slider_steps;
    // Until a reload has landed, the engine lists the parameters of the score before.
    const attacca::Snapshot snapshot = engine.snapshot();
    const auto names = attacca::items(snapshot->parameters);
    const auto found = std::ranges::find(names, slider.name);
    const double value = found != names.end() ? snapshot->parameter_values[found - names.begin()] : slider.low;
    const double steps = std::round((value - slider.low) / step) + direction;
    engine.set_parameter(slider.name.c_str(), slider.low + (steps * (slider.high - slider.low) / slider_steps));
}

// False if it is not one of the keys that every score has.
bool Keys::move(char key, const attacca::Engine& engine) {
    constexpr int semitones_a_press = 2;
    constexpr double glide_seconds = 0.2;
    switch (key) {
        case '/': pushing_ = !pushing_; break;
        case '\b':
        case '\x7f': engine.pop_state(); break;
        case ',': engine.previous(); break;
        case '.': engine.skip(); break;
        case '[':
        case ']':
            speed_ = std::clamp(speed_ + (key == ']' ? semitones_a_press : -semitones_a_press), -24, 24);
            engine.set_speed(std::exp2(speed_ / 12.0), glide_seconds);
            break;
        default: return false;
    }
    return true;
}

void Keys::press(char key, const attacca::Engine& engine) {
    if (move(key, engine)) return;
    if (key == ' ') std::ignore = engine.position().paused != 0 ? engine.resume() : engine.pause();
    if (!sliders_.empty()) {
        if (key == '>' || key == '\t') chosen_ = (chosen_ + 1) % sliders_.size();
        if (key == '<') chosen_ = (chosen_ + sliders_.size() - 1) % sliders_.size();
        if (key == '+' || key == '=' || key == '-') nudge(key == '-' ? -1 : 1, engine);
    }
    const auto binding = std::ranges::find(bindings_, key, &Binding::key);
    if (binding == bindings_.end()) return;
    if (binding->command == ATTACCA_DO_STATE && std::exchange(pushing_, false)) {
        engine.push_state(binding->name.c_str());
        return;
    }
    const bool sent{
        engine.send({.type = binding->on ? binding->opposite : binding->command, .name = binding->name.c_str()})};
    if (sent && binding->opposite != binding->command) binding->on = !binding->on;
}

std::vector<std::string> Keys::legend() const {
    std::vector<std::string> lines;
    const char* heading = nullptr;
    for (const Binding& binding : bindings_) {
        const std::string entry = std::format("[{}] {}{}  ", binding.key, binding.name, binding.on ? " (on)" : "");
        if (binding.heading != heading || width_of(lines.back()) + width_of(entry) > legend_width) {
            lines.push_back(
                padded(std::exchange(heading, binding.heading) != binding.heading ? heading : "", heading_width));
        }
        lines.back() += entry;
    }
    lines.push_back(padded("moves", heading_width) +
                    (pushing_ ? "Press the key of the state to push."
                              : "[/] push  [⌫] pop  [,] previous  [.] skip  [[] slower  []] faster"));
    lines.push_back(padded("", heading_width) + "[space] pause  [q] quit");
    if (!sliders_.empty())
        lines.back() += std::format("  [↑↓] {}{}", sliders_[chosen_].name, sliders_.size() > 1 ? "  [←→] another" : "");
    return lines;
}

}  // namespace cli
