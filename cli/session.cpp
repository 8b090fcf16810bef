#include "session.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <format>
#include <nlohmann/json.hpp>

#include <print>
#include "staged_file.hpp"
#include "terminal.hpp"

namespace cli {
namespace {

// Leaves room in the engine's queue for keys, and for the change of score that playing a file makes.
constexpr std::size_t most_cues_ahead = 900;

template <class T>
T reported(attacca::Outcome<T> outcome, const attacca::Report& report) {
    print_report(report);
    if (!outcome) throw Failure{report ? "" : outcome.message()};
    return *std::move(outcome);
}

}  // namespace

attacca::Score load_score(const Options& options, std::string* warnings) {
    attacca::Report report;
    auto score = attacca::Score::load(options.score.c_str(), options.files, &report);
    if (!score) return reported(std::move(score), report);
    if (warnings != nullptr) *warnings = report->text;
    return *std::move(score);
}

attacca::Engine start_engine(const attacca::Score& score, const Options& options, std::uint32_t flags) {
    if (options.cache == 0) flags |= ATTACCA_NO_CACHE;
    const attacca_config config{0, options.rate, options.seed, options.cache, flags, options.files};
    return reported(attacca::Engine::create(score, config), nullptr);
}

Session::Session(const Options& options, std::uint32_t flags, std::shared_ptr<const attacca::Score> score)
    : options_(options),
      score_(score ? std::move(score) : std::make_shared<const attacca::Score>(load_score(options))) {
    attacca::Report report;
    if (!options.cues.empty())
        cues_ = reported(score_->load_cues(options.cues.c_str(), options.rate, options.files, &report), report);
    engine_ = start_engine(*score_, options, flags);
}

std::int64_t Session::length() const {
    if (options_.seconds) return std::llround(*options_.seconds * options_.rate);
    const nlohmann::ordered_json contract = contract_of(*score_);
    double longest = 0;
    for (const auto& segment : contract["segments"]) longest = std::max(longest, segment["seconds"].get<double>());
    const std::int64_t last_cue = cues_ && cues_->count > 0 ? cues_->commands[cues_->count - 1]->frame : 0;
    return last_cue + std::llround(std::clamp(longest + 4, 8.0, 600.0) * options_.rate);
}

void Session::protect_inputs(const std::string& output) const {
    std::error_code missing;
    if (options_.files != nullptr || !std::filesystem::exists(native_path(output), missing)) return;
    std::vector<std::string> inputs = contract_of(*score_)["files"];
    inputs.insert(inputs.end(), {options_.score, options_.cues});
    for (const attacca_command* cue :
         cues_ ? std::span{cues_->commands, cues_->count} : std::span<const attacca_command* const>{}) {
        if (cue->type == ATTACCA_DO_PLAY_FILE) inputs.emplace_back(cue->name);
    }
    for (const std::string& input : inputs) protect(input, output);
}

std::int64_t Session::send_cues(std::int64_t now, std::int64_t end) {
    if (!cues_) return end;
    while (passed_ < sent_ && cues_->commands[passed_]->frame < now) ++passed_;
    for (; sent_ < cues_->count && cues_->commands[sent_]->frame < end; ++sent_) {
        const attacca_command& cue = *cues_->commands[sent_];
        if (cue.frame > now && sent_ - passed_ >= most_cues_ahead) return cue.frame;
        const attacca::Status status = engine_.send(cue);
        if (status.code() == ATTACCA_QUEUE_FULL) return std::max(cue.frame, now + 1);
        if (status.message().empty()) continue;
        const std::string message = std::format("{}: at {:g} s: {}", options_.cues,
                                                static_cast<double>(cue.frame) / options_.rate, status.message());
        if (!status) throw Failure{message};
        std::println(stderr, "attacca: warning: {}", printable(message));
    }
    return end;
}

}  // namespace cli
