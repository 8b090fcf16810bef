#include "authoring/godot_text.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "base/text.hpp"

namespace attacca::authoring {
namespace {

using namespace std::string_view_literals;

using nlohmann::json;

constexpr int deepest = 32;
constexpr std::size_t longest_key = 256;

class Parser {
public:
    Parser(std::string_view text, Diagnostics& diagnostics) : rest_(text), diagnostics_(diagnostics) {
        if (rest_.starts_with("\xEF\xBB\xBF")) rest_.remove_prefix(3);
    }

    std::vector<GodotSection> sections() {
        std::vector<GodotSection> found;
        while (peek() != '\0') {
            if (accept('[')) {
                GodotSection& section = found.emplace_back(GodotSection{word(), line_});
                while (!failed_ && !accept(']')) entry(section.attributes);
            } else {
                entry((found.empty() ? found.emplace_back() : found.back()).values);
            }
        }
        if (!rest_.empty()) give_up("text");
        return failed_ ? std::vector<GodotSection>{} : found;
    }

private:
    char take() {
        if (rest_.empty()) return '\0';
        const char letter = rest_.front();
        rest_.remove_prefix(1);
        line_ += letter == '\n' ? 1 : 0;
        return letter;
    }

    char peek() {
        while (!rest_.empty() && std::string_view{" \t\r\n;"}.contains(rest_.front())) {
            if (take() == ';') rest_.remove_prefix(std::min(rest_.find('\n'), rest_.size()));
        }
        return rest_.empty() ? '\0' : rest_.front();
    }

    bool accept(char wanted) { return peek() == wanted && take() != '\0'; }

    void give_up(const std::string& expected) {
        if (!std::exchange(failed_, true))
            diagnostics_.error({line_, 1}, "this is not a resource as Godot saves it: expected " + expected);
        rest_ = {};
    }

    std::string word() {
        peek();
        const std::string text{rest_.substr(0, rest_.find_first_of(" \t\r\n=,:()[]{}\"\0"sv))};
        rest_.remove_prefix(text.size());
        if (text.empty()) give_up("a name or a value");
        return text;
    }

    std::string string() {
        std::string text;
        for (char letter = take(); letter != '"'; letter = take()) {
            if (letter == '\0') {
                give_up("the end of a string");
                break;
            }
            text += letter == '\\' ? escaped() : std::string{letter};
        }
        return as_utf8(text);
    }

    // Godot's escapes are JSON's, and any other letter stands for itself.
    std::string escaped() {
        for (const std::size_t size : {1U, 5U, 11U}) {
            const json read = json::parse("\"\\" + std::string{rest_.substr(0, size)} + '"', nullptr, false);
            if (!read.is_string()) continue;
            rest_.remove_prefix(std::min(size, rest_.size()));
            return read;
        }
        return {take()};
    }

    void entry(json& table) {
        const std::string key = accept('"') ? string() : as_utf8(word());
        if (!accept('=')) give_up("'='");
        table[key] = value(0);
    }

    json items(char closer, int depth) {
        json list = json::array();
        while (!failed_ && !accept(closer)) {
            list.push_back(value(depth + 1));
            if (!accept(',')) accept(':');
        }
        return list;
    }

    json value(int depth) {
        if (depth > deepest) give_up("less nesting");
        if (failed_) return {};
        if (!accept('&')) accept('^');
        if (accept('"')) return string();
        if (accept('[')) return items(']', depth);
        if (accept('{')) {
            const json flat = items('}', depth);
            json table = json::object();
            for (std::size_t index = 0; index + 1 < flat.size(); index += 2) {
                const json& key = flat[index];
                // Keys within keys would double in size at each level.
                table[key.is_string() ? key.get<std::string>() : as_utf8(key.dump().substr(0, longest_key))] =
                    flat[index + 1];
            }
            return table;
        }
        const std::string name = as_utf8(word());
        if (const auto number = parse_number(name)) return *number;
        if (name == "-inf" || name == "inf_neg") return -1e9;
        if (name == "true" || name == "false") return name == "true" ? 1.0 : 0.0;
        // A typed container, such as Array[int]([1]), is its contents.
        const bool typed = rest_.starts_with('[') && accept('[') && !items(']', depth).is_null();
        if (!rest_.starts_with('(') || !accept('(')) return {};
        json arguments = items(')', depth);
        return typed && !arguments.empty() ? arguments[0] : json{{"call", name}, {"with", std::move(arguments)}};
    }

    std::string_view rest_;
    Diagnostics& diagnostics_;
    int line_ = 1;
    bool failed_ = false;
};

}  // namespace

std::vector<GodotSection> parse_godot_text(std::string_view text, Diagnostics& diagnostics) {
    return Parser{text, diagnostics}.sections();
}

json import_settings_of(const std::string& audio_path) {
    Diagnostics ignored{""};
    json settings = json::object();
    for (const GodotSection& section :
         parse_godot_text(read_text(open_on_disk, audio_path + ".import").value_or(""), ignored)) {
        for (const auto& [key, value] : section.values.items()) {
            if (section.kind == "params" && value.is_number()) settings[key] = value;
        }
    }
    return settings;
}

}  // namespace attacca::authoring
