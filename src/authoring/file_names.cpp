#include "authoring/file_names.hpp"

#include <algorithm>
#include <array>
#include <regex>

#include "base/limits.hpp"
#include "base/text.hpp"

namespace attacca::authoring {
namespace {

constexpr std::array<std::string_view, 5> role_words{"", "intro introduction", "loop looped looping",
                                                     "outro ending coda",
                                                     "sting stinger stab jingle fanfare hit oneshot defeat gameover"};
constexpr std::array<std::string_view, 6> mood_words{
    "", "calm explore exploration", "tension tense suspense", "combat battle fight", "boss", "victory win won"};
constexpr std::array<std::string_view, 5> part_words{
    "pad pads base bed drone ambient ambience atmos", "comp chords harmony keys piano organ strings guitar synth",
    "bass arp ostinato staccato pulse layer stem", "melody lead top flute choir vocal vocals vox fx",
    "drums drum perc percussion beat kick snare hats brass"};

template <std::size_t Size>
std::optional<std::size_t> list_holding(const std::array<std::string_view, Size>& lists, std::string_view word) {
    for (std::size_t index = 0; index < Size; ++index) {
        if (std::ranges::count(split(lists[index], ' '), word) > 0) return index;
    }
    return std::nullopt;
}

// Takes the first match out of the name, and returns its groups.
std::vector<std::string> take(std::string& name, const std::regex& pattern) {
    std::smatch match;
    if (!std::regex_search(name, match, pattern)) return {};
    std::vector<std::string> groups(match.begin() + 1, match.end());
    name = match.prefix().str() + ' ' + match.suffix().str();
    return groups;
}

// How likely the first match's number is to be a tempo: 0 if it cannot be, and most if it touches the word.
int likelihood_of(const std::string& name, const std::regex& pattern) {
    std::smatch match;
    if (!std::regex_search(name, match, pattern)) return 0;
    const std::string figure = match[1];
    if (parse_number(figure) < 20) return 0;
    const std::string whole = lower_case(match.str());
    const bool touches = whole.starts_with(figure + "bpm") || whole == "bpm" + figure;
    return (touches ? 2 : 0) + (parse_number(figure) >= 50 ? 2 : 1);
}

void take_figures(std::string& name, FileName& read) {
    constexpr auto any_case = std::regex::icase;
    static const std::regex tempo{R"((\d{2,3}(?:\.\d+)?)[ _-]?bpm(?:[ _]?(\d{1,2})-(2|4|8|16)(?!\d))?)", any_case};
    static const std::regex tempo_after{R"(bpm[ _=-]?(\d{2,3}(?:\.\d+)?))", any_case};
    static const std::regex bars{R"((?:^|[ _-])L(\d{1,4})M(?![a-z0-9]))", any_case};
    static const std::regex pickup{R"((?:^|[ _-])P(\d{1,2})([MB])(?![a-z0-9]))", any_case};
    static const std::regex tail{R"(\(RT ?(\d+(?:\.\d+)?)\))", any_case};
    // With as likely a number on each side of the word, the audio decides.
    const int lead = likelihood_of(name, tempo) - likelihood_of(name, tempo_after);
    std::vector<std::string> groups;
    if (lead != 0) groups = take(name, lead > 0 ? tempo : tempo_after);
    if (!groups.empty()) read.tempo = parse_number(groups[0]);
    if (groups.size() > 2 && parse_number(groups[1]) >= 1 && parse_number(groups[1]) <= limits::notes_in_bar)
        read.meter = groups[1] + '/' + groups[2];
    if (groups = take(name, bars); !groups.empty()) read.bars = parse_number(groups[0]);
    if (groups = take(name, pickup); !groups.empty())
        read.pickup = groups[0] + (lower_case(groups[1]) == "m" ? " bar" : " beat");
    if (groups = take(name, tail); !groups.empty()) read.tail_seconds = parse_number(groups[0]);
}

}  // namespace

FileName read_file_name(std::string_view name) {
    // A capital starts a word, and so does a number after a word, but "A1" is one.
    static const std::regex joints{R"(([a-z])([A-Z])|([A-Za-z]{3})(\d))"};
    static const std::regex separators{R"([\s_.,()\[\]-]+)"};
    constexpr std::size_t longest = 255;
    FileName read;
    std::string rest{name.substr(0, longest)};
    take_figures(rest, read);
    rest = lower_case(std::regex_replace(std::regex_replace(rest, joints, "$1$3 $2$4"), separators, " "));
    for (const std::string_view word : split(rest, ' ')) {
        if (word.empty()) continue;
        if (const auto mood = list_holding(mood_words, word)) read.mood = std::max(read.mood, static_cast<Mood>(*mood));
        const auto role = static_cast<Role>(list_holding(role_words, word).value_or(0));
        if (role != Role::none && (read.role == Role::none || role != Role::loop)) read.role = role;
        if (role == Role::none || role == Role::stinger) read.words.emplace_back(word);
    }
    return read;
}

std::optional<int> rank_of_part(std::string_view word) {
    const auto rank = list_holding(part_words, word);
    return rank ? std::optional{static_cast<int>(*rank)} : std::nullopt;
}

std::string_view name_of(Mood mood) { return split(mood_words[static_cast<std::size_t>(mood)], ' ').front(); }

}  // namespace attacca::authoring
