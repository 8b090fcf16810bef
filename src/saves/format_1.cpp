#include "saves/format_1.hpp"

#include <bit>
#include <format>
#include <stdexcept>
#include "base/checksum.hpp"
#include "base/text.hpp"

namespace attacca {
namespace {

using nlohmann::json;

std::string format_1_fingerprint(const Score& score, std::string_view text) {
    std::string facts{text};
    std::erase(facts, '\r');
    for (const Recording& recording : score.recordings.all())
        facts += std::format("\n{} {}", recording.rate, recording.frames);
    // Whole numbers had no exponent.
    const auto plain = [](double value) {
        return value == std::floor(value) ? std::format("{:.0f}", value) : std::format("{}", value);
    };
    for (const Segment& segment : score.segments.all())
        facts += std::format("\n{} {}", plain(segment.length), plain(segment.loop_start));
    for (const std::size_t count :
         {score.segments.size(), score.playlists.size(), score.states.size(), score.stems.size(),
          score.gain_curves.size(), score.markers.size(), score.parameters.size(), score.tags.size(),
          score.events.size(), score.layers.size(), score.stingers.size(), score.buses.size(), score.ducks.size()}) {
        for (std::size_t index = 0; index < count; ++index) facts += std::format(" {}", index);
    }
    return std::format("{:016x}", checksum_of(bytes_of(facts)));
}

// Numbers in hexadecimal. A run is written once, as "0*12".
std::vector<std::int64_t> unpacked(std::string_view text) {
    constexpr std::size_t most_words = std::size_t{1} << 23;
    std::vector<std::int64_t> words;
    for (const std::string_view run : split(text, ',')) {
        if (run.empty()) continue;
        const std::vector<std::string_view> halves = split(run, '*');
        const std::uint64_t count = halves.size() > 1 ? std::stoull(std::string{halves[1]}, nullptr, 16) : 1;
        if (count > most_words - words.size()) throw std::length_error{damaged_save};
        words.insert(words.end(), static_cast<std::size_t>(count), std::stoll(std::string{halves[0]}, nullptr, 16));
    }
    return words;
}

json without_nulls(json value) {
    if (value.is_object())
        erase_if(value.get_ref<json::object_t&>(), [](const auto& entry) { return entry.second.is_null(); });
    if (value.is_structured()) {
        for (json& each : value) each = without_nulls(std::move(each));
    }
    return value;
}

// Takes the numbers in the order in which they were written. The elements of a braced list are read from left to right.
class Words {
public:
    Words(const json& music, const Score& score, const LoadedFiles& files, int rate)
        : music_(music),
          score_(score),
          files_(files),
          rate_(rate),
          words_(unpacked(music.at("words").get<std::string>())) {}

    json read() {
        json player{{"plan",
                     {{"voices", list(&Words::voice)},
                      {"faders", list(&Words::fader)},
                      {"curves", table(score_.gain_curves, &Words::fader)}}}};
        json director{{"bus_curves", table(score_.buses, &Words::bus_curve)}, {"tags", music_.at("tags")}};
        player["music"] = {{"playheads", list(&Words::playhead)}, {"current", index()}};
        director["started"] = player["started"] = flag();
        player["stopped"] = flag();
        read_changes(player);
        read_inputs(director, player);
        read_rest(director, player);
        json mixer{{"buses", json::array()}, {"converters", json::array()}, {"samples", json::array()}};
        for (std::size_t bus = 0, buses = count(); bus < buses; ++bus) mixer["buses"].push_back(effects(bus));
        const json now = frame();
        player["resume_points"]["places"] = list(&Words::bookmark);
        for (std::size_t left = count(); left > 0; --left) converter(mixer);
        if (at_ != words_.size()) throw std::length_error{damaged_save};
        return without_nulls({{"rate", rate_},
                              {"frame", now},
                              {"director", director},
                              {"players", {{"main", player}}},
                              {"mixer", mixer}});
    }

private:
    std::int64_t whole() { return words_.at(at_++); }
    bool flag() { return whole() != 0; }
    double real() { return std::bit_cast<double>(whole()); }
    json bits() { return std::format("{:x}", static_cast<std::uint64_t>(whole())); }

