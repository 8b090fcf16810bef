#pragma once

#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace attacca::authoring {

// Values as TOML writes them.
// A whole score, after the line that tells editors of its schema.
std::string with_schema(std::string_view score);
std::string in_quotes(std::string_view text);
std::string number(double value);
std::string seconds_text(double seconds);
std::string list_of(const std::vector<std::string>& values);
std::string names_list(const std::vector<std::string>& names);
std::string table_of(const std::vector<std::pair<std::string, std::string>>& entries);

// A score in the making, with its comments.
class ScoreText {
public:
    void comment(std::string_view text);
    // [kind.name], [kind.name.part], or with no name [[kind]].
    void open(std::string_view kind, std::string_view name = "", std::string_view part = "");
    // `value` is TOML.
    void put(std::string_view key, const std::string& value, std::string_view remark = "");
    void append(const ScoreText& other) { text_ += other.text_; }
    [[nodiscard]] const std::string& text() const { return text_; }

private:
    std::string text_;
};

// Hands out names that no one else has.
class Names {
public:
    std::string claim(std::string wanted);

private:
    std::set<std::string> taken_;
};

}  // namespace attacca::authoring
