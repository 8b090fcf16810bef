#include <print>
#include <sstream>

#include "device.hpp"
#include "embedded.hpp"
#include "live.hpp"

namespace cli {
namespace {

constexpr double tour_seconds = 90;

// The comment after a cue is its narration.
std::vector<Remark> remarks_in(std::string_view cues) {
    std::vector<Remark> remarks;
    std::istringstream lines{std::string{cues}};
    for (std::string line; std::getline(lines, line);) {
        const std::size_t comment = line.find("# ");
        if (comment != std::string::npos && comment > 0) remarks.push_back({std::stod(line), line.substr(comment + 2)});
    }
    return remarks;
}

}  // namespace

void demo(Options options) {
    options.score = "demo/score.toml";
    options.cues = "demo/tour.txt";
    options.files = embedded_file_system();
    options.seconds = tour_seconds;
    const std::vector<Remark> remarks = remarks_in(embedded_files().at(options.cues));
    std::string reason;
    if (options.output.empty()) {
        try {
            Session session{options, ATTACCA_METERS};
            perform(options, session, session.length(), remarks);
            return;
        } catch (const NoDevice&) {
            reason = "There is no sound device, so the";
            options.output = "attacca-demo.wav";
        }
    }
    render(options);
    if (options.output == "-") return;
    std::println("{} tour is in {}. This is what happens in it:\n", reason.empty() ? "The" : reason, options.output);
    for (const Remark& remark : remarks) std::println("{}", timed_line(remark.seconds, remark.text));
}

}  // namespace cli
