#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>

#include "system.hpp"

namespace cli {
namespace {

std::atomic<bool> interruption{false};

extern "C" void note_interruption(int /*signal*/) { interruption = true; }

}  // namespace

std::vector<std::string> start_program(int count, char** arguments) { return {arguments + 1, arguments + count}; }

std::FILE* open_for_writing(const std::filesystem::path& path, bool must_be_new) {
    return std::fopen(path.c_str(), must_be_new ? "wb+x" : "wb");
}

bool sync_to_disk(std::FILE* file) { return fsync(fileno(file)) == 0 || errno == EINVAL; }

bool write_has_failed(int error) { return error == ENOSPC || error == EFBIG || error == EDQUOT || error == EIO; }

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

std::optional<std::size_t> terminal_rows() {
    winsize size{};
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_row < 2) return std::nullopt;
    return size.ws_row;
}

bool interrupted() {
    static const bool listening =
        std::ranges::all_of(std::array{SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ}, [](int number) {
            // A closed pipe or a full quota shows as a failed write instead.
            return std::signal(number, number == SIGPIPE || number == SIGXFSZ ? SIG_IGN : note_interruption) != SIG_ERR;
        });
    return listening && interruption;
}

struct Keyboard::Mode : termios {};

Keyboard::Keyboard() {
    Mode mode{};
    if (tcgetpgrp(STDIN_FILENO) != getpgrp() || tcgetattr(STDIN_FILENO, &mode) != 0) return;
    saved_ = std::make_unique<Mode>(mode);
    mode.c_lflag &= ~static_cast<tcflag_t>(ICANON | ECHO);
    tcsetattr(STDIN_FILENO, TCSANOW, &mode);
}

Keyboard::~Keyboard() {
    if (saved_) tcsetattr(STDIN_FILENO, TCSAFLUSH, saved_.get());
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

QuietErrors::QuietErrors() : saved_(dup(STDERR_FILENO)) {
    const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (nowhere < 0) return;
    if (saved_ >= 0) dup2(nowhere, STDERR_FILENO);
    close(nowhere);
}

QuietErrors::~QuietErrors() {
    if (saved_ < 0) return;
    dup2(saved_, STDERR_FILENO);
    close(saved_);
}

}  // namespace cli
