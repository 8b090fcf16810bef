#include <deque>
#include <nlohmann/json.hpp>

#include "api/boundary.hpp"
#include "base/text.hpp"
#include "saves/words.hpp"

using namespace attacca;
using namespace attacca::api;

namespace {

static_assert(static_cast<int>(Cause::Kind::new_score) == ATTACCA_CAUSE_NEW_SCORE);

const char* lasting_name(const Link& link, const Score* score, EventSubject kind, std::uint32_t index) {
    return score != nullptr && index != StateId::none ? link.binding_of(score)->name_of(kind, index) : "";
}

// `coming` is the same player once the commands that have been sent have been obeyed.
attacca_position position_of(const Link& link, const Player& player, const Player& coming) {
    const EngineStatus& status = link.status();
    const Frame now = status.state.now;
    const StateChanger& changer = player.changer();
    const MusicPosition place = player.timeline(now).position();
    const auto name = [&](StateRef state) {
        return lasting_name(link, state.score, EventSubject::state, state.id.index);
    };
    const char* requested = name(coming.changer().request().to);
    // A request that has yet to be planned replaces the pending change.
    const bool is_planned = requested == name(changer.request().to) && !changer.has_news();
    const Change* change =
        is_planned || (changer.pending() != nullptr && requested == name(changer.pending()->request.to))
            ? changer.pending()
            : nullptr;
    const char* unplanned = !is_planned && requested != name(changer.state()) ? requested : "";
    return {
        .size = sizeof(attacca_position),
        .paused = status.paused || player.gate().paused() ? 1 : 0,
        .frame = status.rendered.index,
        .state = name(changer.state()),
        .segment = lasting_name(link, place.score, EventSubject::segment, place.segment.index),
        .seconds = place.seconds,
        .bar = place.counted ? place.count.bar + 1 : 0,
        .beat = place.counted ? place.count.beat + 1 : 0,
        .beats_in_bar = place.beats_in_bar,
        .beat_fraction = place.count.fraction,
        .tempo = place.tempo,
        .pending_state = change != nullptr ? name(change->request.to) : unplanned,
        .pending_frame = change != nullptr ? (status.rendered + player.frames_until(change->sync, now)).index : -1,
        .cause = static_cast<attacca_cause>(changer.cause().kind),
        .rule_line = changer.cause().line,
        .transition_line = changer.transition_line(),
        .player = player.name(),
        .requested_state = requested,
        .speed = player.tape().speed(now),
    };
}

// A player that only a score on its way has is not yet in the status.
Result<attacca_position> position_of(Link& link, std::string_view name) {
    const auto find = [&](const Conductor& conductor) {
        const PlayerId id = name.empty() ? Score::main_player : conductor.score().players.find(name);
        return id ? &conductor.players()[id.index] : nullptr;
    };
    const Player* player = find(link.status().state.conductor);
    const Player* coming = find(link.predicted_requests());
    if (player == nullptr && coming == nullptr)
        return fail(unknown_name("player", name, link.newest()->binding->score->players.names()), Fault::unknown_name);
    return position_of(link, player != nullptr ? *player : *coming, coming != nullptr ? *coming : *player);
}

// Owns the lists of names in a struct that is handed to the caller.
class Lists {
public:
    template <class Names>
    attacca_names of(Names&& names) {
        NameList& list = lists_.emplace_back();
        for (const auto& name : std::forward<Names>(names)) list.add(name);
        return list.view();
    }

    attacca_names of_layers(const Score& score, const LayerSet& layers) {
        std::vector<std::string_view> names;
        for (const LayerId id : score.layers.ids()) {
            if (layers[id.index]) names.emplace_back(score.layers.name(id));
        }
        return of(names);
    }

private:
    std::deque<NameList> lists_;
};

struct Evaluation : attacca_evaluation {
    explicit Evaluation(const Controller::Evaluation& result) : attacca_evaluation{} {
        active = lists.of_layers(*result.score, result.after);
        added = lists.of_layers(*result.score, result.after & ~result.before);
        removed = lists.of_layers(*result.score, result.before & ~result.after);
    }

