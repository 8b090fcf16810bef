#pragma once

#include <attacca/attacca.hpp>
#include <nlohmann/json_fwd.hpp>
#include <string>

#include "commands.hpp"

// What the studio's page is told about a score, whether it is served or shared.
namespace cli {

nlohmann::ordered_json model_of(const attacca::Score& score, const Options& options);
nlohmann::ordered_json waveform_of(const attacca::Score& score, const std::string& file);

}  // namespace cli
