#include "watcher.hpp"

#include <nlohmann/json.hpp>

#include "session.hpp"

namespace cli {
namespace {

using namespace std::chrono_literals;

auto stamp_of(const std::string& path) {
    std::error_code missing;
    const std::filesystem::path file = native_path(path);
    return std::pair{std::filesystem::last_write_time(file, missing), std::filesystem::file_size(file, missing)};
}

}  // namespace

Watcher::Watcher(std::string path, const attacca::Score& score) : path_(std::move(path)) { watch(score); }

// A file that was already watched keeps its stamp from before the load, so that a save during the load is not missed.
void Watcher::watch(const attacca::Score& score) {
    std::vector<std::string> paths = contract_of(score)["files"];
    paths.push_back(path_);
    Stamps stamps;
    for (const std::string& path : paths) stamps[path] = seen_.contains(path) ? seen_[path] : stamp_of(path);
    loaded_ = seen_ = std::move(stamps);
}

Watcher::News Watcher::reload(const attacca::Engine& engine) {
    loaded_ = seen_;
    attacca::Report report;
    auto score = attacca::Score::load(path_.c_str(), nullptr, &report);
    const attacca::Status status = score ? engine.reload(*score) : static_cast<const attacca::Status&>(score);
    if (!status) return {attacca::Score{}, !score && report ? report->text : status.message()};
    watch(*score);
    return {*std::move(score), report->text};
}

std::optional<Watcher::News> Watcher::poll(const attacca::Engine& engine) {
    if (Clock::now() < next_look_) return std::nullopt;
    next_look_ = Clock::now() + 150ms;
    bool settled = true;
    for (auto& [path, stamp] : seen_) {
        const auto now = stamp_of(path);
        settled = std::exchange(stamp, now) == now && settled;
    }
    // A faulty score may name a file that is not watched, because it has yet to be exported.
    const bool retrying = !refusal_.empty() && Clock::now() >= next_retry_;
    if (!settled || (seen_ == loaded_ && !retrying)) return std::nullopt;

    const Clock::time_point began = Clock::now();
    News news = reload(engine);
    next_retry_ = Clock::now() + 1s + (5 * (Clock::now() - began));
    const bool refused = news.score.get() == nullptr;
    if (std::exchange(refusal_, refused ? news.report : "") == news.report && refused) return std::nullopt;
    return news;
}

}  // namespace cli