    std::size_t count() {
        const auto value = static_cast<std::uint64_t>(whole());
        if (value > words_.size() - at_ + limits::names) throw std::length_error{damaged_save};
        return static_cast<std::size_t>(value);
    }

    json index() {
        const std::int64_t value = whole();
        return value < 0 ? json() : json(value);
    }

    template <class Enum>
    json word(Enum kind) {
        return words_for(kind).at(static_cast<std::size_t>(whole()));
    }

    template <class Read>
    json list(Read read) {
        json items = json::array();
        for (std::size_t left = count(); left > 0; --left) items.push_back((this->*read)());
        return items;
    }

    template <class T, class Read>
    json table(const Catalog<T>& catalog, Read read) {
        json rows = json::object();
        for (std::size_t row = 0, size = count(); row < size; ++row) {
            json value = (this->*read)();
            if (row < catalog.size()) rows[catalog.name(Id<T>::at(row))] = std::move(value);
        }
        return rows;
    }

    // Files took the ids after the score's own. The save lists those of each: its state, segment, stem and recording.
    template <class T>
    json name(const Catalog<T>& catalog, std::optional<std::size_t> of_file = {}) {
        const std::int64_t id = whole();
        if (id < 0) return {};
        if (std::cmp_less(id, catalog.size())) return catalog.name(Id<T>::at(static_cast<std::size_t>(id)));
        for (const auto& [file, ids] : music_.at("files").items()) {
            if (of_file && ids.at(*of_file) == id) return *of_file == 3 ? file.substr(loose_prefix.size()) : file;
        }
        return {};
    }

    json state() { return name(score_.states, 0); }
    json segment() { return name(score_.segments, 1); }
    json layer() { return name(score_.layers); }
    static json owner_of(const json& name) {
        return name.is_string() && name.get<std::string>().starts_with(loose_prefix) ? name : json("score");
    }

    json frame() {
        const Frame value{whole()};
        if (value >= never || value <= long_ago) return value >= never ? "never" : "long ago";
        return value.index;
    }

    json instant() { return json::array({whole(), real()}); }
    json fade() { return json::array({frame(), whole(), word(Curve{})}); }
    json ramp() { return {{"fade", fade()}, {"from", real()}, {"to", real()}}; }
    json fader() { return json::array({ramp(), ramp()}); }
    json bus_curve() { return {{"lowpass", fader()}}; }
    json tempo() { return {{"beat", real()}, {"bar", real()}, {"sample", real()}}; }
    json duration() { return {{"amount", real()}, {"unit", word(Unit{})}}; }
    json random() { return {{"key", bits()}, {"draws", bits()}}; }
    json music() { return {{"segment", segment()}, {"playlist", name(score_.playlists)}}; }
    json number() { return whole(); }
    json sample() { return real(); }
    json mix_change() { return {{"state", state()}, {"up", fade()}, {"down", fade()}}; }
    json move() { return {{"layer", layer()}, {"lands", frame()}, {"fade", fade()}, {"begun", flag()}}; }
    json last_pick() { return {{"playlist", name(score_.playlists)}, {"item", whole()}}; }

    json level() {
        return {{"playlist", name(score_.playlists)},
                {"item", whole()},
                {"picks", whole()},
                {"repeats_left", whole()},
                {"drawn", list(&Words::bits)}};
    }

