#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace attacca {

// A place in a text file, counted from 1. Line 0 stands for the whole file.
struct Place {
    int line = 0;
    int column = 0;
    auto operator<=>(const Place&) const = default;
};

struct Diagnostic {
    bool is_error = true;
    Place place;
    std::string message;
    bool operator==(const Diagnostic&) const = default;
};

// Everything that is wrong with one file.
class Diagnostics {
public:
    explicit Diagnostics(std::string file) : file_(std::move(file)) {}

    void error(Place place, std::string message) { add({true, place, std::move(message)}); }
    void warning(Place place, std::string message) { add({false, place, std::move(message)}); }
    [[nodiscard]] std::size_t errors() const { return errors_; }
    // Once true, further errors are counted but not kept.
    [[nodiscard]] bool full() const { return errors_ >= most_kept; }
    [[nodiscard]] const std::string& file() const { return file_; }
    // In the order of the file.
    [[nodiscard]] const std::vector<Diagnostic>& list() const { return list_; }
    // A line for each, as "score.toml:12:8: error: ...".
    [[nodiscard]] std::string text() const;

private:
    static constexpr std::size_t most_kept = 200;
    void add(Diagnostic diagnostic);

    std::string file_;
    std::vector<Diagnostic> list_;
    std::size_t errors_ = 0;
    std::size_t warnings_ = 0;
};

}  // namespace attacca
