#include <algorithm>
#include <format>
#include <print>

#include "session.hpp"
#include "staged_file.hpp"
#include "tools.hpp"

namespace cli {
namespace {

using namespace attacca::authoring;

constexpr std::size_t most_waits_shown = 8;

void print(const Audit& audit) {
    std::string text;
    for (const Finding& each : audit.findings) {
        text += std::format("{}{}: {}: {} [{}]\n    {}\n", audit.file_of(each.line),
                            each.line.line > 0 ? std::format(":{}", each.line.line) : "", name_of(each.severity),
                            each.message, each.kind, each.advice);
    }
    std::size_t width = 8;
    for (const Loudness& each : audit.states) width = std::max(width, width_of(each.state) + 2);
    text += std::format("{}{}   LUFS   dBTP\n", audit.findings.empty() ? "" : "\n", padded("State", width));
    for (const Loudness& each : audit.states) {
        text +=
            padded(each.state, width) +
            (each.loudness ? std::format("{:7.1f}{:7.1f}\n", *each.loudness, each.true_peak.value_or(0)) : " silent\n");
    }
    if (!audit.waits.empty()) text += "\nThe longest waits\n";
    for (const Wait& each : std::span{audit.waits}.first(std::min(audit.waits.size(), most_waits_shown)))
        text += std::format("{:6.2f} s  {} → {}\n", each.seconds, each.from, each.to);
    if (audit.waits.size() > most_waits_shown)
        text += std::format("and {} more, which --json lists\n", audit.waits.size() - most_waits_shown);
    std::println("{}\nHeard {}, {} and {}: {}, {}.", printable(text), counted(audit.seams, "seam"),
                 counted(audit.changes, "change"), counted(audit.stingers, "stinger"),
                 counted(audit.count(Severity::error), "error"), counted(audit.count(Severity::warning), "warning"));
}

}  // namespace

void audit(const Options& options) {
    if (options.json && options.output == "-")
        throw Failure{"the JSON and the page cannot share standard output", wrong_call};
    const Audit result =
        with_progress([&](const auto& progress) { return attacca::authoring::audit(options.score, progress); });
    if (!options.output.empty()) {
        for (const std::string& input : result.inputs) protect(input, options.output);
        StagedFile page{options.output};
        page.write(result.html());
        page.commit();
    }
    if (options.json) {
        std::println("{}", result.json());
    } else if (options.output != "-") {
        print(result);
    }
    if (result.count(Severity::error) > 0) throw Failure{""};
}

}  // namespace cli
