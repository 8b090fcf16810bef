#include "reporting.hpp"

#include <nlohmann/json.hpp>

#include <format>
#include <print>

#include "terminal.hpp"

namespace cli {

void require(const attacca::Status& status) {
    if (!status) throw Failure{status.message()};
}

void print_report(const attacca::Report& report) {
    if (report) std::print(stderr, "{}", printable(report->text));
}

nlohmann::ordered_json contract_of(const attacca::Score& score) {
    const auto text = score.describe();
    require(text);
    return nlohmann::ordered_json::parse(*text);
}

std::string json_text(const nlohmann::ordered_json& value, int indent) {
    return value.dump(indent, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string counted(std::size_t count, const char* thing) {
    return std::format("{} {}{}", count, thing, count == 1 ? "" : "s");
}

}  // namespace cli
