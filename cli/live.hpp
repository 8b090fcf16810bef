#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "session.hpp"

namespace cli {

struct Remark {
    double seconds;
    std::string text;
};

std::string timed_line(double seconds, const std::string& text);

// Plays the session on the sound device until `length`, or until the user quits. Throws NoDevice.
void perform(const Options& options, Session& session, std::optional<std::int64_t> length,
             const std::vector<Remark>& remarks);

}  // namespace cli