    json pass() {
        return {{"kind", word(Pass::Kind{})},
                {"segment", segment()},
                {"start", instant()},
                {"from", real()},
                {"to", real()},
                {"with_pickup", flag()},
                {"bridge", flag()},
                {"edge", word(Pass::Edge{})},
                {"lead", real()},
                {"fade_in", real()},
                {"fade_out", real()},
                {"tempo", tempo()},
                {"cursor",
                 {{"levels", list(&Words::level)},
                  {"depth", whole()},
                  {"last_picks", list(&Words::last_pick)},
                  {"random", random()}}},
                {"serial", whole()},
                {"number", whole()},
                {"voiced", flag()}};
    }

    json voice() {
        json it{{"audio", name(score_.recordings, 3)},
                {"bus", name(score_.buses)},
                {"playhead", index()},
                {"stem", name(score_.stems, 2)},
                {"drive", whole()},
                {"anchor", instant()},
                {"begin", instant()},
                {"end", instant()},
                {"period", real() / rate_},
                {"repeats", whole()},
                {"gain", real()},
                {"in", fader()},
                {"out", fader()},
                {"level", fader()},
                {"wakes", frame()},
                {"serial", whole()},
                {"part", whole()},
                {"variation", whole()},
                {"in_bridge", flag()}};
        it["of"] = owner_of(it["stem"]);
        return it;
    }

    // The fingerprint has vouched for the score's music, and a file's length for the file's.
    [[nodiscard]] json layout_of(const json& played) const {
        const json segment_name = played.value("segment", json());
        const std::string title = segment_name.is_string()                       ? segment_name
                                  : played.value("playlist", json()).is_string() ? played["playlist"]
                                                                                 : "";
        const auto file = files_.find(title);
        const Score& score = file != files_.end() ? *file->second : score_;
        if (score.loose && music_.at("files").at(title).at(5) != score.recordings.all().front().frames) return 1;
        return std::format("{:x}",
                           score.signature_of({score.segments.find(title), score.playlists.find(title)}).layout);
    }

    json playhead() {
        if (!flag()) return json::object();
        json it{{"music", music()}, {"mix", {{"state", state()}}}, {"pass", pass()},
                {"next", pass()},   {"after_next", pass()},        {"opens", frame()},
                {"until", frame()}, {"finished", flag()},          {"random", random()},
                {"bus", "music"}};
        it["mix"]["changes"] = list(&Words::mix_change);
        if (it["until"] == "never") it.erase("until");
        it["of"] = owner_of(it["music"]["segment"]);
        it["layout"] = layout_of(it["music"]);
        if (it["pass"]["bridge"]) it["bridge_layout"] = layout_of(it["pass"]);
        return it;
    }

    json bookmark() {
        json it{{"music", music()}, {"pass", pass()}};
        it["layout"] = layout_of(it["music"]);
        return it;
    }

    json request() {
        json it{{"to", state()}, {"cause", {{"kind", word(Cause::Kind{})}, {"line", whole()}}}};
        for (const char* side : {"fade_out", "fade_in"}) {
            if (flag()) it["blend"][side] = real();
        }
        return it;
    }

    void read_changes(json& player) {
        json& changes = player["changes"] = {{"state", state()},
                                             {"entered", frame()},
                                             {"tempo_on_entry", tempo()},
                                             {"request", request()},
                                             {"request_is_new", flag()}};
        const bool pending = flag();
        json change{
            {"request", request()}, {"transition_line", whole()}, {"sync", instant()},   {"tempo", tempo()},
            {"commits", frame()},   {"committed", flag()},        {"playhead", index()}, {"new_playhead", flag()},
            {"lets_ring", flag()},  {"from_silence", flag()},     {"out", fade()},       {"in", fade()}};
        changes["cause"] = change["request"]["cause"];
        changes["transition_line"] = change["transition_line"];
        const json to = change["request"]["to"];
        if (const Music played =
                StateRef::of(score_, score_.states.find(to.is_string() ? to.get<std::string>() : "")).music())
            change["music"] = played.segment ? json{{"segment", score_.segments.name(played.segment)}}
                                             : json{{"playlist", score_.playlists.name(played.playlist)}};
        const bool changing = pending && change["committed"];
        player["layers"] = {{"changing", changing},
                            {"playhead", changing ? change["playhead"] : player["music"]["current"]}};
        if (pending) changes["pending"] = std::move(change);
        player["stack"]["entries"] =
            changes["request"]["to"].is_null() ? json::array() : json::array({{{"state", changes["request"]["to"]}}});
        if (flag()) player["seek"]["position"] = {{"bars", real()}, {"more", duration()}};
        if (const json marker = name(score_.markers); player.contains("seek")) player["seek"]["marker"] = marker;
    }

