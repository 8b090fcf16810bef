#include "engine/cue_file.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>

#include "base/text.hpp"
#include "score/resolver.hpp"

namespace attacca {
namespace {

using Kind = Command::Kind;

// Each letter of `fields` is an argument: a Name, a Value, a fade Out or a fade In. Those in lower case are optional.
struct Verb {
    std::string_view word;
    Kind kind;
    std::string_view fields;
    std::string_view usage;
    double value = 0;
};

constexpr std::array verbs{
    Verb{"state", Kind::state, "N", "NAME"},
    Verb{"play", Kind::state, "Noi", "FILE [FADE_OUT [FADE_IN]]"},
    Verb{"stop", Kind::stop, "o", "[FADE]"},
    Verb{"set", Kind::set, "NV", "PARAMETER VALUE"},
    Verb{"tag", Kind::tag, "N", "TAG"},
    Verb{"untag", Kind::untag, "N", "TAG"},
    Verb{"event", Kind::event, "N", "NAME"},
    Verb{"stinger", Kind::stinger, "N", "NAME"},
    Verb{"seek", Kind::seek, "N", "POSITION"},
    Verb{"forget", Kind::forget, "n", "[STATE]"},
    Verb{"duck", Kind::duck, "N", "NAME"},
    Verb{"unduck", Kind::unduck, "N", "NAME"},
    Verb{"key", Kind::key, "NV", "DUCK PEAK"},
    Verb{"volume", Kind::volume, "NVi", "BUS DB [FADE]"},
    Verb{"mute", Kind::mute, "Ni", "BUS [FADE]", 1},
    Verb{"unmute", Kind::mute, "Ni", "BUS [FADE]"},
    Verb{"lowpass", Kind::lowpass, "NVi", "BUS HERTZ [GLIDE]"},
    Verb{"pause", Kind::pause, "o", "[FADE]"},
    Verb{"resume", Kind::resume, "i", "[FADE]"},
    Verb{"restore", Kind::restore, "N", "SAVED_STATE"},
};

struct Word {
    std::string text;
    int column;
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
        Word& word = words.emplace_back(Word{"", static_cast<int>(at) + 1});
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
    if (!name.empty() && name.find_first_of(" \t\r\n\"#") == std::string::npos) return name;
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

template <class CueType>
auto& number_field(CueType& cue, char field) {
    if (field == 'V') return cue.value;
    return field == 'o' ? cue.fade_out : cue.fade_in;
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
        const auto verb = std::ranges::find(verbs, lower_case(words[1].text), &Verb::word);
        if (verb == verbs.end()) {
            std::vector<std::string_view> known(verbs.size());
            std::ranges::transform(verbs, known.begin(), &Verb::word);
            return refuse(words[1], unknown_name("command", words[1].text, known));
        }
        // A position such as "bar 5 beat 2" needs no quotes.
        for (; verb->kind == Kind::seek && words.size() > 3; words.erase(words.begin() + 3))
            words[2].text += ' ' + words[3].text;
        if (!fill(cue, *verb, words)) return std::nullopt;

        const Word& subject = words[std::min<std::size_t>(2, words.size() - 1)];
        if (const auto command = resolve(cue, score_); !command) return refuse(subject, command.error().message);
        if (cue.kind == Kind::tag) warn_of_misspelt_tag(subject);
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

    bool fill(Cue& cue, const Verb& verb, const std::vector<Word>& words) {
        cue.kind = verb.kind;
        cue.value = verb.value;
        cue.is_file = verb.word == "play";
        const std::size_t given = words.size() - 2;
        const auto needed =
            static_cast<std::size_t>(std::ranges::count_if(verb.fields, [](char each) { return each < 'a'; }));
        if (given < needed || given > verb.fields.size()) {
            refuse(words[1], std::format("write '{} {}'{}", verb.word, verb.usage,
                                         given < needed ? "" : ", with quotes round a name that has spaces"));
            return false;
        }
        for (std::size_t index = 0; index < given; ++index) {
            const Word& word = words[index + 2];
            const char field = verb.fields[index];
            if (field == 'N' || field == 'n') {
                cue.name = word.text;
            } else if (const auto number = parse_number(word.text)) {
                number_field(cue, field) = *number;
            } else {
                refuse(word, std::format("'{}' is not a number such as 0.8 or -3", word.text));
                return false;
            }
        }
        if (cue.is_file && given == 2) cue.fade_in = cue.fade_out;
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
    if (text.find('\0') != std::string_view::npos) {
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
    const auto verb = std::ranges::find_if(verbs, [&](const Verb& each) {
        return each.kind == cue.kind && (each.word == "play") == cue.is_file &&
               (cue.kind != Kind::mute || (each.value != 0) == (cue.value != 0));
    });
    std::string line = std::format("@{} {}", frame.index, verb->word);
    for (const char field : verb->fields) {
        if (field == 'N' || (field == 'n' && !cue.name.empty())) line += ' ' + quoted_if_needed(cue.name);
        if (field == 'N' || field == 'n') continue;
        const double number = number_field(cue, field);
        // A cue file has no word for infinity, and every use of it is clamped.
        if (field == 'V' || cue.is_file || number != 0) line += std::format(" {}", std::clamp(number, -1e300, 1e300));
    }
    return line + '\n';
}

}  // namespace attacca
