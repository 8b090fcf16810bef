#include "saves/save_reader.hpp"

#include <cmath>
#include <format>
#include <set>
#include <stdexcept>
#include "saves/save_writer.hpp"

namespace attacca {
namespace {

using nlohmann::json;

constexpr int deepest_json = 24;

void require(bool sound) {
    if (!sound) throw std::out_of_range{damaged_save};
}

double number_in(const json& value, double low, double high) {
    const auto number = value.get<double>();
    require(number >= low && number <= high);
    return number;
}

// What all the readers of one save share.
struct Reading {
    const Score& score;
    const LoadedFiles& files;
    int saved_rate;
    int rate;
    std::set<std::string> fallbacks{};

    void note_missing(std::string_view noun, std::string_view name) {
        if (noun.empty() || name.starts_with(loose_prefix)) return;
        fallbacks.insert(std::format("the score no longer has the {} '{}'", noun, name));
    }
};

// Reads the fields of one part. What the save lacks stays as it is. It throws if a value is not one that could be
// there.
class Reader {
public:
    Reader(Reading& reading, const json& object, const Score& score)
        : reading_(reading), object_(object), score_(&score) {}

    void scope(const Score*& score) {
        const auto of = object_.find("of");
        if (of == object_.end() && !needs_scope_) return;
        const auto file = of != object_.end() ? reading_.files.find(of->get<std::string>()) : reading_.files.end();
        score = score_ = file != reading_.files.end() ? file->second : &reading_.score;
    }

    template <class T>
    void operator()(std::string_view key, T& value) {
        if (const auto found = object_.find(key); found != object_.end()) read(*found, value);
    }

    void by_name(std::string_view key, std::vector<Player>& players) {
        for (const auto& [name, saved] : object_.at(key).items()) {
            if (const PlayerId id = reading_.score.players.find(name)) {
                read(saved, players[id.index]);
            } else {
                reading_.note_missing("player", name);
            }
        }
    }

    template <class T>
    void read(const json& saved, T& value) {
        if constexpr (std::is_enum_v<T>) {
            constexpr auto words = words_for(T{});
            const auto word = std::ranges::find(words, saved.get<std::string>());
            require(word != words.end());
            value = static_cast<T>(word - words.begin());
        } else if constexpr (std::is_same_v<T, bool>) {
            value = saved.get<bool>();
        } else if constexpr (std::is_same_v<T, std::uint64_t>) {
            value = saved.is_string() ? std::stoull(saved.get<std::string>(), nullptr, 16)
                                      : static_cast<std::uint64_t>(number_in(saved, 0, 0x1p53));
        } else if constexpr (std::is_integral_v<T>) {
            value = static_cast<T>(number_in(saved, std::is_signed_v<T> ? INT32_MIN + 1.0 : 0,
                                             std::is_signed_v<T> ? INT32_MAX : 0xFFFFFFFF.0p0));
        } else if constexpr (std::is_floating_point_v<T>) {
            value = static_cast<T>(number_in(saved, -1e15, 1e15));
        } else {
            require(saved.is_object());
            // The writer left out what a part has from the start. A playhead keeps its place among the others.
            if constexpr (std::is_default_constructible_v<T> && !std::is_same_v<T, Playhead> &&
                          !std::is_same_v<T, MixerMemory>)
                value = T{};
            Reader inner{reading_, saved, *score_};
            inner.needs_scope_ = !std::is_same_v<T, Playhead>;
            value.fields(inner);
            check(value);
        }
    }

    template <class T, std::size_t Size>
    void read(const json& saved, std::array<T, Size>& items) {
        require(saved.is_array() && saved.size() <= Size);
        for (std::size_t index = 0; index < saved.size(); ++index) read(saved[index], items[index]);
    }

    // A smaller score has room for less.
    template <class T>
    void read(const json& saved, FixedVector<T>& items) {
        require(saved.is_array());
        items.clear();
        for (const json& each : saved) {
            if (items.push(T{})) read(each, items.back());
        }
    }

    template <class T>
    void read(const json& saved, std::optional<T>& value) {
        read(saved, *(value = T{}));
    }

    template <class T>
    void read(const json& saved, Id<T>& id) {
        id = {};
        if (saved.is_null()) return;
        if constexpr (std::is_same_v<T, Playhead>) {
            id = PlayheadId::at(static_cast<std::size_t>(number_in(saved, 0, playhead_count - 1)));
        } else {
            id = find<T>(*score_, saved.get<std::string>());
        }
    }

    template <class T, class Value>
    void read(const json& saved, Table<T, Value>& table) {
        require(saved.is_object());
        for (const auto& [name, row] : saved.items()) {
            if (const Id<T> id = find<T>(reading_.score, name)) read(row, table[id]);
        }
    }

    void read(const json& saved, LayerSet& layers) {
        for (const json& name : saved) {
            if (const LayerId id = reading_.score.layers.find(name.get<std::string>())) layers[id.index] = true;
        }
    }

    // One that is gone keeps its score, which tells it from silence.
    void read(const json& saved, StateRef& state) {
        const auto name = saved.get<std::string>();
        const auto file = reading_.files.find(name);
        state = file != reading_.files.end() ? StateRef{file->second, StateId{0}}
                                             : StateRef{&reading_.score, find<State>(reading_.score, name)};
    }

    static void read(const json& saved, TagList& tags) {
        for (const json& tag : saved) tags.add(tag.get<std::string>());
    }

