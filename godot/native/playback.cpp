#include "playback.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <memory>

#include "commands.hpp"
#include "stream.hpp"

using namespace godot;

namespace {

constexpr Type playback_type{GDEXTENSION_VARIANT_TYPE_OBJECT, "AudioStreamPlaybackAttacca"};

struct Playback {
    // Fixed before Godot's audio thread sees the playback.
    std::shared_ptr<attacca::Engine> own = std::make_shared<attacca::Engine>();
    std::string beginning;
    // Where commands go: its own engine, or that of the playback which it follows.
    std::shared_ptr<attacca::Engine> steered = own;
    std::atomic<bool> follows{false};
    std::atomic<bool> playing{false};
    bool has_started = false;
};

Playback& self(void* instance) { return *static_cast<Playback*>(instance); }

bool accepted(const attacca::Status& status) {
    if (!status.message().empty()) report(!status, status.message());
    return static_cast<bool>(status);
}

void seek(void* instance, const GDExtensionConstTypePtr* arguments, GDExtensionTypePtr /*result*/) {
    const std::int64_t microseconds =
        std::llround(std::clamp(*static_cast<const double*>(arguments[0]), 0.0, 86400.0) * 1e6);
    // Whole numbers only, because the C library's decimal mark depends on the locale.
    const std::string milliseconds =
        std::to_string(microseconds / 1000) + "." + std::to_string(1000 + (microseconds % 1000)).substr(1);
    accepted(self(instance).steered->seek((milliseconds + " ms").c_str()));
}

void start(void* instance, const GDExtensionConstTypePtr* arguments, GDExtensionTypePtr result) {
    Playback& playback = self(instance);
    if (std::exchange(playback.has_started, true)) playback.own->restore(playback.beginning.c_str());
    if (*static_cast<const double*>(arguments[0]) > 0) seek(instance, arguments, result);
    playback.playing = true;
}

void mix(void* instance, const GDExtensionConstTypePtr* arguments, GDExtensionTypePtr result) {
    const Playback& playback = self(instance);
    const std::int64_t frames = std::max<std::int64_t>(*static_cast<const std::int64_t*>(arguments[2]), 0);
    const std::span samples{*static_cast<float* const*>(arguments[0]), static_cast<std::size_t>(2 * frames)};
    const bool playing = playback.playing;
    if (!playing || playback.follows || playback.own->render(samples) != ATTACCA_OK) std::ranges::fill(samples, 0.0F);
    // Fewer frames than were asked for would stop the player.
    *static_cast<std::int64_t*>(result) = playing ? frames : 0;
}

Variant get_position(const Playback& playback, Arguments given) {
    const attacca_position at = playback.steered->position(given[0].text().c_str());
    if (*at.player == '\0') report(true, attacca_last_error());
    return Variant::dictionary({{"frame", at.frame},
                                {"player", at.player},
                                {"state", at.state},
                                {"requested_state", at.requested_state},
                                {"speed", at.speed},
                                {"segment", at.segment},
                                {"seconds", at.seconds},
                                {"bar", at.bar},
                                {"beat", at.beat},
                                {"beats_in_bar", at.beats_in_bar},
                                {"beat_fraction", at.beat_fraction},
                                {"tempo", at.tempo},
                                {"paused", at.paused != 0},
                                {"pending_state", at.pending_state},
                                {"pending_frame", at.pending_frame},
                                {"rule_line", at.rule_line},
                                {"transition_line", at.transition_line}});
}

Variant poll_event(const Playback& playback, Arguments /*given*/) {
    const auto event = playback.steered->poll_event();
    if (!event) return Variant::dictionary({});
    return Variant::dictionary({{"type", attacca_event_type_name(event->type)},
                                {"frame", event->frame},
                                {"name", event->name},
                                {"player", event->player},
                                {"bar", event->bar},
                                {"beat", event->beat}});
}

Variant get_active_layers(const Playback& playback, Arguments /*given*/) {
    const Variant ids = Variant::empty(texts.variant);
    if (const attacca::Snapshot snapshot = playback.steered->snapshot()) {
        for (const char* id : attacca::items(snapshot->active_layers)) ids.call("append", {id});
    }
    return ids;
}

Variant follow(Playback& playback, Arguments given) {
    const auto* leader = static_cast<Playback*>(Class::instance_of(given[0], playback_type.class_name));
    if (leader == nullptr || leader->steered == playback.own) return {};
    playback.steered = leader->steered;
    playback.follows = true;
    return {};
}

template <auto Adopt>
Variant take_score(const Playback& playback, Arguments given) {
    const auto* stream = static_cast<Stream*>(Class::instance_of(given[0], stream_type.class_name));
    if (stream != nullptr && stream->score.get() != nullptr) return accepted((*playback.steered.*Adopt)(stream->score));
    report(true, "a score must be an AudioStreamAttacca that has loaded");
    return false;
}

Variant save(const Playback& playback, Arguments /*given*/) {
    const auto saved = playback.steered->save();
    return accepted(saved) ? *saved : std::string{};
}

void add_commands(Class& playback) {
    each_command([&](const char* method, std::vector<Parameter> parameters, auto send) {
        playback.add(method_of<Playback>(
            method, flag, std::move(parameters),
            [send](const Playback& it, Arguments given) { return accepted(send(*it.steered, given)); }));
    });
}

}  // namespace

Variant new_playback(const attacca::Score& score, std::uint64_t seed, bool held) {
    const Variant made = Variant::singleton("ClassDB").call("instantiate", {playback_type.class_name});
    const auto rate = static_cast<std::uint32_t>(Variant::singleton("AudioServer").call("get_mix_rate").number());
    auto engine = attacca::Engine::create(score, {.rate = rate, .seed = seed});
    if (!accepted(engine)) return made;
    Playback& playback = self(Class::instance_of(made, playback_type.class_name));
    playback.beginning = *engine->save();
    if (held) engine->pause();
    *playback.own = *std::move(engine);
    return made;
}

void define_playback() {
    using Given = const GDExtensionConstTypePtr*;
    Class& playback = Class::define<Playback>(playback_type.class_name, "AudioStreamPlayback");
    playback.override("_start", 373806689, start);
    playback.override("_seek", 373806689, seek);
    playback.override("_mix", 925936155, mix);
    playback.override("_stop", 3218959716, [](void* instance, Given, void*) { self(instance).playing = false; });
    playback.override("_is_playing", 36873697, [](void* instance, Given, void* result) {
        *static_cast<GDExtensionBool*>(result) = self(instance).playing ? 1 : 0;
    });
    playback.override("_get_playback_position", 1740695150, [](void* instance, Given, void* result) {
        *static_cast<double*>(result) = std::max(0.0, self(instance).steered->position().seconds);
    });

    add_commands(playback);
    playback.add(method_of<Playback>("get_warnings", text, {},
                                     [](const Playback&, Arguments) { return attacca_last_warning(); }));
    playback.add(method_of<Playback>("save", text, {}, save));
    playback.add(
        method_of<Playback>("get_position", dictionary, {{"player", text, [] { return Variant{""}; }}}, get_position));
    playback.add(method_of<Playback>("poll_event", dictionary, {}, poll_event));
    playback.add(method_of<Playback>("get_active_layers", texts, {}, get_active_layers));
    playback.add(
        method_of<Playback>("set_score", flag, {{"score", stream_type}}, take_score<&attacca::Engine::register_score>));
    playback.add(
        method_of<Playback>("reload_score", flag, {{"score", stream_type}}, take_score<&attacca::Engine::reload>));
    playback.add(method_of<Playback>("follow", nothing, {{"leader", playback_type}}, follow));
}
