#pragma once

#include <attacca/attacca.hpp>
#include <chrono>
#include <filesystem>
#include <map>
#include <optional>
#include <string>

namespace cli {

// Reloads a score into an engine when it, or a file that it names, has been saved.
class Watcher {
public:
    Watcher(std::string path, const attacca::Score& score);

    struct News {
        // Empty if it was refused, and the old music plays on.
        attacca::Score score;
        // Its errors and warnings.
        std::string report;
    };
    // To be called several times a second.
    std::optional<News> poll(const attacca::Engine& engine);

private:
    using Clock = std::chrono::steady_clock;
    using Stamps = std::map<std::string, std::pair<std::filesystem::file_time_type, std::uintmax_t>>;

    void watch(const attacca::Score& score);
    News reload(const attacca::Engine& engine);

    std::string path_;
    // The files as they were at the last load, and at the last look.
    Stamps loaded_;
    Stamps seen_;
    Clock::time_point next_look_;
    Clock::time_point next_retry_;
    // Empty unless the last load was refused.
    std::string refusal_;
};

}  // namespace cli
