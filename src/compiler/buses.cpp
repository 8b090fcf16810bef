#include <format>

#include "base/math.hpp"
#include "compiler/build.hpp"

namespace attacca {
namespace {

void read_control_curve(Build& build, const Value& entry, std::size_t index) {
    const BusControl& control = bus_controls[index];
    auto curve = build.mapping(entry["parameter"], entry[control.name], control.unit, control.low, control.high);
    if (!curve) return;
    for (Mapping::Point& point : curve->points) point.out = control.amount(point.out);
    build.score.buses[build.bus(entry["bus"], Score::music_bus)].curves[index].push_back(*curve);
}

void read_bus(Build& build, const Value& entry, BusId id) {
    if (!entry.table_of(keys::bus)) return;
    Bus& bus = build.score.buses[id];
    if (id != Score::master) {
        bus.parent = build.bus(entry["parent"], Score::master);
    } else if (entry["parent"]) {
        entry["parent"].key_error("'master' has no parent");
    }
    bus.gain = entry["gain"].gain().value_or(1);
    for (std::size_t index = 0; index < bus_controls.size(); ++index) {
        const BusControl& control = bus_controls[index];
        const Value value = entry[control.name];
        const auto given = control.unit.empty() ? value.number(control.low, control.high)
                                                : value.quantity(control.unit, control.low, control.high);
        bus.amounts[index] = control.amount(given.value_or(control.off));
    }
    if (const auto ceiling = entry["limit"].quantity("dB", -40, limits::loudest_db))
        bus.ceiling = math::gain_of_db(*ceiling);
}

bool feeds(const Score& score, BusId bus, BusId other) {
    for (std::size_t steps = 0; bus && steps < limits::buses; ++steps, bus = score.buses[bus].parent) {
        if (bus == other) return true;
    }
    return false;
}

void read_duck(Build& build, const Value& entry, Duck& duck) {
    if (!entry.table_of(keys::duck)) return;
    duck.bus = build.bus(entry["bus"], Score::music_bus);
    const double by = entry["by"].quantity("dB", -1e15, 1e15).value_or(-6);
    if (by > 0) entry["by"].error(std::format("a duck turns its bus down: write by = {}", -by));
    duck.gain = math::gain_of_db(std::min(by, 0.0));
    duck.attack = build.duration(entry["attack"]).value_or(Duration{0.3});
    duck.release = build.duration(entry["release"]).value_or(Duration{0.5});
    duck.key = build.bus(entry["key"], {});
    duck.threshold = math::gain_of_db(entry["threshold"].quantity("dB", -59, 0).value_or(-40));
    duck.hold = build.duration(entry["hold"]).value_or(Duration{0.25});
    if (duck.key && feeds(build.score, duck.bus, duck.key)) {
        entry["key"].error("the key bus carries the bus that is ducked, so the duck would trigger itself");
    }
}

}  // namespace

void read_buses(Build& build, const Value& section) {
    build.each_declared(build.score.buses, section, [&](const Value& entry, BusId id) { read_bus(build, entry, id); });
    build.each_declared(build.score.buses, section, [&](const Value& entry, BusId id) {
        if (entry["parent"] && !feeds(build.score, id, Score::master)) {
            entry["parent"].error(
                std::format("the parents of '{}' go round in a cycle and never reach 'master'", entry.key()));
        }
    });
}

void read_ducks(Build& build, const Value& section) {
    build.each_declared(build.score.ducks, section,
                        [&](const Value& entry, DuckId id) { read_duck(build, entry, build.score.ducks[id]); });
}

void read_curves(Build& build, const Value& section) {
    Score& score = build.score;
    for (const Value& entry : section.items()) {
        if (!entry.table_of(keys::curve)) continue;
        const Value parameter = entry.required("parameter");
        const auto moved = [&](const BusControl& control) { return bool{entry[control.name]}; };
        const bool of_a_bus = std::ranges::any_of(bus_controls, moved);
        if (entry["stem"] && entry["level"] && !entry["bus"] && !of_a_bus) {
            const StemId stem = entry["stem"].reference(score.stems, "stem");
            const auto curve = build.mapping(parameter, entry["level"], "dB", -200, limits::loudest_db);
            if (!stem || !curve) continue;
            score.stems[stem].curve = score.gain_curves.declare(score.stems.name(stem));
            score.gain_curves[score.stems[stem].curve].curves.push_back(*curve);
        } else if (of_a_bus && !entry["stem"] && !entry["level"]) {
            for (std::size_t index = 0; index < bus_controls.size(); ++index) {
                if (moved(bus_controls[index])) read_control_curve(build, entry, index);
            }
        } else {
            entry.error("a curve takes either 'stem' and 'level', or 'bus' and an effect such as 'lowpass'");
        }
    }
}

}  // namespace attacca
