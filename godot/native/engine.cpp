#include "engine.hpp"

#include <memory>

#include "output.hpp"
#include "score.hpp"

using namespace godot;

namespace {

constexpr Type playback_type{GDEXTENSION_VARIANT_TYPE_OBJECT, "AudioStreamPlayback"};
constexpr Type texts{GDEXTENSION_VARIANT_TYPE_PACKED_STRING_ARRAY};

struct NativeEngine {
    std::shared_ptr<Mixdown> mixdown = std::make_shared<Mixdown>();
};

bool accepted(const attacca::Status& status) {
    if (!status.message().empty()) report(!status, status.message());
    return static_cast<bool>(status);
}

const attacca::Score& score_of(const Variant& object) {
    static const attacca::Score none;
    const auto* native = Class::instance_of<NativeScore>(object, score_type);
    return native != nullptr ? native->score : none;
}

Variant open_engine(const NativeEngine& self, Arguments given) {
    auto engine = attacca::Engine::create(score_of(given[0]), {.rate = static_cast<std::uint32_t>(given[1].whole()),
                                                               .seed = static_cast<std::uint64_t>(given[2].whole())});
    if (!accepted(engine)) return false;
    self.mixdown->beginning = *engine->save();
    self.mixdown->engine = *std::move(engine);
    return true;
}

Variant send(const NativeEngine& self, Arguments given) {
    const std::string name = given[1].text();
    const std::string player = given[4].text();
    const double fade = given[3].number();
    return accepted(self.mixdown->engine.send({0, static_cast<attacca_command_type>(given[0].whole()), name.c_str(),
                                               given[2].number(), fade, fade, 0, player.c_str()}));
}

Variant get_position(const NativeEngine& self, Arguments given) {
    const attacca_position at = self.mixdown->engine.position(given[0].text().c_str());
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

Variant poll_event(const NativeEngine& self, Arguments /*given*/) {
    const auto event = self.mixdown->engine.poll_event();
    if (!event) return Variant::dictionary({});
    return Variant::dictionary({{"type", attacca_event_type_name(event->type)},
                                {"frame", event->frame},
                                {"name", event->name},
                                {"player", event->player},
                                {"bar", event->bar},
                                {"beat", event->beat}});
}

Variant set_score(const NativeEngine& self, Arguments given) {
    const attacca::Engine& engine = self.mixdown->engine;
    return accepted(given[1].flag() ? engine.reload(score_of(given[0])) : engine.register_score(score_of(given[0])));
}

Variant save(const NativeEngine& self, Arguments /*given*/) {
    const auto saved = self.mixdown->engine.save();
    return accepted(saved) ? *saved : std::string{};
}

Variant route(const NativeEngine& self, Arguments given) {
    std::vector<std::string> buses(static_cast<std::size_t>(given[0].call("size").whole()));
    for (std::int64_t index = 0; std::string& bus : buses) bus = given[0].call("get", {index++}).text();
    self.mixdown->route(std::move(buses));
    return {};
}

}  // namespace

void define_engine() {
    Class& engine = Class::define<NativeEngine>("AttaccaNativeEngine", "RefCounted");
    const auto add = [&](const char* name, Type result, std::vector<Parameter> parameters, auto body) {
        engine.add<NativeEngine>(name, result, std::move(parameters), body);
    };
    add("open", flag, {{"score", score_type}, {"rate", whole}, {"seed", whole}}, open_engine);
    add("send", flag, {{"type", whole}, {"name", text}, {"value", number}, {"fade", number}, {"player", text}}, send);
    add("set_score", flag, {{"score", score_type}, {"on_the_bar", flag}}, set_score);
    add("save", text, {}, save);
    add("get_position", dictionary, {{"player", text}}, get_position);
    add("poll_event", dictionary, {}, poll_event);
    add("route", nothing, {{"buses", texts}}, route);
    add("get_warnings", text, {}, [](const NativeEngine&, Arguments) { return attacca_last_warning(); });
    add("describe", text, {}, [](const NativeEngine& self, Arguments) { return *self.mixdown->engine.describe(); });
    add("make_output", playback_type, {{"bus", text}},
        [](const NativeEngine& self, Arguments given) { return new_output(self.mixdown, given[0].text()); });
}
