#pragma once

#include <attacca/attacca.hpp>
#include <nlohmann/json_fwd.hpp>
#include <string>

#include "commands.hpp"

// Turning the library's answers into output and failures.
namespace cli {

void require(const attacca::Status& status);
void print_report(const attacca::Report& report);
nlohmann::ordered_json contract_of(const attacca::Score& score);
std::string json_text(const nlohmann::ordered_json& value, int indent = -1);
// "1 state", "2 states".
std::string counted(std::size_t count, const char* thing);

}  // namespace cli
