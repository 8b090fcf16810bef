#include "engine/save.hpp"

#include <nlohmann/json.hpp>

#include <format>

#include "base/checksum.hpp"
#include "base/text.hpp"
#include "compiler/compiler.hpp"
#include "conductor/coherence.hpp"
#include "conductor/whereabouts.hpp"
#include "engine/still_codec.hpp"

namespace attacca {
namespace {

using nlohmann::json;

constexpr int deepest_json = 8;
constexpr const char* damaged = "the saved state is damaged, or is not one of Attacca's";

std::string fingerprint_of(const Score& score, Clock clock) {
    return std::format("{:016x}-{}-{}", score.fingerprint, clock.rate, still_layout);
}

std::string printed(const json& value) { return value.dump(-1, ' ', false, json::error_handler_t::replace); }

std::string checksum_of(const json& music) {
    const std::string text = printed(music);
    return std::format("{:016x}", attacca::checksum_of(bytes_of(text)));
}

using FileFacts = std::array<std::int64_t, 6>;

FileFacts facts_of(const Score& score, StateId loose) {
    const SegmentId segment = score.states[loose].music.segment;
    const Part& part = score.segments[segment].parts.front();
    const ClipId clip = part.takes.front().clip;
    const Recording& recording = score.recordings[clip.index];
    return {loose.index, segment.index, part.stem.index, clip.index, recording.rate, recording.frames};
}

LooseIds ids_in(const FileFacts& facts) {
    const auto at = [&](std::size_t index) { return static_cast<std::uint32_t>(facts[index]); };
    return {{at(0)}, {at(1)}, {at(2)}, {at(3)}};
}

std::map<std::string, FileFacts> loose_files(const Performance& show, const Score& score) {
    std::vector<StateId> states{show.state, show.request.to};
    for (const Deck& deck : show.decks) {
        if (deck.used) states.push_back(deck.state);
    }
    std::map<std::string, FileFacts> files;
    for (const StateId id : states) {
        if (score.states.declared(id) && loose_path(score.states.name(id)))
            files[score.states.name(id)] = facts_of(score, id);
    }
    return files;
}

// Words are written as text, because JSON readers keep only 53 bits of a number. Runs are written once, as "0*12".
std::string packed(const std::vector<std::int64_t>& words) {
    std::string text;
    for (auto word = words.begin(); word != words.end();) {
        const auto other = std::find_if(word, words.end(), [&](std::int64_t each) { return each != *word; });
        text += other - word > 1 ? std::format("{:x}*{:x},", *word, other - word) : std::format("{:x},", *word);
        word = other;
    }
    return text;
}

std::vector<std::int64_t> unpacked(std::string_view text) {
    constexpr std::size_t most_words = std::size_t{1} << 23;
    std::vector<std::int64_t> words;
    for (const std::string_view run : split(text, ',')) {
        if (run.empty()) continue;
        const std::vector<std::string_view> halves = split(run, '*');
        const std::uint64_t count = halves.size() > 1 ? std::stoull(std::string{halves[1]}, nullptr, 16) : 1;
        if (count > most_words - words.size()) return {};
        words.insert(words.end(), static_cast<std::size_t>(count), std::stoll(std::string{halves[0]}, nullptr, 16));
    }
    return words;
}

Result<Still> still_by_names(const Save& save, const Stage& stage, const Settings& settings, NamePool& names) {
    const Score& score = *stage.score;
    Conductor conductor{score, settings.clock, stage.voice_room, settings.seed};
    if (!(save.position >= 0 && save.position <= limits::longest_seconds)) return fail(damaged);
    for (const auto& [name, value] : save.parameters) {
        if (const ParameterId id = score.parameters.find(name))
            conductor.apply({Command::Kind::set, id.index, value}, {});
    }
    for (const std::string& tag : save.tags) conductor.apply({.kind = Command::Kind::tag, .tag = names.keep(tag)}, {});

    const StateId requested = score.states.find(save.requested);
    if (!requested && !save.requested.empty()) {
        return fail("the save cannot be restored: " + unknown_name("state", save.requested, score.states.names()),
                    Fault::unknown_name);
    }
    const StateId state = score.states.find(save.state);
    conductor.begin_in(state ? state : requested, state ? score.segments.find(save.segment) : SegmentId{},
                       save.position, state && save.finished);
    conductor.apply(requested ? Command{Command::Kind::state, requested.index} : Command{Command::Kind::stop}, {});
    return Still{conductor.performance(), {}, {}};
}

}  // namespace

std::string print_save(const Still& still, const Score& score, Clock clock) {
    const Performance& show = still.show;
    const Whereabouts place = whereabouts(show, score, clock, still.now);
    Save save{.state = show.state ? score.states.name(show.state) : "",
              .requested = show.request.to ? score.states.name(show.request.to) : "",
              .segment = place.segment ? score.segments.name(place.segment) : "",
              .position = std::max(place.seconds, 0.0),
              .parameters = {},
              .tags = {show.tags.begin(), show.tags.end()},
              .files = loose_files(show, score),
              .fingerprint = fingerprint_of(score, clock),
              .words = still_to_words(still),
              .finished = show.current && show.current_deck()->finished};
    for (const ParameterId id : score.parameters.ids())
        save.parameters[score.parameters.name(id)] = show.parameters[id.index].target;
    return seal_save(save);
}

std::string seal_save(const Save& save) {
    const json music{
        {"state", save.state},
        {"requested", save.requested},
        {"segment", save.segment},
        {"position", save.position},
        {"parameters", save.parameters},
        {"tags", save.tags},
        {"fingerprint", save.fingerprint},
        {"files", save.files},
        {"words", packed(save.words)},
        {"finished", save.finished},
    };
    return printed(
        {{"attacca_save", save_format}, {"checksum", checksum_of(json::parse(printed(music)))}, {"music", music}});
}

Result<Save> parse_save(std::string_view text) {
    if (std::ssize(text) > limits::text_bytes) return fail(damaged);
    try {
        const json whole =
            json::parse(text, [](int depth, json::parse_event_t, json&) { return depth <= deepest_json; });
        if (whole.at("attacca_save").get<int>() > save_format)
            return fail("the saved state is from a newer version of Attacca");
        const json& music = whole.at("music");
        if (whole.at("checksum") != checksum_of(music)) return fail(damaged);
        return Save{music.at("state"),
                    music.at("requested"),
                    music.at("segment"),
                    music.at("position"),
                    music.at("parameters"),
                    music.at("tags"),
                    music.at("files"),
                    music.at("fingerprint"),
                    unpacked(music.at("words").get<std::string>()),
                    music.value("finished", false)};
    } catch (const json::exception&) {
        return fail(damaged);
    } catch (const std::logic_error&) {
        return fail(damaged);
    }
}

Result<Still> still_of(const Save& save, const Stage& stage, const Settings& settings, NamePool& names) {
    const Score& score = *stage.score;
    std::vector<Renumbering> files;
    for (const auto& [name, saved] : save.files) {
        const StateId state = score.states.find(name);
        if (!state || !loose_path(name)) continue;
        const FileFacts loaded = facts_of(score, state);
        if (loaded[4] == saved[4] && loaded[5] == saved[5]) files.push_back({ids_in(saved), ids_in(loaded)});
    }
    if (save.fingerprint == fingerprint_of(score, settings.clock) && files.size() == save.files.size()) {
        Still still{Performance{score, stage.voice_room, 0}, stage.mixer.blank_memory(), {}};
        for (const std::string& tag : save.tags) still.show.tags.push(names.keep(tag));
        if (still_from_words(save.words, score, files, still) &&
            is_coherent(still.show, score, settings.clock, still.now))
            return still;
    }
    return still_by_names(save, stage, settings, names);
}

}  // namespace attacca
