#include "terminal.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <utility>

namespace cli {
namespace {

volatile std::sig_atomic_t interruption = 0;

extern "C" void note_interruption(int /*signal*/) { interruption = 1; }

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

bool interrupted() {
    static const bool listening =
        std::ranges::all_of(std::array{SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ}, [](int number) {
            // A closed pipe or a full quota shows as a failed write instead.
            return std::signal(number, number == SIGPIPE || number == SIGXFSZ ? SIG_IGN : note_interruption) != SIG_ERR;
        });
    return listening && interruption != 0;
}

Keyboard::Keyboard() {
    termios mode{};
    if (tcgetpgrp(STDIN_FILENO) != getpgrp() || tcgetattr(STDIN_FILENO, &mode) != 0) return;
    saved_ = mode;
    mode.c_lflag &= ~static_cast<tcflag_t>(ICANON | ECHO);
    tcsetattr(STDIN_FILENO, TCSANOW, &mode);
}

Keyboard::~Keyboard() {
    if (saved_) tcsetattr(STDIN_FILENO, TCSAFLUSH, &*saved_);
}

std::string Keyboard::read(std::chrono::milliseconds wait) const {
    pollfd input{STDIN_FILENO, POLLIN, 0};
    if (poll(&input, present() ? 1 : 0, static_cast<int>(wait.count())) <= 0) return "";
    std::array<char, 64> bytes{};
    const ssize_t count = ::read(STDIN_FILENO, bytes.data(), bytes.size());
    // The terminal has gone.
    if (count <= 0) return "q";
    std::string keys{bytes.data(), static_cast<std::size_t>(count)};
    for (std::size_t at = keys.find('\033'); at != std::string::npos; at = keys.find('\033')) {
        const std::size_t last = std::min(keys.find_first_not_of("[O0123456789;", at + 1), keys.size());
        const std::size_t arrow =
            last < keys.size() ? std::string_view{"ABCD"}.find(keys[last]) : std::string_view::npos;
        keys.replace(at, last - at + 1, arrow != std::string_view::npos ? std::string{"+-><"[arrow]} : "");
    }
    return keys;
}

Panel::Panel() : visible_(isatty(STDOUT_FILENO) != 0) {}

Panel::~Panel() {
    if (drawn_ > 0) std::printf("\033[%zuA\r\033[J", drawn_);
}

std::string Panel::erase() { return drawn_ > 0 ? fmt::format("\033[{}A\r\033[J", std::exchange(drawn_, 0)) : ""; }

void Panel::say(std::string_view line) { put(erase() + printable(line) + '\n'); }

void Panel::draw(const std::vector<std::string>& lines) {
    if (!visible_) return;
    winsize size{};
    const bool known = ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row > 1;
    // Wrapping is off while it draws, so that a line is always one row.
    std::string text = erase() + "\033[?7l";
    drawn_ = std::min<std::size_t>(lines.size(), known ? size.ws_row - 1U : 23U);
    for (std::size_t row = 0; row < drawn_; ++row) {
        std::string line = printable(lines[row]);
        std::ranges::replace(line, '\n', ' ');
        text += line + '\n';
    }
    put(text + "\033[?7h");
}

ProgressBar::ProgressBar() : visible_(isatty(STDERR_FILENO) != 0) {}

ProgressBar::~ProgressBar() {
    if (percent_ >= 0) std::fputs("\r\033[K", stderr);
}

void ProgressBar::show(double share) {
    const auto percent = static_cast<int>(100 * share);
    if (visible_ && std::exchange(percent_, percent) != percent)
        fmt::print(stderr, "\r{} {:3}%", gauge(share, 40), percent);
}

}  // namespace cli
