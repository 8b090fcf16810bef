#include "conductor/coherence.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace attacca {
namespace {

struct Inspection {
    const Performance& show;
    const Score& score;
    Clock clock;
    Frame now;

    [[nodiscard]] bool near_now(Instant at) const {
        return std::abs(clock.seconds_between({now}, at)) < 400 * limits::longest_seconds;
    }

    [[nodiscard]] bool holds(const Cursor& cursor, Music music) const {
        if (cursor.depth > cursor.levels.size() || (cursor.depth > 0) != static_cast<bool>(music.playlist))
            return false;
        PlaylistId expected = music.playlist;
        for (const Cursor::Level& level : std::span{cursor.levels}.first(cursor.depth)) {
            if (!expected || level.playlist != expected) return false;
            const Playlist& playlist = score.playlists[expected];
            const std::size_t most_picks = playlist.order == Order::random ? 1 : playlist.items.size();
            if (level.item >= playlist.items.size() || level.picks > most_picks) return false;
            expected = playlist.items[level.item].music.playlist;
        }
        return true;
    }

    [[nodiscard]] bool holds(const Pass& pass, Music music) const {
        if (!pass) return !pass.voiced;
        if (!holds(pass.cursor, pass.bridge ? Music{} : music) || pass.from < 0 || pass.from > pass.to) return false;
        if (std::min({pass.lead, pass.fade_in, pass.fade_out}) < 0) return false;
        if (!pass.segment) return music.playlist && !pass.bridge;
        const Segment& segment = score.segments[pass.segment];
        return !segment.parts.empty() && pass.to <= segment.length &&
               std::ranges::all_of(show.plan.voices, [&](const Voice& voice) {
                   return voice.serial != pass.serial || (voice.part < segment.parts.size() &&
                                                          voice.variation < segment.parts[voice.part].takes.size());
               });
    }

    [[nodiscard]] bool holds(const Deck& deck) const {
        const std::array passes{&deck.pass, &deck.next, &deck.after_next};
        const bool in_order = std::ranges::all_of(passes, [&](const Pass* pass) {
            const bool has_voices = std::ranges::count(show.plan.voices, pass->serial, &Voice::serial) > 0;
            return holds(*pass, deck.music) && pass->serial <= show.serials &&
                   (pass->serial == 0 || pass->segment || !has_voices) &&
                   (deck.finished || !*pass ||
                    (pass->serial > 0 && near_now(pass->start) && pass->end(clock).frame() >= now - clock.frames(1)));
        });
        return in_order && (deck.finished || deck.pass);
    }

    [[nodiscard]] bool holds(const Voice& voice) const {
        return voice.clip && voice.bus && voice.repeats >= 1 && voice.repeats <= limits::repeats && voice.period >= 0 &&
               voice.period < 1e12 && voice.serial <= show.serials &&
               static_cast<bool>(voice.deck) == static_cast<bool>(voice.stem) && near_now(voice.anchor) &&
               near_now(voice.begin) && near_now(voice.end) &&
               voice.begin.frame() >= voice.anchor.frame() - clock.frames(1);
    }

    [[nodiscard]] bool holds_pulse() const {
        const Deck* deck = show.current_deck();
        if (deck == nullptr || deck->finished || !deck->pass.segment || show.pulse.serial != deck->pass.serial)
            return true;
        const Grid& grid = score.segments[deck->pass.segment].grid;
        return !grid ||
               grid.seconds_of(show.pulse.beat) >= std::min(deck->pass.position_at({now}, clock), deck->pass.to) - 1;
    }

    [[nodiscard]] bool in_use(DeckId id) const { return !id || show.decks[id.index].used; }
};

}  // namespace

bool is_coherent(const Performance& show, const Score& score, Clock clock, Frame now) {
    const Inspection check{show, score, clock, now};
    const Change& change = show.change;
    if (std::abs(now.index) > limits::last_frame) return false;
    return std::ranges::all_of(show.decks, [&](const Deck& deck) { return !deck.used || check.holds(deck); }) &&
           std::ranges::all_of(show.plan.voices, [&](const Voice& voice) { return check.holds(voice); }) &&
           std::ranges::all_of(show.bookmarks.musics(),
                               [&](Music music) { return check.holds(*show.bookmarks.of(music), music); }) &&
           std::ranges::all_of(show.layering.moves,
                               [](const LayerMove& move) { return static_cast<bool>(move.layer); }) &&
           check.in_use(show.current) && check.holds_pulse() &&
           (!change.pending ||
            (check.in_use(change.deck) && (change.deck || !change.new_deck) && check.near_now(change.sync)));
}

}  // namespace attacca
