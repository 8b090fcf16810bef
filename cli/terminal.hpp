#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "system.hpp"

namespace cli {

// Text from a score, with nothing left in it that a terminal would obey.
std::string printable(std::string_view text);
// Filled with spaces to `width` characters.
std::string padded(std::string_view text, std::size_t width);
std::size_t width_of(std::string_view text);

// Lines that are redrawn in place below ordinary output. Off a terminal only the ordinary output appears.
class Panel {
public:
    Panel();
    Panel(const Panel&) = delete;
    Panel& operator=(const Panel&) = delete;
    ~Panel();

    [[nodiscard]] bool visible() const { return visible_; }
    void say(std::string_view line);
    void draw(const std::vector<std::string>& lines);

private:
    std::string erase();

    bool visible_;
    std::size_t drawn_ = 0;
};

// On standard error, if that is a terminal and the job is long enough to need one.
class ProgressBar {
public:
    ProgressBar();
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar();

    void show(double share);

private:
    bool visible_;
    int percent_ = -1;
};

// A bar of `width` cells, filled to `share`.
std::string gauge(double share, int width);

}  // namespace cli
