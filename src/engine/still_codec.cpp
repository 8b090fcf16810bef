#include "engine/still_codec.hpp"

#include <bit>
#include <cmath>
#include <concepts>
#include <type_traits>

namespace attacca {
namespace {

// The one list of fields, which serves writing and reading alike.
template <class Archive, class T>
void fields(Archive& io, T& it) {
    using Type = std::remove_const_t<T>;
    const auto is = []<class Other>(std::type_identity<Other>) { return std::is_same_v<Type, Other>; };
#define IS(Other) is(std::type_identity<Other>{})
    // clang-format off
    if constexpr (IS(Frame)) io(it.index);
    else if constexpr (IS(Frames)) io(it.count);
    else if constexpr (IS(Instant)) io(it.whole, it.fraction);
    else if constexpr (IS(Fade)) io(it.start, it.length, it.curve);
    else if constexpr (IS(Ramp)) io(it.fade, it.from, it.to);
    else if constexpr (IS(Fader)) io(it.earlier, it.later);
    else if constexpr (IS(Pace)) io(it.beat, it.bar, it.sample);
    else if constexpr (IS(Duration)) io(it.amount, it.unit);
    else if constexpr (IS(Position)) io(it.bars, it.more);
    else if constexpr (IS(Count)) io(it.bar, it.beat, it.fraction);
    else if constexpr (IS(Dice)) io(it.key, it.count);
    else if constexpr (IS(Music)) io(it.segment, it.playlist);
    else if constexpr (IS(Cursor::Level)) io(it.playlist, it.item, it.picks, it.repeats_left, it.drawn);
    else if constexpr (IS(Cursor::LastPick)) io(it.playlist, it.item);
    else if constexpr (IS(Cursor)) io(it.levels, it.depth, it.last_picks, it.dice);
    else if constexpr (IS(Pass)) io(it.kind, it.segment, it.start, it.from, it.to, it.with_pickup, it.bridge, it.edge,
                                    it.lead, it.fade_in, it.fade_out, it.pace, it.cursor, it.serial, it.number, it.voiced);
    else if constexpr (IS(Voice)) io(it.clip, it.bus, it.deck, it.stem, it.drive, it.anchor, it.begin, it.end, it.period,
                                     it.repeats, it.gain, it.in, it.out, it.level, it.wakes, it.serial, it.part,
                                     it.variation, it.in_bridge);
    else if constexpr (IS(Plan)) io(it.voices, it.decks, it.drives, it.cutoffs);
    else if constexpr (IS(Cause)) io(it.kind, it.line);
    else if constexpr (IS(Request)) io(it.to, it.cause, it.fade_out, it.fade_in);
    else if constexpr (IS(Change)) io(it.pending, it.request, it.transition_line, it.sync, it.pace, it.commits, it.committed,
                                      it.deck, it.new_deck, it.lets_ring, it.from_silence, it.out, it.in);
    else if constexpr (IS(ParameterMotion)) io(it.from, it.target, it.start, it.length, it.direction, it.zone,
                                               it.zone_entered, it.followed_at);
    else if constexpr (IS(Situation)) io(it.state, it.values, it.tags);
    else if constexpr (IS(LayerMove)) io(it.layer, it.lands, it.fade, it.begun);
    else if constexpr (IS(Layering)) io(it.heard, it.stale, it.wanted, it.live, it.announced, it.last_added,
                                        it.last_removed, it.moves);
    else if constexpr (IS(StingerStatus)) io(it.pending, it.serial, it.lands, it.ready, it.variation);
    else if constexpr (IS(RuleStatus)) io(it.events_seen, it.held, it.held_for, it.trail, it.waited);
    else if constexpr (IS(MixChange)) io(it.state, it.up, it.down);
    else if constexpr (IS(Pulse)) io(it.serial, it.beat, it.marker);
    else if constexpr (IS(LowPass)) io(it.band, it.low, it.engaged);
    else if constexpr (IS(Limiter)) io(it.peak, it.hold);
    else if constexpr (IS(MixerMemory::Effects)) io(it.low_pass, it.limiter);
    else if constexpr (IS(MixerMemory::History)) io(it.bus, it.rate, it.samples);
    else if constexpr (IS(Still)) io(it.show, it.memory.buses, it.now);
    else if constexpr (IS(Performance)) io(it.plan, it.decks, it.current, it.started, it.stopped, it.state, it.entered,
                                           it.pace_on_entry, it.request, it.request_is_new, it.change, it.seek,
                                           it.seek_marker, it.situation, it.parameters, it.parameters_moved, it.layering,
                                           it.stingers, it.rules, it.pulse, it.last_variations, it.dice, it.serials,
                                           it.next_due);
    // clang-format on
    else {
        static_assert(IS(Deck));
        io(it.used);
        if (it.used)
            io(it.music, it.state, it.pass, it.next, it.after_next, it.opens, it.until, it.finished, it.dice, it.mixes);
    }
#undef IS
}

// Whether a value that has been read is in the range that the engine's arithmetic counts on.
template <class T>
bool in_range(const T& it) {
    constexpr double longest = limits::longest_seconds;
    constexpr std::int64_t most_frames = 2 * limits::last_frame;
    const auto within = [](double value, double low, double high) { return value >= low && value <= high; };
    const auto finite = [](Frame frame) { return frame.index >= -most_frames && frame.index <= most_frames; };
#define IS(Other) std::is_same_v<T, Other>
    // clang-format off
    if constexpr (IS(Frame)) return finite(it) || it == never || it == long_ago;
    else if constexpr (IS(Frames)) return it.count >= 0 && it.count <= limits::last_frame / 64;
    else if constexpr (IS(Instant)) return finite(it.whole) && within(it.fraction, 0, 1);
    else if constexpr (IS(Fade)) return (finite(it.start) || it.length.count == 0) && it.curve <= Curve::smooth;
    else if constexpr (IS(Ramp)) return within(it.from, 0, 1e4) && within(it.to, 0, 1e4);
    else if constexpr (IS(Pace)) return within(it.beat, 0, longest) && within(it.bar, 0, longest) && within(it.sample, 0, 1);
    else if constexpr (IS(Duration)) return within(it.amount, 0, it.unit == Unit::samples ? 1e12 : longest) && it.unit <= Unit::samples;
    else if constexpr (IS(Position)) return within(it.bars, 0, longest);
    else if constexpr (IS(Count)) return within(it.bar, -1e7, 1e7) && within(it.beat, 0, limits::notes_in_bar) && within(it.fraction, 0, 1);
    else if constexpr (IS(Music)) return !it.segment || !it.playlist;
    else if constexpr (IS(Pass)) return it.kind <= Pass::Kind::follows && std::max({it.to, it.lead, it.fade_in, it.fade_out}) <= longest;
    else if constexpr (IS(Voice)) return within(it.gain, 0, 1e4);
    else if constexpr (IS(Cause)) return it.kind <= Cause::Kind::new_score;
    else if constexpr (IS(Request)) return within(it.fade_in.value_or(0), 0, longest) && within(it.fade_out.value_or(0), 0, longest);
    else if constexpr (IS(ParameterMotion)) return within(it.direction, -1, 1);
    else return true;
    // clang-format on
#undef IS
}

template <class T>
concept Whole = std::integral<T> || std::is_enum_v<T>;

class WordWriter {
public:
    template <class... Values>
    void operator()(const Values&... values) {
        (put(values), ...);
    }