    json situation() { return {{"state", state()}, {"values", list(&Words::sample)}, {"tags", list(&Words::number)}}; }

    json parameter() {
        return {{"from", real()},       {"target", real()}, {"start", frame()},        {"length", whole()},
                {"direction", whole()}, {"zone", whole()},  {"zone_entered", frame()}, {"followed_at", frame()}};
    }

    void read_inputs(json& director, json& player) {
        const json now = situation();
        json parameters = table(score_.parameters, &Words::parameter);
        director["moved"] = flag() || !director["started"];
        player["parameters_moved"] = false;
        const json heard = situation();
        for (const ParameterId id : score_.parameters.ids()) {
            parameters[score_.parameters.name(id)].update(
                {{"value", now["values"].at(id.index)}, {"heard", heard["values"].at(id.index)}});
        }
        // Each of the two takes the keys that it knows.
        director["parameters"] = parameters;
        player["layers"].update({{"state", heard["state"]},
                                 {"thresholds", parameters},
                                 {"stale", flag()},
                                 {"wanted", list(&Words::layer)},
                                 {"live", list(&Words::layer)},
                                 {"announced", list(&Words::layer)},
                                 {"last_added", list(&Words::layer)},
                                 {"last_removed", list(&Words::layer)},
                                 {"moves", list(&Words::move)}});
    }

    json stinger() {
        json it{
            {"pending", flag()}, {"serial", whole()}, {"lands", frame()}, {"ready", frame()}, {"variation", whole()}};
        if (it["lands"].is_string()) it.erase("lands");
        return it;
    }

    void read_rest(json& director, json& player) {
        player["stingers"]["status"] = table(score_.stingers, &Words::stinger);
        json& rules = player["rules"] = {{"events_seen", table(score_.events, &Words::frame)}};
        if (const json held = flag() ? request() : json(); !held.is_null())
            rules["held"] = {{"kind", "to"}, {"state", held["to"]}, {"line", held["cause"]["line"]}};
        rules.update({{"held_for", duration()}, {"trail", list(&Words::state)}, {"waited", flag()}});
        player["beats"] = {{"pass", whole()},
                           {"next_beat", {{"bar", whole()}, {"beat", whole()}, {"fraction", real()}}}};
        player["beats"]["markers_from"] = markers_from(player["music"], static_cast<std::uint64_t>(whole()));
        player["last_draws"] = table(score_.draws, &Words::number);
        player["random"] = random();
        player["plan"]["serials"] = whole();
        director["next_due"] = player["next_due"] = frame();
    }

    // The time of the next marker to report, from its number in the segment that is playing.
    [[nodiscard]] double markers_from(const json& music, std::uint64_t marker) const {
        const json title = music["current"].is_null()
                               ? json()
                               : music["playheads"].at(music["current"].get<std::size_t>()).at("pass").at("segment");
        const SegmentId id = score_.segments.find(title.is_string() ? title.get<std::string>() : "");
        const std::span<const Marker> markers = id ? score_.segments[id].markers : std::span<const Marker>{};
        return marker < markers.size() ? markers[static_cast<std::size_t>(marker)].seconds : limits::longest_seconds;
    }

