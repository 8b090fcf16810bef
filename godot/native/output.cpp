#include "output.hpp"

#include <algorithm>
#include <atomic>
#include <format>

#include "classes.hpp"

using namespace godot;

namespace {

constexpr Type output_type{GDEXTENSION_VARIANT_TYPE_OBJECT, "AttaccaNativeOutput"};
using Given = const GDExtensionConstTypePtr*;

struct Output {
    // Fixed before Godot's audio thread sees it.
    std::shared_ptr<Mixdown> own = std::make_shared<Mixdown>();
    std::string bus;
    std::uint64_t number = 0;
    // Whose position it has: its own, or that of the output which it follows in silence.
    std::shared_ptr<Mixdown> steered = own;
    std::atomic<bool> follows{false};
    std::atomic<bool> playing{false};
    bool has_started = false;
    std::uint64_t steps_taken = 0;
};

Output& self(void* instance) { return *static_cast<Output*>(instance); }

void seek(void* instance, Given arguments, GDExtensionTypePtr /*result*/) {
    const double seconds = std::clamp(*static_cast<const double*>(arguments[0]), 0.0, 86400.0);
    const attacca::Status status = self(instance).steered->engine.seek(std::format("{:.6f} s", seconds).c_str());
    if (!status) report(true, status.message());
}

void start(void* instance, Given arguments, GDExtensionTypePtr result) {
    Output& output = self(instance);
    if (std::exchange(output.has_started, true)) output.own->engine.restore(output.own->beginning.c_str());
    if (*static_cast<const double*>(arguments[0]) > 0) seek(instance, arguments, result);
    output.playing = true;
}

void mix(void* instance, Given arguments, GDExtensionTypePtr result) {
    Output& output = self(instance);
    const std::int64_t frames = std::max<std::int64_t>(*static_cast<const std::int64_t*>(arguments[2]), 0);
    const std::span samples{*static_cast<float* const*>(arguments[0]), static_cast<std::size_t>(2 * frames)};
    const bool playing = output.playing;
    if (playing) output.own->newest_mixed = std::max(output.own->newest_mixed, output.number);
    if (!playing || output.follows || output.number < output.own->newest_mixed) {
        std::ranges::fill(samples, 0.0F);
    } else if (output.bus.empty()) {
        output.own->mix_master(samples);
    } else {
        output.own->mix_route(output.bus, output.steps_taken, samples);
    }
    // Fewer frames than were asked for would stop the player.
    *static_cast<std::int64_t*>(result) = playing ? frames : 0;
}

Variant follow(Output& output, Arguments given) {
    const auto* leader = Class::instance_of<Output>(given[0], output_type);
    if (leader == nullptr || leader->steered == output.own) return {};
    output.steered = leader->steered;
    output.follows = true;
    return {};
}

}  // namespace

Variant new_output(std::shared_ptr<Mixdown> mixdown, std::string bus) {
    const Variant made = Variant::instantiate(output_type.class_name);
    Output& output = *Class::instance_of<Output>(made, output_type);
    output.steered = output.own = std::move(mixdown);
    output.number = output.own->newest_made += bus.empty() ? 1 : 0;
    output.bus = std::move(bus);
    return made;
}

void define_output() {
    Class& output = Class::define<Output>(output_type.class_name, "AudioStreamPlayback");
    output.override("_start", 373806689, start);
    output.override("_seek", 373806689, seek);
    output.override("_mix", 925936155, mix);
    output.override("_stop", 3218959716, [](void* instance, Given, void*) { self(instance).playing = false; });
    output.override("_is_playing", 36873697, [](void* instance, Given, void* result) {
        *static_cast<GDExtensionBool*>(result) = self(instance).playing ? 1 : 0;
    });
    output.override("_get_playback_position", 1740695150, [](void* instance, Given, void* result) {
        *static_cast<double*>(result) = std::max(0.0, self(instance).steered->engine.position().seconds);
    });
    output.add<Output>("follow_output", nothing, {{"leader", output_type}}, follow);
}
