#include <algorithm>
#include <charconv>
#include <cmath>
#include <format>
#include <map>
#include <nlohmann/json.hpp>
#include <print>

#include "base/text.hpp"
#include "session.hpp"
#include "terminal.hpp"

namespace cli {
namespace {

using json = nlohmann::ordered_json;
using Row = std::vector<std::string>;

std::string level_text(const json& db) { return db == 0 ? "on" : std::format("{:+g} dB", db.get<double>()); }

// A condition in words. A cell's own row says which state it is, so the top level leaves that out.
std::string condition_text(const json& when, bool nested) {
    Row parts;
    for (const auto& [key, value] : when.items()) {
        if (key == "state" || key == "tag") {
            if (key == "tag" || nested)
                parts.push_back(attacca::joined(value.get<Row>(), key == "tag" ? " and " : " or "));
        } else if (key == "all" || key == "any" || key == "not") {
            Row inner;
            for (const json& each : value) inner.push_back(condition_text(each, true));
            parts.push_back(std::format("{}({})", key == "not" ? "not " : "",
                                        attacca::joined(inner, key == "all" ? " and " : " or ")));
        } else {
            parts.push_back(std::format("{} {:g} to {:g}", key, value[0].get<double>(), value[1].get<double>()));
        }
    }
    return attacca::joined(parts, " and ");
}

// Conditions are long, so a cell holds the number of a note below the table.
class Table {
public:
    explicit Table(const json& contract) : stems_(contract["stems"].get<Row>()) {
        for (const json& layer : contract["layers"]) layers_[layer["id"]] = &layer;
        rows_.push_back(stems_);
        rows_.front().insert(rows_.front().begin(), "");
        for (const json& state : contract["states"]) {
            Row row{state["name"]};
            for (const std::string& stem : stems_)
                row.push_back(state["stems"].contains(stem) ? cell(state["stems"][stem]) : "");
            rows_.push_back(std::move(row));
        }
    }

    void print() const {
        std::vector<std::size_t> widths(stems_.size() + 1);
        for (const Row& row : rows_) {
            for (std::size_t column = 0; column < row.size(); ++column)
                widths[column] = std::max(widths[column], width_of(row[column]));
        }
        for (const Row& row : rows_) {
            std::string line;
            for (std::size_t column = 0; column < row.size(); ++column) line += padded(row[column], widths[column] + 2);
            std::println("{}", printable(line.substr(0, line.find_last_not_of(' ') + 1)));
        }
        for (std::size_t index = 0; index < notes_.size(); ++index) {
            std::println("{}[{}] {}", index == 0 ? "\n" : "", index + 1, printable(notes_[index]));
        }
    }

private:
    std::string cell(const json& stem) {
        Row levels;
        if (!stem["level"].is_null()) levels.push_back(level_text(stem["level"]));
        for (const json& id : stem["layers"]) {
            const json& layer = *layers_.at(id);
            if (layer["gain"].is_null()) continue;
            std::string note = condition_text(layer["when"], false);
            if (!note.empty()) note.insert(0, "with ");
            if (!layer["group"].is_null())
                note += std::format("{}if first of its group, {}", note.empty() ? "" : ", ",
                                    layer["group"].get<std::string>());
            levels.push_back(level_text(layer["gain"]) + mark_for(note));
        }
        return levels.empty() ? "-" : attacca::joined(levels, ", ");
    }

    std::string mark_for(const std::string& note) {
        if (note.empty()) return "";
        const auto known = std::ranges::find(notes_, note) - notes_.begin();
        if (known == std::ssize(notes_)) notes_.push_back(note);
        return std::format(" [{}]", known + 1);
    }

    Row stems_;
    std::map<std::string, const json*> layers_;
    std::vector<Row> rows_;
    Row notes_;
};

attacca::Layers resolved(const attacca::Score& score, const Options& options) {
    attacca::Situation situation{options.state.c_str()};
    Row settings = options.settings;
    for (std::string& setting : settings) {
        const std::size_t equals = setting.rfind('=');
        double value = NAN;
        const char* end = setting.data() + setting.size();
        if (equals == std::string::npos || std::from_chars(setting.data() + equals + 1, end, value).ptr != end ||
            std::isnan(value)) {
            throw Failure{std::format("--set needs a name and a number, as in intensity=0.8, not '{}'", setting),
                          wrong_call};
        }
        setting.resize(equals);
        situation.settings.push_back({setting.c_str(), value});
    }
    for (const std::string& tag : options.tags) situation.tags.push_back(tag.c_str());
    auto layers = score.resolve(situation);
    require(layers);
    return *std::move(layers);
}

}  // namespace

void layers(const Options& options) {
    const attacca::Score score = load_score(options);
    if (options.state.empty()) {
        const json contract = contract_of(score);
        if (!options.json) Table{contract}.print();
        if (options.json)
            std::println("{}", json_text({{"stems", contract["stems"]}, {"states", contract["states"]}}, 2));
        return;
    }
    const attacca::Layers result = resolved(score, options);
    if (options.json) {
        std::println("{}", json_text({{"active", result.active}, {"removed", result.removed}}));
        return;
    }
    for (const std::string& id : result.active) std::println("active   {}", printable(id));
    for (const std::string& id : result.removed) std::println("removed  {}", printable(id));
    if (result.active.empty() && result.removed.empty()) std::println("The score has no layers.");
}

}  // namespace cli