    std::vector<std::int64_t> words;

private:
    template <class T>
    void put(const T& value) {
        if constexpr (Whole<T>) {
            words.push_back(static_cast<std::int64_t>(value));
        } else if constexpr (std::floating_point<T>) {
            words.push_back(std::bit_cast<std::int64_t>(static_cast<double>(value)));
        } else if constexpr (std::ranges::range<T>) {
            put(value.size());
            for (const auto& item : value) put(item);
        } else {
            fields(*this, value);
        }
    }

    template <class T>
    void put(const Id<T>& id) {
        put(id ? std::int64_t{id.index} : -1);
    }

    template <class T>
    void put(const std::optional<T>& value) {
        put(value.has_value());
        if (value) put(*value);
    }

    template <std::size_t Size>
    void put(const std::bitset<Size>& bits) {
        put(bits.count());
        for (std::size_t index = 0; index < Size; ++index) {
            if (bits[index]) put(index);
        }
    }
};

class WordReader {
public:
    WordReader(std::span<const std::int64_t> words, const Score& score, std::span<const Renumbering> files)
        : words_(words), score_(score), files_(files) {}

    template <class... Values>
    void operator()(Values&... values) {
        (take(values), ...);
    }

    std::size_t count(std::size_t most) { return static_cast<std::size_t>(word(0, static_cast<std::int64_t>(most))); }
    [[nodiscard]] bool sound() const { return sound_ && words_.empty(); }
    [[nodiscard]] std::size_t left() const { return words_.size(); }

private:
    std::int64_t word(std::int64_t low = INT64_MIN, std::int64_t high = INT64_MAX) {
        sound_ = sound_ && !words_.empty() && words_.front() >= low && words_.front() <= high;
        if (!sound_) return std::max<std::int64_t>(low, -1);
        const std::int64_t value = words_.front();
        words_ = words_.subspan(1);
        return value;
    }

