#pragma once

#include <chrono>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

// All that differs between operating systems. system_posix.cpp and system_windows.cpp each define it.
namespace cli {

// Makes the standard streams carry bytes as they are, and returns the arguments in UTF-8, without the program's name.
std::vector<std::string> start_program(int count, char** arguments);
std::FILE* open_for_writing(const std::filesystem::path& path, bool must_be_new);
// Returns once the file's bytes are on the disk. False, with errno, if they cannot be put there.
bool sync_to_disk(std::FILE* file);
// Whether this errno is one that a full or faulty disk leaves.
bool write_has_failed(int error);
bool is_terminal(std::FILE* stream);
std::optional<std::size_t> terminal_rows();

// From the first call on, Ctrl-C and the like only set the flag that this returns, so that a command can clean up.
bool interrupted();

// Single key presses, while standard input is a terminal.
class Keyboard {
public:
    Keyboard();
    Keyboard(const Keyboard&) = delete;
    Keyboard& operator=(const Keyboard&) = delete;
    ~Keyboard();

    [[nodiscard]] bool present() const { return saved_ != nullptr; }
    // What is typed within the wait. The arrows come back as < > + and -.
    [[nodiscard]] std::string read(std::chrono::milliseconds wait) const;

private:
    struct Mode;
    std::unique_ptr<Mode> saved_;
};

// Discards standard error while it lives.
class QuietErrors {
public:
    QuietErrors();
    QuietErrors(const QuietErrors&) = delete;
    QuietErrors& operator=(const QuietErrors&) = delete;
    ~QuietErrors();

private:
    int saved_ = -1;
};

}  // namespace cli