    Lists lists;
};

struct Snapshot : attacca_snapshot {
    Snapshot(Link& link, const Engine& engine, bool has_score) : attacca_snapshot{} {
        const EngineStatus& status = link.status();
        const Director& director = status.state.conductor.director();
        const Score& score = status.state.conductor.score();
        registered = has_score ? 1 : 0;
        layer_count = static_cast<std::uint32_t>(score.layers.size());
        take_players(link, status.state.conductor);
        take_expectations(score);
        tags = lists.of(director.tags().all());
        parameters = lists.of(score.parameters.names());
        for (const ParameterId id : score.parameters.ids()) values.push_back(director.situation().values[id.index]);
        parameter_values = values.data();
        if (!status.stem_peaks.empty()) {
            stems = lists.of(score.stems.names());
            for (const float peak : status.stem_peaks) peaks.push_back(status.voices_heard > 0 ? peak : 0);
            stem_peaks = peaks.data();
        }
        voices_heard = static_cast<std::uint32_t>(status.voices_heard);
        memory = engine.store().bytes_fixed() + status.bytes_cached;
        late_reads = status.reads.late_reads;
        dropouts = status.reads.dropouts;
        failed_reads = status.reads.failed_reads;
        lost_events = status.lost_events;
    }

    void take_players(Link& link, const Conductor& conductor) {
        const Score& score = conductor.score();
        std::array<LayerSet, 3> layers;
        std::vector<std::string_view> pushes;
        for (const Player& player : conductor.players()) {
            voices += static_cast<std::uint32_t>(player.plan().voices().size());
            voices_refused += player.plan().voices_refused();
            if (!player.id()) continue;
            attacca_position& place = places.emplace_back(*position_of(link, player.name()));
            // The snapshot may outlive the engine.
            for (const char** name :
                 {&place.state, &place.segment, &place.pending_state, &place.player, &place.requested_state})
                *name = pool.keep(*name).c_str();
            place_list.push_back(&place);
            layers[0] |= player.layering().announced();
            layers[1] |= player.layering().last_added();
            layers[2] |= player.layering().last_removed();
            for (const StateStack::Entry& entry : player.stack().entries()) {
                if (entry.pushes > 0) pushes.emplace_back(entry.state.score->states.name(entry.state.id));
            }
        }
        position = place_list.front();
        players = place_list.data();
        player_count = static_cast<std::uint32_t>(place_list.size());
        pushed = lists.of(pushes);
        active_layers = lists.of_layers(score, layers[0]);
        last_added = lists.of_layers(score, layers[1]);
        last_removed = lists.of_layers(score, layers[2]);
    }

    void take_expectations(const Score& score) {
        std::vector<std::string_view> held;
        std::vector<std::string_view> failed;
        for (const Expectation& each : score.expectations) (each.unmet.empty() ? held : failed).emplace_back(each.id);
        expectations_held = lists.of(held);
        expectations_failed = lists.of(failed);
    }

