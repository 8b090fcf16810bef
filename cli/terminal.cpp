#include "terminal.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <format>
#include <print>
#include <utility>

namespace cli {
namespace {

bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }

void put(const std::string& text) {
    std::fputs(text.c_str(), stdout);
    std::fflush(stdout);
}

}  // namespace

std::string printable(std::string_view text) {
    std::string result{text};
    std::ranges::replace_if(
        result, [](unsigned char byte) { return (byte < ' ' && byte != '\n') || byte == 127; }, '?');
    return result;
}

std::size_t width_of(std::string_view text) {
    return static_cast<std::size_t>(std::ranges::count_if(text, starts_character));
}

std::string padded(std::string_view text, std::size_t width) {
    return std::string{text} + std::string(width - std::min(width, width_of(text)), ' ');
}

std::string gauge(double share, int width) {
    const auto filled = static_cast<int>(std::lround(std::clamp(share, 0.0, 1.0) * width));
    std::string cells;
    for (int cell = 0; cell < width; ++cell) cells += cell < filled ? "█" : "·";
    return cells;
}

Panel::Panel() : visible_(is_terminal(stdout)) {}

Panel::~Panel() {
    if (drawn_ > 0) std::printf("\033[%zuA\r\033[J", drawn_);
}

std::string Panel::erase() { return drawn_ > 0 ? std::format("\033[{}A\r\033[J", std::exchange(drawn_, 0)) : ""; }

void Panel::say(std::string_view line) { put(erase() + printable(line) + '\n'); }

void Panel::draw(const std::vector<std::string>& lines) {
    if (!visible_) return;
    // Wrapping is off while it draws, so that a line is always one row.
    std::string text = erase() + "\033[?7l";
    drawn_ = std::min<std::size_t>(lines.size(), terminal_rows().value_or(24) - 1);
    for (std::size_t row = 0; row < drawn_; ++row) {
        std::string line = printable(lines[row]);
        std::ranges::replace(line, '\n', ' ');
        text += line + '\n';
    }
    put(text + "\033[?7h");
}

ProgressBar::ProgressBar() : visible_(is_terminal(stderr)) {}

ProgressBar::~ProgressBar() {
    if (percent_ >= 0) std::fputs("\r\033[K", stderr);
}

void ProgressBar::show(double share) {
    const auto percent = static_cast<int>(100 * share);
    if (visible_ && std::exchange(percent_, percent) != percent)
        std::print(stderr, "\r{} {:3}%", gauge(share, 40), percent);
}

}  // namespace cli