    json effects(std::size_t bus) {
        return {{"bus", bus < score_.buses.size() ? json(score_.buses.name(BusId::at(bus))) : json()},
                {"effects",
                 {{"lowpass", {{"band", list(&Words::sample)}, {"low", list(&Words::sample)}, {"engaged", flag()}}},
                  {"limiter", {{"peak", real()}, {"hold", whole()}}}}}};
    }

    void converter(json& mixer) {
        json it{{"player", "main"}, {"size", count()}, {"bus", name(score_.buses)}, {"rate", whole()}};
        for (json& each : list(&Words::sample)) mixer["samples"].push_back(std::move(each));
        mixer["converters"].push_back(std::move(it));
    }

    const json& music_;
    const Score& score_;
    const LoadedFiles& files_;
    int rate_;
    std::vector<std::int64_t> words_;
    std::size_t at_ = 0;
};

// The state, the time in its segment, the parameters and the tags, on a clock that starts at the save.
json from_names(const json& music, const Score& score, const LoadedFiles& files, int rate) {
    const auto title = [&](const char* key) { return music.at(key).get<std::string>(); };
    const auto state_of = [&](const std::string& name) {
        const auto file = files.find(name);
        return file != files.end() ? StateRef{file->second, StateId{0}} : StateRef::of(score, score.find<State>(name));
    };
    const auto named = [](const std::string& name) { return name.empty() ? json() : json(name); };
    json director{{"tags", music.at("tags")}, {"parameters", json::object()}};
    for (const auto& [name, value] : music.at("parameters").items())
        director["parameters"][name] = {{"value", value}, {"from", value}, {"target", value}};

    const std::string requested = title("requested");
    const bool was_in_one = bool{state_of(title("state"))};
    const std::string entered = was_in_one ? title("state") : requested;
    json player{
        {"started", true},
        {"stopped", requested.empty()},
        {"changes", {{"state", named(entered)}, {"request", {{"to", named(requested)}}}, {"request_is_new", true}}},
        {"layers", {{"state", named(entered)}}},
        {"stack", {{"entries", requested.empty() ? json::array() : json::array({{{"state", requested}}})}}}};
    if (requested.empty()) player["changes"]["request"]["blend"] = json::object();
    if (const StateRef state = state_of(entered); state.music()) {
        const Score& its = *state.score;
        const Music played = state->music;
        const json position = was_in_one ? music.at("position") : json(0);
        const json pass{{"kind", "entered"},
                        {"segment", was_in_one ? named(title("segment")) : json()},
                        {"from", position},
                        {"to", limits::longest_seconds}};
        const json playhead{{"of", its.loose ? entered : "score"},
                            {"layout", 1},
                            {"mix", {{"state", entered}}},
                            {"pass", pass},
                            {"finished", was_in_one && music.value("finished", false)},
                            {"music", played.segment ? json{{"segment", its.segments.name(played.segment)}}
                                                     : json{{"playlist", its.playlists.name(played.playlist)}}}};
        player["music"] = {{"playheads", json::array({playhead})}, {"current", 0}};
        player["layers"]["playhead"] = 0;
    }
    return without_nulls({{"rate", rate}, {"director", director}, {"players", {{"main", player}}}});
}

}  // namespace

Result<json> upgrade_format_1(const json& music, const Score& score, std::string_view text, const LoadedFiles& files) {
    try {
        // The score's own, the rate, and the layout of the numbers.
        const auto fingerprint = music.at("fingerprint").get<std::string>();
        const std::vector<std::string_view> parts = split(fingerprint, '-');
        const int rate = std::stoi(std::string{parts.at(1)});
        if (rate < limits::lowest_output_rate) return fail(damaged_save);
        if (parts.at(0) == format_1_fingerprint(score, text) && parts.at(2) == "1")
            return Words{music, score, files, rate}.read();
        return from_names(music, score, files, rate);
    } catch (const json::exception&) {
        return fail(damaged_save);
    } catch (const std::logic_error&) {
        return fail(damaged_save);
    }
}

}  // namespace attacca
