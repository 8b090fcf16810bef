#include "engine/cue_file.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>

#include <ranges>
#include "base/text.hpp"
#include "score/resolver.hpp"

namespace attacca {
namespace {

struct Word {
    std::string text;
    int column;
    bool quoted = false;
};

bool is_blank(char letter) { return letter == ' ' || letter == '\t' || letter == '\r'; }

// Inside quotes a doubled quote stands for one, which leaves backslashes free for paths. A line break is written
// between two quoted parts, as in "one"\n"two".
std::optional<std::vector<Word>> words_of(std::string_view line) {
    std::vector<Word> words;
    for (std::size_t at = 0; at < line.size() && line[at] != '#';) {
        if (is_blank(line[at])) {
            ++at;
            continue;
        }
        Word& word = words.emplace_back(Word{"", static_cast<int>(at) + 1, line[at] == '"'});
        if (line[at] != '"') {
            for (; at < line.size() && !is_blank(line[at]); ++at) word.text += line[at];
            continue;
        }
        while (at < line.size() && line[at] == '"') {
            const std::size_t close = line.find('"', at + 1);
            if (close == std::string_view::npos) return std::nullopt;
            word.text += line.substr(at + 1, close - at - 1);
            at = close + 1;
            const std::string_view rest = line.substr(at);
            if (rest.starts_with('"')) word.text += '"';
            if (!rest.starts_with("\\n\"") && !rest.starts_with("\\r\"")) continue;
            word.text += rest[1] == 'n' ? '\n' : '\r';
            at += 2;
        }
    }
    return words;
}

std::string quoted_if_needed(const std::string& name) {
    if (!name.empty() && name != "on" && name.find_first_of(" \t\r\n\"#") == std::string::npos) return name;
    std::string text = "\"";
    for (const char letter : name) {
        if (letter == '\n' || letter == '\r') {
            text += letter == '\n' ? R"("\n")" : R"("\r")";
        } else {
            text.append(letter == '"' ? 2 : 1, letter);
        }
    }
    return text + '"';
}

class LineReader {
public:
    LineReader(const Score& score, Clock clock, Diagnostics& diagnostics, int line)
        : score_(score), clock_(clock), diagnostics_(diagnostics), line_(line) {}

    std::optional<Cue> read(std::vector<Word> words) {
        Cue cue;
        cue.at = time_of(words[0]);
        if (!cue.at) return std::nullopt;
        if (words.size() < 2) return refuse(words[0], "the time needs a command after it, as in '1.5 state combat'");
        const auto spec = std::ranges::find(command_specs, lower_case(words[1].text), &CommandSpec::word);
        if (spec == command_specs.end() || !spec->in_cue_files) {
            const auto known = command_specs | std::views::filter(&CommandSpec::in_cue_files) |
                               std::views::transform(&CommandSpec::word) | std::ranges::to<std::vector>();
            return refuse(words[1], unknown_name("command", words[1].text, known));
        }
        cue.type = static_cast<CommandType>(spec - command_specs.begin());
        const Word last = words.back();
        if (const Word& on = words[words.size() - 2];
            spec->scope != Scope::none && !on.quoted && lower_case(on.text) == "on") {
            cue.player = last.text;
            words.resize(words.size() - 2);
        }
        // A position such as "bar 5 beat 2" needs no quotes.
        for (; spec->subject() == Subject::position && words.size() > 3; words.erase(words.begin() + 3))
            words[2].text += ' ' + words[3].text;
        if (!fill(cue, *spec, words)) return std::nullopt;

        const Word& subject = words[std::min<std::size_t>(2, words.size() - 1)];
        const bool player_is_known = cue.player.empty() || score_.players.find(cue.player);
        // A file is not known until it has been played.
        if (spec->subject() == Subject::state && cue.name.starts_with(loose_prefix)) return cue;
        if (const auto command = check(cue, score_); !command)
            return refuse(player_is_known ? subject : last, command.error().message);
        if (cue.type == CommandType::tag) warn_of_misspelt_tag(subject);
        return cue;
    }

private:
    std::nullopt_t refuse(const Word& word, std::string message) {
        diagnostics_.error({line_, word.column}, std::move(message));
        return std::nullopt;
    }

