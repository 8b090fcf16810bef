#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostics.hpp"

namespace attacca {

// A TOML value. Tables keep the order of the file, and the TOML library stays inside document.cpp.
struct Node {
    enum class Kind : std::uint8_t { table, list, text, number, flag, other };

    Kind kind = Kind::table;
    std::string key;
    Place key_place;
    Place place;
    std::string text;
    double number = 0;
    bool flag = false;
    std::vector<Node> children;

    static Node of_text(std::string key, std::string text);
    static Node of_number(std::string key, double number);
    static Node of_list(std::string key, std::vector<Node> items);
    static Node of_table(std::string key, std::vector<Node> entries);

    [[nodiscard]] const Node* find(std::string_view name) const;
};

// `file` is the number that its places get.
std::optional<Node> parse_toml(std::string_view text, Diagnostics& diagnostics, int file = 0);
std::string print_toml(const Node& table);
// In double quotes, on one line.
std::string toml_string(const std::string& text);

}  // namespace attacca
