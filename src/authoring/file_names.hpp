#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace attacca::authoring {

enum class Role : std::uint8_t { none, intro, loop, outro, stinger };
// The states of an action game.
enum class Mood : std::uint8_t { none, calm, tension, combat, boss, victory };

// What a name such as "Theme_Drums_138bpm4-4_L16M-P1M" says.
struct FileName {
    // In lower case, without those that the fields below account for.
    std::vector<std::string> words;
    Role role = Role::none;
    Mood mood = Mood::none;
    std::optional<double> tempo;
    std::optional<std::string> meter;
    std::optional<double> bars;
    // As a score writes it.
    std::optional<std::string> pickup;
    std::optional<double> tail_seconds;

    [[nodiscard]] bool is_sting() const { return role == Role::stinger || mood == Mood::victory; }
};

// Of a name without its folder or its ending.
FileName read_file_name(std::string_view name);
// For a word that names a part of an arrangement: how late it would enter as the music builds, from 0.
std::optional<int> rank_of_part(std::string_view word);
std::string_view name_of(Mood mood);

}  // namespace attacca::authoring
