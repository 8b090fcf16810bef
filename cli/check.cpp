#include <nlohmann/json.hpp>

#include <print>

#include "session.hpp"
#include "terminal.hpp"

namespace cli {
namespace {

using json = nlohmann::ordered_json;

void add_diagnostics(json& list, const attacca::Report& report) {
    if (!report) return;
    for (const attacca_diagnostic& each : std::span{report->diagnostics, report->count}) {
        list.push_back({{"severity", each.is_error != 0 ? "error" : "warning"},
                        {"file", report->files[&each - report->diagnostics]},
                        {"line", each.line},
                        {"column", each.column},
                        {"message", each.message}});
    }
}

}  // namespace

void check(const Options& options) {
    attacca::Report loading;
    attacca::Report testing;
    const auto score = attacca::Score::load(options.score.c_str(), nullptr, &loading);
    if (!loading) require(score);
    const bool sound = score && score->check(&testing);
    print_report(loading);
    print_report(testing);

    const json contract = score ? contract_of(*score) : json::object();
    if (options.json) {
        json result{{"ok", sound}, {"diagnostics", json::array()}};
        add_diagnostics(result["diagnostics"], loading);
        add_diagnostics(result["diagnostics"], testing);
        result.update(contract);
        std::println("{}", json_text(result, 2));
    } else if (sound) {
        std::println("{} is sound: {}, {}, {}, {}, {} met", printable(options.score),
                     counted(contract["states"].size(), "state"), counted(contract["segments"].size(), "segment"),
                     counted(contract["stems"].size(), "stem"), counted(contract["layers"].size(), "layer"),
                     counted(contract["expectations"].size(), "expectation"));
    }
    if (!sound) throw Failure{""};
}

}  // namespace cli
