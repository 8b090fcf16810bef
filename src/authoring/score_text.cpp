#include "authoring/score_text.hpp"

#include <algorithm>
#include <format>

#include "authoring/authoring.hpp"
#include "base/text.hpp"
#include "compiler/compiler.hpp"
#include "compiler/document.hpp"

namespace attacca::authoring {
namespace {

constexpr std::size_t remark_column = 28;

std::string key_of(std::string_view name) {
    const bool bare = !name.empty() && std::ranges::all_of(lower_case(name), [](char letter) {
        return (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9') || letter == '_' || letter == '-';
    });
    return bare ? std::string{name} : in_quotes(name);
}

std::string one_line(std::string_view text) {
    std::string line = as_utf8(text);
    std::ranges::replace_if(line, [](unsigned char byte) { return byte < ' ' || byte == 127; }, ' ');
    return line;
}

}  // namespace

std::string with_schema(std::string_view score) { return std::format("#:schema ./{}\n{}", schema_file, score); }

std::string in_quotes(std::string_view text) { return toml_string(as_utf8(text)); }

std::string number(double value) { return std::format("{:.10g}", value); }

std::string seconds_text(double seconds) { return in_quotes(std::format("{:.9g} s", seconds)); }

std::string list_of(const std::vector<std::string>& values) { return std::format("[{}]", joined(values, ", ")); }

std::string names_list(const std::vector<std::string>& names) {
    std::vector<std::string> values(names.size());
    std::ranges::transform(names, values.begin(), in_quotes);
    return values.size() == 1 ? values.front() : list_of(values);
}

std::string table_of(const std::vector<std::pair<std::string, std::string>>& entries) {
    std::vector<std::string> parts(entries.size());
    std::ranges::transform(entries, parts.begin(),
                           [](const auto& entry) { return key_of(entry.first) + " = " + entry.second; });
    return std::format("{{ {} }}", joined(parts, ", "));
}

void ScoreText::comment(std::string_view text) { text_ += text.empty() ? "\n" : "# " + one_line(text) + '\n'; }

void ScoreText::open(std::string_view kind, std::string_view name, std::string_view part) {
    const std::size_t last_line = text_.size() < 2 ? 0 : text_.rfind('\n', text_.size() - 2) + 1;
    if (part.empty() && (text_.empty() || text_[last_line] != '#')) text_ += '\n';
    text_ += name.empty() ? std::format("[[{}]]\n", kind)
                          : std::format("[{}.{}{}{}]\n", kind, key_of(name), part.empty() ? "" : ".", part);
}

void ScoreText::put(std::string_view key, const std::string& value, std::string_view remark) {
    const std::string line = key_of(key) + " = " + value;
    text_ += remark.empty() ? line + '\n' : std::format("{:{}} # {}\n", line, remark_column, one_line(remark));
}

std::string Names::claim(std::string wanted) {
    wanted = as_utf8(wanted);
    if (wanted.empty() || wanted == "*" || wanted.starts_with(loose_prefix)) wanted.insert(0, "music");
    std::string name = wanted;
    for (int count = 2; !taken_.insert(name).second; ++count) name = std::format("{}_{}", wanted, count);
    return name;
}

}  // namespace attacca::authoring