    template <class T>
    void take(T& value) {
        if constexpr (Whole<T>) {
            value = static_cast<T>(word());
        } else if constexpr (std::floating_point<T>) {
            const auto number = std::bit_cast<double>(word());
            sound_ = sound_ && std::abs(number) <= 1e15;
            value = sound_ ? static_cast<T>(number) : 0;
        } else if constexpr (std::ranges::range<T>) {
            sound_ = count(value.size()) == value.size() && sound_;
            for (auto& item : value) take(item);
        } else {
            fields(*this, value);
            sound_ = sound_ && in_range(value);
        }
    }

    template <class T>
    void take(Id<T>& id) {
        id.index = static_cast<std::uint32_t>(word(-1, INT32_MAX));
        if constexpr (requires { LooseIds{}.of(id); }) {
            const auto file = std::ranges::find(files_, id, [&](const Renumbering& each) { return each.saved.of(id); });
            if (id && file != files_.end()) id = file->loaded.of(id);
        }
        sound_ = sound_ && (!id || id.index < slots(id));
    }

    template <class T>
    void take(std::optional<T>& value) {
        value.reset();
        if (count(1) == 1) take(value.emplace());
    }

    template <class T>
    void take(Bounded<T>& list) {
        list.clear();
        for (std::size_t left = count(words_.size()); left > 0 && sound_; --left) {
            T item;
            take(item);
            sound_ = list.push(item) && sound_;
        }
    }

    template <std::size_t Size>
    void take(std::bitset<Size>& bits) {
        bits.reset();
        for (std::size_t left = count(Size); left > 0; --left) bits[count(Size - 1)] = true;
    }

    [[nodiscard]] std::size_t slots(SegmentId) const { return score_.segments.slots(); }
    [[nodiscard]] std::size_t slots(PlaylistId) const { return score_.playlists.slots(); }
    [[nodiscard]] std::size_t slots(StateId) const { return score_.states.slots(); }
    [[nodiscard]] std::size_t slots(StemId) const { return score_.stems.slots(); }
    [[nodiscard]] std::size_t slots(DriveId) const { return score_.drives.slots(); }
    [[nodiscard]] std::size_t slots(MarkerId) const { return score_.markers.slots(); }
    [[nodiscard]] std::size_t slots(LayerId) const { return score_.layers.slots(); }
    [[nodiscard]] std::size_t slots(BusId) const { return score_.buses.slots(); }
    [[nodiscard]] std::size_t slots(ClipId) const { return score_.recordings.size(); }
    [[nodiscard]] static std::size_t slots(DeckId) { return deck_count; }

    std::span<const std::int64_t> words_;
    const Score& score_;
    std::span<const Renumbering> files_;
    bool sound_ = true;
};

}  // namespace

std::vector<std::int64_t> still_to_words(const Still& still) {
    WordWriter write;
    write(still);
    const std::vector<Music> marked = still.show.bookmarks.musics();
    write(marked.size());
    for (const Music music : marked) write(music, *still.show.bookmarks.of(music));
    write(still.memory.lanes.size());
    for (const MixerMemory::History& lane : still.memory.lanes) write(lane.samples.size(), lane);
    return std::move(write.words);
}

bool still_from_words(std::span<const std::int64_t> words, const Score& score, std::span<const Renumbering> files,
                      Still& still) {
    WordReader read{words, score, files};
    read(still);
    for (std::size_t left = read.count(score.segments.slots() + score.playlists.slots()); left > 0; --left) {
        Music music;
        Pass pass;
        read(music, pass);
        still.show.bookmarks.set(music, pass);
    }
    still.memory.lanes.resize(read.count(std::min(read.left(), limits::names)));
    for (MixerMemory::History& lane : still.memory.lanes) {
        lane.samples.resize(read.count(std::min(read.left(), limits::names)));
        read(lane);
    }
    return read.sound();
}

}  // namespace attacca
