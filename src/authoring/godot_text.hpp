#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "base/diagnostics.hpp"

// The text that Godot saves resources, scenes and import settings in.
namespace attacca::authoring {

// A call such as ExtResource("1") is {"call": "ExtResource", "with": ["1"]}. A dictionary's key is its JSON text.
struct GodotSection {
    std::string kind;
    int line = 0;
    nlohmann::json attributes = nlohmann::json::object();
    nlohmann::json values = nlohmann::json::object();
};

std::vector<GodotSection> parse_godot_text(std::string_view text, Diagnostics& diagnostics);
// The parameters in the .import file beside an audio file; none if there is no such file. All are numbers.
nlohmann::json import_settings_of(const std::string& audio_path);

}  // namespace attacca::authoring
