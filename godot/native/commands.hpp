// A method for each command of interface/commands.toml.
#pragma once

#include <attacca/attacca.hpp>

#include "classes.hpp"

namespace godot {

// `add` is given each method's name, its parameters, and a function that sends it to an engine.
template <class Add>
void each_command(Add add) {  // NOLINT(readability-function-size)
    const auto zero = [] { return Variant{0.0}; };
    const auto yes = [] { return Variant{true}; };
    const auto no_text = [] { return Variant{""}; };
    // Written by scripts/generate: commands
    add("set_state", {{"state", text}}, [](const attacca::Engine& engine, Arguments given) {
        const std::string state = given[0].text();
        return engine.set_state(state.c_str());
    });
    add("stop_music", {{"fade", number, zero}, {"player", text, no_text}},
        [](const attacca::Engine& engine, Arguments given) {
            const double fade = given[0].number();
            const std::string player = given[1].text();
            return engine.stop(fade, player.c_str());
        });
    add("set_parameter", {{"parameter", text}, {"value", number}}, [](const attacca::Engine& engine, Arguments given) {
        const std::string parameter = given[0].text();
        const double value = given[1].number();
        return engine.set_parameter(parameter.c_str(), value);
    });
    add("set_tag", {{"tag", text}, {"present", flag, yes}}, [](const attacca::Engine& engine, Arguments given) {
        const std::string tag = given[0].text();
        const bool present = given[1].number() != 0;
        return engine.set_tag(tag.c_str(), present);
    });
    add("post_event", {{"name", text}}, [](const attacca::Engine& engine, Arguments given) {
        const std::string name = given[0].text();
        return engine.post_event(name.c_str());
    });
    add("trigger_stinger", {{"stinger", text}}, [](const attacca::Engine& engine, Arguments given) {
        const std::string stinger = given[0].text();
        return engine.trigger_stinger(stinger.c_str());
    });
    add("seek_to", {{"position", text}, {"player", text, no_text}}, [](const attacca::Engine& engine, Arguments given) {
        const std::string position = given[0].text();
        const std::string player = given[1].text();
        return engine.seek(position.c_str(), player.c_str());
    });
    add("forget", {{"state", text, no_text}}, [](const attacca::Engine& engine, Arguments given) {
        const std::string state = given[0].text();
        return engine.forget(state.c_str());
    });
    add("duck", {{"duck", text}}, [](const attacca::Engine& engine, Arguments given) {
        const std::string duck = given[0].text();
        return engine.duck(duck.c_str());
    });
    add("unduck", {{"duck", text}}, [](const attacca::Engine& engine, Arguments given) {
        const std::string duck = given[0].text();
        return engine.unduck(duck.c_str());
    });
    add("key_duck", {{"duck", text}, {"peak", number}}, [](const attacca::Engine& engine, Arguments given) {
        const std::string duck = given[0].text();
        const double peak = given[1].number();
        return engine.key_duck(duck.c_str(), peak);
    });
    add("set_volume", {{"bus", text}, {"db", number}, {"fade", number, zero}},
        [](const attacca::Engine& engine, Arguments given) {
            const std::string bus = given[0].text();
            const double db = given[1].number();
            const double fade = given[2].number();
            return engine.set_volume(bus.c_str(), db, fade);
        });
    add("set_mute", {{"bus", text}, {"muted", flag, yes}, {"fade", number, zero}},
        [](const attacca::Engine& engine, Arguments given) {
            const std::string bus = given[0].text();
            const bool muted = given[1].number() != 0;
            const double fade = given[2].number();
            return engine.set_mute(bus.c_str(), muted, fade);
        });
    add("set_lowpass", {{"bus", text}, {"hertz", number}, {"glide", number, zero}},
        [](const attacca::Engine& engine, Arguments given) {
            const std::string bus = given[0].text();
            const double hertz = given[1].number();
            const double glide = given[2].number();
            return engine.set_lowpass(bus.c_str(), hertz, glide);
        });
    add("pause", {{"fade", number, zero}, {"player", text, no_text}},
        [](const attacca::Engine& engine, Arguments given) {
            const double fade = given[0].number();
            const std::string player = given[1].text();
            return engine.pause(fade, player.c_str());
        });
    add("resume", {{"fade", number, zero}, {"player", text, no_text}},
        [](const attacca::Engine& engine, Arguments given) {
            const double fade = given[0].number();
            const std::string player = given[1].text();
            return engine.resume(fade, player.c_str());
        });
    add("restore", {{"saved", text}}, [](const attacca::Engine& engine, Arguments given) {
        const std::string saved = given[0].text();
        return engine.restore(saved.c_str());
    });
    add("cancel_scheduled", {},
        [](const attacca::Engine& engine, Arguments /*given*/) { return engine.cancel_scheduled(); });
    add("push_state", {{"state", text}}, [](const attacca::Engine& engine, Arguments given) {
        const std::string state = given[0].text();
        return engine.push_state(state.c_str());
    });
    add("pop_state", {{"state", text, no_text}, {"player", text, no_text}},
        [](const attacca::Engine& engine, Arguments given) {
            const std::string state = given[0].text();
            const std::string player = given[1].text();
            return engine.pop_state(state.c_str(), player.c_str());
        });
    add("set_speed", {{"ratio", number}, {"glide", number, zero}, {"player", text, no_text}},
        [](const attacca::Engine& engine, Arguments given) {
            const double ratio = given[0].number();
            const double glide = given[1].number();
            const std::string player = given[2].text();
            return engine.set_speed(ratio, glide, player.c_str());
        });
    add("skip", {{"player", text, no_text}}, [](const attacca::Engine& engine, Arguments given) {
        const std::string player = given[0].text();
        return engine.skip(player.c_str());
    });
    add("previous", {{"player", text, no_text}}, [](const attacca::Engine& engine, Arguments given) {
        const std::string player = given[0].text();
        return engine.previous(player.c_str());
    });
    add("set_highpass", {{"bus", text}, {"hertz", number}, {"glide", number, zero}},
        [](const attacca::Engine& engine, Arguments given) {
            const std::string bus = given[0].text();
            const double hertz = given[1].number();
            const double glide = given[2].number();
            return engine.set_highpass(bus.c_str(), hertz, glide);
        });
    // End of generated text.
}

}  // namespace godot
