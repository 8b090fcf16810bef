#include "authoring/drafting/pieces.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/limits.hpp"
#include "base/text.hpp"

namespace attacca::authoring {
namespace {

using Words = std::vector<std::string>;
using Sounds = std::vector<const Sound*>;

std::string snake_case(const Words& words) { return joined(words, "_"); }
bool is_number(const std::string& word) { return parse_number(word).has_value(); }

Words without_number(Words words) {
    if (!words.empty() && is_number(words.back())) words.pop_back();
    return words;
}

// Short, and unless it says that it loops, dying away.
bool is_stinger(const Sound& sound) {
    const Features& heard = sound.features;
    const FileName& name = sound.name;
    if (name.role != Role::none && name.role != Role::stinger) return false;
    if (name.is_sting()) return heard.seconds < 20;
    if (heard.seconds < 2 * limits::shortest_pass) return true;
    if (name.mood != Mood::none || name.tempo || sound.clip->facts.loop || heard.seconds > 6) return false;
    return heard.seconds < 1 || heard.level_between(0.9 * heard.seconds, heard.seconds) < heard.body_level() - 20;
}

// Stems differ in length by a frame or two, and by an MP3 frame if an encoder has padded them.
bool same_length(const Sound& one, const Sound& other) {
    return std::abs(one.features.seconds - other.features.seconds) < 0.03;
}

// The words that every one of them has.
Words shared_words(const Sounds& sounds) {
    Words shared = sounds.front()->name.words;
    std::erase_if(shared, [&](const std::string& word) {
        return std::ranges::any_of(sounds,
                                   [&](const Sound* each) { return std::ranges::count(each->name.words, word) == 0; });
    });
    return shared;
}

Words own_words(const Sound& sound, const Words& shared) {
    Words words = sound.name.words;
    std::erase_if(words, [&](const std::string& word) { return std::ranges::count(shared, word) > 0; });
    return words;
}

int rank_of(const Words& words) {
    int sum = 0;
    int count = 0;
    for (const std::string& word : words) {
        const auto rank = rank_of_part(word);
        sum += 2 * rank.value_or(0);
        count += rank ? 1 : 0;
    }
    return count > 0 ? sum / count : 4;
}

void add_stem(Passage& passage, const Words& words, const Sound* sound) {
    // "drums_1" and "drums_2" are variations, but "layer_1" and "layer_2" are not.
    const Words part = without_number(words);
    const bool varies = part.size() < words.size() && !part.empty() && part.back() != "layer" &&
                        part.back() != "stem" && rank_of_part(part.back());
    std::string name = words.empty() ? "main" : snake_case(varies ? part : words);
    if (is_number(name)) name.insert(0, "layer_");
    const auto known = std::ranges::find(passage.stems, name, &StemDraft::name);
    if (known != passage.stems.end()) {
        known->sounds.push_back(sound);
    } else {
        passage.stems.push_back({name, {sound}, rank_of(words)});
    }
}

// Names such as Theme_A1_Melody and Theme_AB_Arp: sections by stems. Empty unless they are so.
std::vector<Passage> as_sections(const Sounds& sounds, const Words& shared) {
    std::map<std::string, Passage> sections;
    std::map<std::string, int> uses;
    for (const Sound* sound : sounds) {
        Words words = own_words(*sound, shared);
        if (words.empty() || is_number(words.back())) return {};
        const std::string stem = words.back();
        words.pop_back();
        ++uses[stem];
        add_stem(sections[snake_case(words)], {stem}, sound);
    }
    if (uses.size() < 2 || std::ranges::any_of(uses, [](const auto& use) { return use.second < 2; })) return {};

    // A section such as "AB" lends its stems to those that start with one of its letters and lack them.
    std::set<std::string> lenders;
    for (auto& [name, section] : sections) {
        for (const auto& [other_name, other] : sections) {
            const auto has = [&section](const StemDraft& stem) {
                return std::ranges::count(section.stems, stem.name, &StemDraft::name) > 0;
            };
            const bool covers = other_name.empty() || other_name == "all" ||
                                (other_name.size() > 1 && !name.empty() && other_name.size() <= 4 &&
                                 std::ranges::is_sorted(other_name) && other_name.contains(name[0]));
            if (!covers || lenders.contains(name) || std::ranges::any_of(other.stems, has)) continue;
            section.stems.insert(section.stems.end(), other.stems.begin(), other.stems.end());
            lenders.insert(other_name);
        }
    }
    std::vector<Passage> passages;
    for (auto& [name, section] : sections) {
        if (!lenders.contains(name)) passages.push_back({name, std::move(section.stems)});
    }
    return passages;
}

// Files of one length, one role and one mood.
std::vector<Passage> passages_of(const Sounds& sounds) {
    const Words shared = shared_words(sounds);
    if (std::vector<Passage> sections = as_sections(sounds, shared); !sections.empty()) return sections;
    const auto is_numbered_loop = [&](const Sound* sound) {
        return sound->name.role == Role::loop &&
               std::ranges::all_of(own_words(*sound, shared), [](const std::string& word) { return word.size() <= 2; });
    };
    const bool in_turn =
        std::ranges::all_of(sounds, is_numbered_loop) &&
        std::ranges::none_of(shared, [](const std::string& word) { return rank_of_part(word).has_value(); });
    std::vector<Passage> passages;
    for (const Sound* sound : sounds) {
        if (passages.empty() || in_turn || passages.back().stems.size() == limits::stems_in_segment)
            passages.push_back({in_turn ? snake_case(own_words(*sound, shared)) : "", {}});
        add_stem(passages.back(), in_turn ? Words{} : own_words(*sound, shared), sound);
    }
    return passages;
}

// Equal lengths alone do not make stems of songs that have different titles and say nothing of parts.
std::vector<Sounds> of_equal_length(const Sounds& sounds) {
    const auto titled_apart = [](const Sound& one, const Sound& other) {
        const auto names_a_part = [](const Sound& sound) {
            return std::ranges::any_of(sound.name.words,
                                       [](const std::string& word) { return rank_of_part(word).has_value(); });
        };
        const auto is_a_whole_mix = [](const Sound& sound) { return sound.features.body_level() > -17; };
        return is_a_whole_mix(one) && is_a_whole_mix(other) && !names_a_part(one) && !names_a_part(other) &&
               without_number(one.name.words) != without_number(other.name.words);
    };
    std::vector<Sounds> groups;
    for (const Sound* sound : sounds) {
        const auto group = std::ranges::find_if(groups, [&](const Sounds& each) {
            const Sound& first = *each.front();
            const auto turns = [](Role role) { return role == Role::intro || role == Role::outro ? role : Role::loop; };
            return same_length(first, *sound) && turns(first.name.role) == turns(sound->name.role) &&
                   first.name.mood == sound->name.mood && !titled_apart(first, *sound);
        });
        (group != groups.end() ? *group : groups.emplace_back()).push_back(sound);
    }
    return groups;
}

std::string title_of(const Sounds& group, const std::string& folder) {
    const Role role = group.front()->name.role;
    Words words = role == Role::none ? shared_words(group) : without_number(shared_words(group));
    std::erase_if(words,
                  [&](const std::string& word) { return group.size() > 1 && (word == "stem" || word == "layer"); });
    if (!words.empty()) return snake_case(words);
    const Words of_folder = read_file_name(folder.substr(folder.rfind('/') + 1)).words;
    const std::set<std::string> plain{"", "stems", "music", "audio"};
    return plain.contains(snake_case(of_folder)) ? "theme" : snake_case(of_folder);
}

void add_pieces(const std::string& folder, const Sounds& sounds, std::vector<Piece>& pieces) {
    const std::size_t first = pieces.size();
    for (const Sounds& group : of_equal_length(sounds)) {
        const std::string title = title_of(group, folder);
        auto piece =
            std::ranges::find(pieces.begin() + static_cast<std::ptrdiff_t>(first), pieces.end(), title, &Piece::name);
        if (piece == pieces.end()) piece = pieces.insert(pieces.end(), {title, group.front()->name.mood});
        const Role role = group.front()->name.role;
        std::vector<Passage>& list =
            role == Role::intro ? piece->intros : (role == Role::outro ? piece->outros : piece->body);
        std::ranges::move(passages_of(group), std::back_inserter(list));
    }
    // An intro or an outro that belongs to nothing is a piece like any other.
    for (Piece& piece : std::span{pieces}.subspan(first)) {
        if (piece.body.empty()) std::swap(piece.body, piece.intros.empty() ? piece.outros : piece.intros);
    }
}

}  // namespace

Grouping group_sounds(const std::vector<Sound>& sounds) {
    std::map<std::string, Sounds> folders;
    Grouping grouping;
    for (const Sound& sound : sounds) {
        // A stem may die away too, but then it has a fellow of its length that does not.
        const bool alone = sound.name.is_sting() || std::ranges::none_of(sounds, [&](const Sound& other) {
                               return same_length(sound, other) && other.folder == sound.folder && !is_stinger(other);
                           });
        if (!alone || !is_stinger(sound)) {
            folders[sound.folder].push_back(&sound);
            continue;
        }
        const std::string name =
            sound.name.mood == Mood::victory ? "victory" : snake_case(without_number(sound.name.words));
        const auto known = std::ranges::find(grouping.stingers, name, &StemDraft::name);
        if (known != grouping.stingers.end() && known->sounds.size() < limits::variations) {
            known->sounds.push_back(&sound);
        } else {
            grouping.stingers.push_back({name, {&sound}});
        }
    }
    for (const auto& [folder, its_sounds] : folders) add_pieces(folder, its_sounds, grouping.pieces);
    // With nothing else to play, the longest stinger is the music.
    if (grouping.pieces.empty() && !grouping.stingers.empty()) {
        const auto longest = std::ranges::max_element(
            grouping.stingers, {}, [](const StemDraft& each) { return each.sounds.front()->features.seconds; });
        grouping.pieces.push_back({.name = longest->name, .body = {{"", {*longest}}}});
        grouping.stingers.erase(longest);
    }
    return grouping;
}

}  // namespace attacca::authoring