    std::optional<Frame> time_of(const Word& word) {
        const bool is_frame = word.text.starts_with('@');
        const auto number = parse_number(std::string_view{word.text}.substr(is_frame ? 1 : 0));
        const double frame = number.value_or(-1) * (is_frame ? 1 : clock_.rate);
        if (frame < 0 || frame > static_cast<double>(limits::last_frame) || (is_frame && frame != std::floor(frame))) {
            return refuse(word,
                          std::format("'{}' is not a time: write seconds, as in 1.25, or @ and a frame", word.text));
        }
        return Frame{std::llround(frame)};
    }

    bool fill(Cue& cue, const CommandSpec& spec, const std::vector<Word>& words) {
        const std::span<const ArgumentSpec> arguments = spec.arguments();
        const std::size_t given = words.size() - 2;
        const auto needed = static_cast<std::size_t>(std::ranges::count(arguments, false, &ArgumentSpec::optional));
        if (given < needed || given > arguments.size()) {
            const bool may_be_a_name = given > arguments.size() && spec.subject() != Subject::nothing;
            refuse(words[1], std::format("write '{}'{}", spec.usage,
                                         may_be_a_name ? ", with quotes round a name that has spaces" : ""));
            return false;
        }
        for (std::size_t index = 0; index < given; ++index) {
            const Word& word = words[index + 2];
            if (arguments[index].field == Field::name) {
                cue.name = word.text;
            } else if (const auto number = parse_number(word.text)) {
                cue.number(arguments[index].field) = *number;
            } else {
                refuse(word, std::format("'{}' is not a number such as 0.8 or -3", word.text));
                return false;
            }
        }
        // One fade serves both sides of a blend.
        if (cue.type == CommandType::play && given == 2) cue.fade_in = cue.fade_out;
        return true;
    }

    // A game may set tags that the score has no use for, so only a near miss is worth a word.
    void warn_of_misspelt_tag(const Word& word) {
        TagSet satisfied;
        satisfy_tags(score_, word.text, satisfied);
        const std::vector<std::string_view> known = score_.tags.names();
        if (satisfied.none() && nearest_name(word.text, known)) {
            diagnostics_.warning({line_, word.column}, unknown_name("tag", word.text, known));
        }
    }

    const Score& score_;
    Clock clock_;
    Diagnostics& diagnostics_;
    int line_;
};

}  // namespace

std::vector<Cue> parse_cues(std::string_view text, const Score& score, Clock clock, Diagnostics& diagnostics) {
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
    if (text.contains('\0')) {
        diagnostics.error({1, 1}, "this is not UTF-8 text; save the cue file as UTF-8");
        return {};
    }
    std::vector<Cue> cues;
    for (int number = 1; !text.empty() && !diagnostics.full(); ++number) {
        const std::size_t length = std::min(text.find_first_of("\r\n"), text.size());
        const auto words = words_of(text.substr(0, length));
        text.remove_prefix(std::min(text.size(), length + (text.substr(length).starts_with("\r\n") ? 2 : 1)));
        if (!words) diagnostics.error({number, 1}, "a quote is not closed");
        if (!words || words->empty()) continue;
        if (auto cue = LineReader{score, clock, diagnostics, number}.read(*words)) cues.push_back(std::move(*cue));
    }
    std::ranges::stable_sort(cues, {}, &Cue::at);
    return cues;
}

std::string print_cue(const Cue& cue, Frame frame) {
    const CommandSpec& spec = spec_of(cue.type);
    std::string line = std::format("@{} {}", frame.index, spec.word);
    for (const ArgumentSpec& argument : spec.arguments()) {
        if (argument.field == Field::name) {
            if (!argument.optional || !cue.name.empty()) line += ' ' + quoted_if_needed(cue.name);
        } else if (const double number = cue.number(argument.field);
                   !argument.optional || number != 0 || cue.type == CommandType::play) {
            // A cue file has no word for infinity, and every use of it is clamped.
            line += std::format(" {}", std::clamp(number, -1e300, 1e300));
        }
    }
    return line + (cue.player.empty() ? "" : " on " + quoted_if_needed(cue.player)) + '\n';
}

}  // namespace attacca
