#pragma once

#include <cstddef>
#include <string>
#include <tuple>
#include <vector>

namespace attacca {

// A place in a text file, counted from 1. Line 0 stands for the whole file.
struct Place {
    int line = 0;
    int column = 0;
    // 0 for the file itself, and from 1 for those that it includes.
    int file = 0;

    bool operator==(const Place&) const = default;
    auto operator<=>(const Place& other) const {
        return std::tie(file, line, column) <=> std::tie(other.file, other.line, other.column);
    }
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
    explicit Diagnostics(std::string file) : files_{std::move(file)} {}

    // The number by which places name a file that is included.
    int add_file(std::string file) {
        files_.push_back(std::move(file));
        return static_cast<int>(files_.size()) - 1;
    }

    void error(Place place, std::string message) { add({true, place, std::move(message)}); }
    void warning(Place place, std::string message) { add({false, place, std::move(message)}); }
    [[nodiscard]] std::size_t errors() const { return errors_; }
    // Once true, further errors are counted but not kept.
    [[nodiscard]] bool full() const { return errors_ >= most_kept; }
    [[nodiscard]] const std::string& file(Place place = {}) const {
        return files_[static_cast<std::size_t>(place.file)];
    }
    [[nodiscard]] const std::vector<std::string>& files() const { return files_; }
    // In the order of the file.
    [[nodiscard]] const std::vector<Diagnostic>& list() const { return list_; }
    // A line for each, as "score.toml:12:8: error: ...".
    [[nodiscard]] std::string text() const;

private:
    static constexpr std::size_t most_kept = 200;
    void add(Diagnostic diagnostic);

    std::vector<std::string> files_;
    std::vector<Diagnostic> list_;
    std::size_t errors_ = 0;
    std::size_t warnings_ = 0;
};

}  // namespace attacca