    NamePool pool;
    std::deque<attacca_position> places;
    std::vector<const attacca_position*> place_list;
    Lists lists;
    std::vector<double> values;
    std::vector<float> peaks;
};

nlohmann::json json_of(const attacca_position& at) {
    return {{"frame", at.frame},
            {"player", at.player},
            {"paused", at.paused != 0},
            {"speed", at.speed},
            {"state", at.state},
            {"requested_state", at.requested_state},
            {"segment", at.segment},
            {"seconds", at.seconds},
            {"bar", at.bar},
            {"beat", at.beat},
            {"beats_in_bar", at.beats_in_bar},
            {"beat_fraction", at.beat_fraction},
            {"tempo", at.tempo},
            {"pending_state", at.pending_state},
            {"pending_frame", at.pending_frame},
            {"cause", words_for(Cause::Kind{})[static_cast<std::size_t>(at.cause)]},
            {"rule_line", at.rule_line},
            {"transition_line", at.transition_line}};
}

std::string json_of(const attacca_snapshot& snapshot) {
    using nlohmann::json;
    const auto list = [](attacca_names names) {
        return std::vector<std::string>(names.items, names.items + names.count);
    };
    const auto table = [](attacca_names names, const auto* values) {
        json entries = json::object();
        for (std::uint32_t index = 0; index < names.count; ++index) entries[names.items[index]] = values[index];
        return entries;
    };
    json all = json_of(*snapshot.position);
    for (const attacca_position* each : std::span{snapshot.players, snapshot.player_count})
        all["players"].push_back(json_of(*each));
    all.update({{"pushed", list(snapshot.pushed)},
                {"voices_heard", snapshot.voices_heard},
                {"active_layers", list(snapshot.active_layers)},
                {"tags", list(snapshot.tags)},
                {"parameters", table(snapshot.parameters, snapshot.parameter_values)},
                {"peaks", table(snapshot.stems, snapshot.stem_peaks)}});
    return all.dump(-1, ' ', false, json::error_handler_t::replace);
}

}  // namespace

attacca_result attacca_poll_event(attacca_engine* engine, attacca_event* event) {
    return guarded({{"engine", engine}, {"event", event}}, [&] {
        // Checked first, so that a faulty call does not use up an event.
        if (auto sized = write_sized(event, {0, ATTACCA_EVENT_NONE, 0, "", 0, 0, ""}); !sized) return sized;
        const std::optional<ReportedEvent> next = engine->poll();
        if (!next) return Result<>{};
        return write_sized(event, {0, std::to_underlying(next->type) + 1, next->frame.index, next->name, next->bar,
                                   next->beat, next->player});
    });
}

const char* attacca_event_type_name(attacca_event_type type) {
    return type > 0 && type <= std::ssize(event_specs) ? event_specs[static_cast<std::size_t>(type) - 1].name.data()
                                                       : "none";
}

attacca_result attacca_get_position(attacca_engine* engine, attacca_position* position) {
    return attacca_get_position_on(engine, position, nullptr);
}

attacca_result attacca_get_position_on(attacca_engine* engine, attacca_position* position, const char* player) {
    return guarded({{"engine", engine}, {"position", position}}, [&] {
        return position_of(*Link::Access{engine->link()}, player != nullptr ? player : "")
            .and_then([&](const attacca_position& place) { return write_sized(position, place); });
    });
}

attacca_result attacca_snapshot_take(attacca_engine* engine, const attacca_snapshot** snapshot) {
    clear_outputs(snapshot);
    return guarded({{"engine", engine}, {"snapshot", snapshot}}, [&] {
        // So that its count of memory leaves out what has just been let go.
        std::ignore = Link::Access{engine->link()};
        const Link::Access link{engine->link()};
        *snapshot = new Snapshot{*link, *engine, engine->controller().has_score(*link)};
        return Result<>{};
    });
}

attacca_result attacca_snapshot_describe(const attacca_snapshot* snapshot, char** json) {
    clear_outputs(json);
    return guarded({{"snapshot", snapshot}, {"json", json}}, [&] { return hand_over(json_of(*snapshot), json); });
}

void attacca_snapshot_free(const attacca_snapshot* snapshot) { delete static_cast<const Snapshot*>(snapshot); }

attacca_result attacca_evaluate(attacca_engine* engine, const attacca_situation* situation,
                                const attacca_evaluation** evaluation) {
    clear_outputs(evaluation);
    return guarded({{"engine", engine}, {"situation", situation}, {"evaluation", evaluation}}, [&] {
        return named_situation(situation)
            .and_then([&](const NamedSituation& named) { return engine->controller().evaluate(named); })
            .transform([&](const Controller::Evaluation& result) { *evaluation = new Evaluation{result}; });
    });
}

void attacca_evaluation_free(const attacca_evaluation* evaluation) {
    delete static_cast<const Evaluation*>(evaluation);
}
