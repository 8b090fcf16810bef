#include <deque>
#include <nlohmann/json.hpp>

#include "api/boundary.hpp"
#include "conductor/whereabouts.hpp"

using namespace attacca;
using namespace attacca::api;

namespace {

static_assert(static_cast<int>(Event::Kind::stop) + 1 == ATTACCA_EVENT_STOP &&
              static_cast<int>(Cause::Kind::new_score) == ATTACCA_CAUSE_NEW_SCORE);

template <class T>
const char* kept_name(NamePool& pool, const Catalog<T>& catalog, std::uint32_t index) {
    return index < catalog.slots() ? pool.keep(catalog.name({index})).c_str() : "";
}

const char* subject_of(const Event& event, const Score& score, NamePool& pool) {
    switch (event.kind) {
        case Event::Kind::state:
        case Event::Kind::stop: return kept_name(pool, score.states, event.subject);
        case Event::Kind::marker: return kept_name(pool, score.markers, event.subject);
        case Event::Kind::stinger: return kept_name(pool, score.stingers, event.subject);
        case Event::Kind::layer_added:
        case Event::Kind::layer_removed: return kept_name(pool, score.layers, event.subject);
        default: return kept_name(pool, score.segments, event.subject);
    }
}

attacca_position position_of(const Controller::View& view, Clock clock, NamePool& pool) {
    const Score& score = *view.stage.score;
    const Still& still = view.bulletin.still;
    const Change& change = still.show.change;
    const Whereabouts place = whereabouts(still.show, score, clock, still.now);
    return {
        .size = sizeof(attacca_position),
        .paused = view.bulletin.paused ? 1 : 0,
        .frame = view.bulletin.rendered.index,
        .state = kept_name(pool, score.states, still.show.state.index),
        .segment = kept_name(pool, score.segments, place.segment.index),
        .seconds = place.seconds,
        .bar = place.counted ? place.count.bar + 1 : 0,
        .beat = place.counted ? place.count.beat + 1 : 0,
        .beats_in_bar = place.beats_in_bar,
        .beat_fraction = place.count.fraction,
        .tempo = place.tempo,
        .pending_state = change.pending ? kept_name(pool, score.states, change.request.to.index) : "",
        .pending_frame = change.pending ? (view.bulletin.rendered + (change.sync.frame() - still.now)).index : -1,
        .cause = static_cast<attacca_cause>(change.request.cause.kind),
        .rule_line = change.request.cause.line,
        .transition_line = change.transition_line,
    };
}

// Owns the lists of names in a struct that is handed to the caller.
class Lists {
public:
    template <class Names>
    attacca_names of(const Names& names) {
        NameList& list = lists_.emplace_back();
        for (const auto& name : names) list.add(name);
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
    Snapshot(const Controller::View& view, Clock clock) : attacca_snapshot{}, place(position_of(view, clock, pool)) {
        const Score& score = *view.stage.score;
        const Bulletin& bulletin = view.bulletin;
        const Performance& show = bulletin.still.show;
        position = &place;
        registered = view.registered ? 1 : 0;
        layer_count = static_cast<std::uint32_t>(score.layers.ids().size());
        active_layers = lists.of_layers(score, show.layering.announced);
        last_added = lists.of_layers(score, show.layering.last_added);
        last_removed = lists.of_layers(score, show.layering.last_removed);
        take_expectations(score);
        tags = lists.of(show.tags);
        parameters = lists.of(score.parameters.names());
        for (const ParameterId id : score.parameters.ids()) values.push_back(show.situation.values[id.index]);
        parameter_values = values.data();
        if (!bulletin.stem_peaks.empty()) {
            stems = lists.of(score.stems.names());
            for (const StemId id : score.stems.ids())
                peaks.push_back(bulletin.voices_heard > 0 ? bulletin.stem_peaks[id.index] : 0);
            stem_peaks = peaks.data();
        }
        voices = static_cast<std::uint32_t>(show.plan.voices.size());
        voices_heard = static_cast<std::uint32_t>(bulletin.voices_heard);
        voices_refused = show.voices_refused;
        memory = view.stage.store->bytes_fixed() + bulletin.bytes_cached;
        late_reads = bulletin.mishaps.late_reads;
        dropouts = bulletin.mishaps.dropouts;
        failed_reads = bulletin.mishaps.failed_reads;
        lost_events = bulletin.lost_events;
    }

    void take_expectations(const Score& score) {
        std::vector<std::string_view> held;
        std::vector<std::string_view> failed;
        for (const Expectation& each : score.expectations) (each.unmet.empty() ? held : failed).emplace_back(each.id);
        expectations_held = lists.of(held);
        expectations_failed = lists.of(failed);
    }

    NamePool pool;
    attacca_position place;
    Lists lists;
    std::vector<double> values;
    std::vector<float> peaks;
};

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
    const attacca_position& at = *snapshot.position;
    constexpr std::array causes{"game", "start", "rule", "end", "new_score"};
    const json all{{"frame", at.frame},
                   {"paused", at.paused != 0},
                   {"state", at.state},
                   {"segment", at.segment},
                   {"seconds", at.seconds},
                   {"bar", at.bar},
                   {"beat", at.beat},
                   {"beats_in_bar", at.beats_in_bar},
                   {"beat_fraction", at.beat_fraction},
                   {"tempo", at.tempo},
                   {"pending_state", at.pending_state},
                   {"pending_frame", at.pending_frame},
                   {"cause", causes[static_cast<std::size_t>(at.cause)]},
                   {"rule_line", at.rule_line},
                   {"transition_line", at.transition_line},
                   {"active_layers", list(snapshot.active_layers)},
                   {"tags", list(snapshot.tags)},
                   {"parameters", table(snapshot.parameters, snapshot.parameter_values)},
                   {"peaks", table(snapshot.stems, snapshot.stem_peaks)}};
    return all.dump(-1, ' ', false, json::error_handler_t::replace);
}

}  // namespace

attacca_result attacca_poll_event(attacca_engine* engine, attacca_event* event) {
    return guarded({{"engine", engine}, {"event", event}}, [&] {
        attacca_event next{sizeof next, ATTACCA_EVENT_NONE, 0, "", 0, 0};
        // Checked first, so that a faulty call does not use up an event.
        if (auto sized = write_sized(event, next); !sized) return sized;
        engine->controller().poll([&](const Event& taken, const Score& score, NamePool& pool) {
            next = {sizeof next,       static_cast<attacca_event_type>(taken.kind) + 1,
                    taken.frame.index, subject_of(taken, score, pool),
                    taken.bar,         taken.beat};
        });
        return write_sized(event, next);
    });
}

const char* attacca_event_type_name(attacca_event_type type) {
    static constexpr std::array names{"none",   "state",   "segment",     "loop",          "bar", "beat",
                                      "marker", "stinger", "layer_added", "layer_removed", "end", "stop"};
    return names[type >= 0 && type < std::ssize(names) ? static_cast<std::size_t>(type) : 0];
}

attacca_result attacca_get_position(attacca_engine* engine, attacca_position* position) {
    return guarded({{"engine", engine}, {"position", position}}, [&] {
        return engine->controller().view([&](const Controller::View& view) {
            return write_sized(position, position_of(view, engine->settings().clock, view.names));
        });
    });
}

attacca_result attacca_snapshot_take(attacca_engine* engine, const attacca_snapshot** snapshot) {
    clear_outputs(snapshot);
    return guarded({{"engine", engine}, {"snapshot", snapshot}}, [&] {
        engine->controller().view(
            [&](const Controller::View& view) { *snapshot = new Snapshot{view, engine->settings().clock}; });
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