    void read(const json& saved, Instant& at) {
        const auto most = static_cast<double>(4 * limits::last_frame);
        const Frame whole{static_cast<std::int64_t>(number_in(saved.is_array() ? saved.at(0) : saved, -most, most))};
        require(std::abs(static_cast<double>(whole.index)) * std::max(1.0, ratio()) <= most);
        at = Instant{whole, saved.is_array() ? number_in(saved.at(1), 0, 1) : 0};
        if (reading_.saved_rate == reading_.rate) return;
        // In two steps, or the product could overflow.
        const std::int64_t seconds = math::floor_div(whole.index, reading_.saved_rate);
        at.whole.index -= seconds * reading_.saved_rate;
        at = at.converted(reading_.saved_rate, reading_.rate);
        at.whole.index += seconds * reading_.rate;
    }

    void read(const json& saved, Frame& frame) {
        Instant at{saved == "never" ? never : long_ago};
        if (!saved.is_string()) read(saved, at);
        frame = at.frame();
    }

    void read(const json& saved, Frames& frames) {
        frames = {std::llround(number_in(saved, 0, limits::longest_seconds * 2 * reading_.saved_rate) * ratio())};
    }

    void read(const json& saved, Fade& fade) {
        read(saved.at(0), fade.start);
        read(saved.at(1), fade.length);
        read(saved.at(2), fade.curve);
        require(fade.length.count == 0 || (fade.start != never && fade.start != long_ago));
        // A cut is still one, however its length has been rounded.
        if (saved[1] == Clock{reading_.saved_rate}.cut().count) fade.length = Clock{reading_.rate}.cut();
    }

    void read(const json& saved, Ramp& ramp) {
        const auto level = [](const json& value) { return static_cast<float>(number_in(value, -1e4, 1e4)); };
        ramp = saved.is_object() ? Ramp{{}, level(saved.at("from")), level(saved.at("to"))}
                                 : Ramp{{}, level(saved), level(saved)};
        if (saved.is_object()) read(saved.at("fade"), ramp.fade);
    }

    void read(const json& saved, Fader& fader) {
        read(saved.is_array() ? saved.at(0) : saved, fader.earlier);
        read(saved.is_array() ? saved.at(1) : saved, fader.later);
    }

private:
    [[nodiscard]] double ratio() const { return static_cast<double>(reading_.rate) / reading_.saved_rate; }

    template <class T>
    Id<T> find(const Score& score, std::string_view name) {
        const Id<T> id = score.find<T>(name);
        if (!id) reading_.note_missing(noun_for<T>, name);
        return id;
    }

    static void check(const auto& /*value*/) {}

    static void check(const Duration& it) {
        require(it.amount >= 0 &&
                it.amount <= (it.unit == Unit::samples ? 1e12 : limits::bars * double{limits::notes_in_bar}));
        require(it.unit != Unit::seconds || it.amount <= limits::longest_seconds);
    }

    static void check(const Tempo& it) {
        require(std::min({it.beat, it.bar, it.sample}) >= 0 &&
                std::max({it.beat, it.bar, it.sample}) <= limits::longest_seconds);
    }

    Reading& reading_;
    const json& object_;
    const Score* score_;
    bool needs_scope_ = true;
};

void note_changed_music(const Player& player, Reading& reading) {
    const Playhead* current = player.sequencer().current();
    if (current == nullptr || !current->music() || current->finished() || !current->is_outdated()) return;
    const Score& score = current->score();
    const Music music = current->music();
    reading.fallbacks.insert(
        std::format("'{}' has changed, and goes on from as near its place as it can",
                    music.playlist ? score.playlists.name(music.playlist) : score.segments.name(music.segment)));
}

}  // namespace

std::vector<std::string> Save::files() const {
    std::vector<std::string> names;
    const auto listed = music.find("files");
    if (listed == music.end()) return names;
    for (const auto& [key, value] : listed->items()) {
        const std::string name = value.is_string() ? value.get<std::string>() : key;
        if (name.starts_with(loose_prefix) && names.size() < limits::pushes) names.push_back(name);
    }
    return names;
}

Result<Save> parse_save(std::string_view text) {
    if (std::ssize(text) > limits::text_bytes) return fail(damaged_save);
    try {
        json whole = json::parse(text, [](int depth, json::parse_event_t, json&) { return depth <= deepest_json; });
        const auto format = whole.at("attacca_save").get<double>();
        if (format > save_format) return fail("the saved state is from a newer version of Attacca");
        if (format < 1 || whole.at("checksum") != checksum_of_music(whole.at("music"))) return fail(damaged_save);
        return Save{static_cast<int>(format), std::move(whole.at("music"))};
    } catch (const json::exception&) {
        return fail(damaged_save);
    }
}

Result<std::vector<std::string>> read_save(const json& music, const LoadedFiles& files, Clock clock,
                                           EngineState& state) {
    try {
        const double rate = number_in(music.at("rate"), limits::lowest_output_rate, limits::highest_rate);
        Reading reading{state.conductor.score(), files, static_cast<int>(rate), clock.rate};
        Reader{reading, music, reading.score}.read(music, state);
        require(std::abs(state.now.index) <= limits::last_frame);
        for (Player& player : state.conductor.players()) {
            require(player.check_loaded(state.now));
            note_changed_music(player, reading);
        }
        state.conductor.settle_in(state.now);
        return std::vector<std::string>{reading.fallbacks.begin(), reading.fallbacks.end()};
    } catch (const json::exception&) {
        return fail(damaged_save);
    } catch (const std::logic_error&) {
        return fail(damaged_save);
    }
}

}  // namespace attacca
