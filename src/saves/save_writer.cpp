#include "saves/save_writer.hpp"

#include <format>
#include "base/checksum.hpp"

namespace attacca {
namespace {

using nlohmann::json;

std::string printed(const json& value) { return value.dump(-1, ' ', false, json::error_handler_t::replace); }
std::string hash_text(const std::string& text) { return std::format("{:016x}", checksum_of(bytes_of(text))); }

// Writes the fields of one part by their keys, and ids by their names.
class Writer {
public:
    explicit Writer(const Score& score) : score_(&score), players_score_(score) {}

    // The ids that follow are this score's.
    void scope(const Score* score) {
        if (score == nullptr) return;
        score_ = score;
        object_["of"] = score->loose ? score->states.name(StateId{0}) : "score";
    }

    template <class T>
    void operator()(std::string_view key, const T& value) {
        if (json written = write(value); !written.is_null()) object_[key] = std::move(written);
    }

    void by_name(std::string_view key, const std::vector<Player>& players) {
        for (const Player& player : players) {
            if (player.id()) object_[key][player.name()] = write(player);
        }
    }

    template <class T>
    json write(const T& value) const {
        if constexpr (std::is_enum_v<T>) {
            return words_for(value).at(std::to_underlying(value));
        } else if constexpr (std::is_same_v<T, std::uint64_t>) {
            // JSON readers keep only 53 bits of a number.
            return value >> 53U != 0 ? json(std::format("{:x}", value)) : json(value);
        } else if constexpr (std::is_arithmetic_v<T>) {
            return value;
        } else if constexpr (std::ranges::range<T>) {
            return write_list(value);
        } else {
            return write_fields(value);
        }
    }

private:
    template <class T>
    [[nodiscard]] json all_fields(const T& value) const {
        Writer inner{*score_, players_score_};
        value.fields(inner);
        return std::move(inner.object_);
    }

    // What a part has from the start is left out.
    template <class T>
    [[nodiscard]] json write_fields(const T& value) const {
        json object = all_fields(value);
        if constexpr (std::is_default_constructible_v<T>) {
            static const json blank = all_fields(T{});
            for (const auto& [key, usual] : blank.items()) {
                if (const auto found = object.find(key); found != object.end() && *found == usual) object.erase(found);
            }
        }
        return object;
    }

    template <class Items>
    [[nodiscard]] json write_list(const Items& items) const {
        auto end = items.end();
        if constexpr (requires {
                          std::tuple_size<Items>::value;
                          *end == *end;
                      }) {
            while (end != items.begin() && *std::prev(end) == typename Items::value_type{}) --end;
        }
        json list = json::array();
        for (auto item = items.begin(); item != end; ++item) list.push_back(write(*item));
        return list;
    }

public:
    template <class T>
    [[nodiscard]] json write(const Id<T>& id) const {
        if constexpr (std::is_same_v<T, Playhead>) {
            return id ? json(id.index) : json();
        } else {
            return id ? json(score_->catalog<T>().name(id)) : json();
        }
    }

    template <class T>
    [[nodiscard]] json write(const std::optional<T>& value) const {
        return value ? write(*value) : json();
    }

    template <class T, class Value>
    [[nodiscard]] json write(const Table<T, Value>& table) const {
        json rows;
        for (const Id<T> id : players_score_.catalog<T>().ids()) {
            if (!table.is_blank(id)) rows[players_score_.catalog<T>().name(id)] = write(table[id]);
        }
        return rows;
    }

    [[nodiscard]] json write(const LayerSet& layers) const {
        json names;
        for (const LayerId id : players_score_.layers.ids()) {
            if (layers[id.index]) names.push_back(players_score_.layers.name(id));
        }
        return names;
    }

    static json write(const StateRef& state) { return state ? json(state.score->states.name(state.id)) : json(); }
    static json write(const TagList& tags) { return tags.all() | std::ranges::to<std::vector<std::string>>(); }
    static json write(const Frames& frames) { return frames.count; }

    static json write(const Frame& frame) {
        if (frame >= never || frame <= long_ago) return frame >= never ? "never" : "long ago";
        return frame.index;
    }

    static json write(const Instant& at) {
        return at.fraction == 0 ? write(at.whole) : json{at.whole.index, at.fraction};
    }
    [[nodiscard]] json write(const Fade& fade) const {
        return {write(fade.start), fade.length.count, write(fade.curve)};
    }

    [[nodiscard]] json write(const Ramp& ramp) const {
        return ramp.fade == Fade{} && ramp.from == ramp.to
                   ? json(ramp.to)
                   : json{{"from", ramp.from}, {"to", ramp.to}, {"fade", write(ramp.fade)}};
    }

    [[nodiscard]] json write(const Fader& fader) const {
        return fader.earlier == fader.later ? write(fader.later)
                                            : json::array({write(fader.earlier), write(fader.later)});
    }

private:
    Writer(const Score& score, const Score& players_score) : score_(&score), players_score_(players_score) {}

    const Score* score_;
    const Score& players_score_;
    json object_ = json::object();
};

}  // namespace

std::string checksum_of_music(const json& music) { return hash_text(printed(music)); }

std::string seal_save(const json& music) {
    const std::string text = printed(music);
    return std::format(R"({{"attacca_save":{},"checksum":"{}","music":{}}})", save_format, hash_text(text), text);
}

std::string print_save(const EngineState& state, Clock clock) {
    json music = Writer{state.conductor.score()}.write(state);
    music["rate"] = clock.rate;
    music["files"] = json::array();
    std::set<const Score*> files;
    find_scores(state.conductor, [&](const Score* score) {
        if (score->loose && files.insert(score).second) music["files"].push_back(score->states.name(StateId{0}));
    });
    return seal_save(music);
}

}  // namespace attacca
