#include "player/playlist_walk.hpp"

#include <algorithm>
#include <span>

namespace attacca {

void Cursor::adopt(const ScoreMap& map) {
    for (Level& level : levels) level.playlist = map(level.playlist);
    for (LastPick& pick : last_picks) pick.playlist = map(pick.playlist);
}

bool Cursor::is_in(const Score& score, PlaylistId playlist) const {
    if (depth > levels.size() || (depth > 0) != bool{playlist}) return false;
    for (const Level& level : std::span{levels}.first(depth)) {
        if (!playlist || level.playlist != playlist) return false;
        const std::vector<Item>& items = score.playlists[playlist].items;
        if (level.item >= items.size() || level.picks > items.size()) return false;
        playlist = items[level.item].music.playlist;
    }
    return true;
}

bool PlaylistWalk::holds(const Item& item) {
    if (!item.when.holds(situation_)) return false;
    const PlaylistId inner = item.music.playlist;
    if (!inner || !score_.playlists[inner].conditional) return true;
    if (closed_[inner.index]) return false;
    closed_[inner.index] =
        std::ranges::none_of(score_.playlists[inner].items, [&](const Item& each) { return holds(each); });
    return !closed_[inner.index];
}

std::optional<std::size_t> PlaylistWalk::draw_item(Cursor::Level& level) {
    const std::vector<Item>& items = score_.playlists[level.playlist].items;
    std::bitset<limits::playlist_items> open;
    std::bitset<limits::playlist_items> pieces;
    for (std::size_t index = 0; index < items.size(); ++index) {
        open[index] = ((level.drawn[index / 64] >> (index % 64)) & 1U) == 0 && holds(items[index]);
        pieces[index] = open[index] && items[index].music;
    }
    if (open.none()) return std::nullopt;
    if (anywhere_ && pieces.any()) open = pieces;

    auto& picks = cursor_.last_picks;
    auto last = std::ranges::find(picks, level.playlist, &Cursor::LastPick::playlist);
    if (last != picks.end() && last->item < items.size() && open.count() > 1) open[last->item] = false;
    const std::size_t item = draw_by_weight(cursor_.random, items, [&](std::size_t index) { return open[index]; });
    level.drawn[item / 64] |= std::uint64_t{1} << (item % 64);
    // The most recent goes to the front, and the stalest falls off the back.
    if (last == picks.end()) --last;
    std::rotate(picks.begin(), last, last + 1);
    picks.front() = {level.playlist, static_cast<std::uint32_t>(item)};
    return item;
}

void PlaylistWalk::choose(Cursor::Level& level, std::size_t item) const {
    const Playlist& playlist = score_.playlists[level.playlist];
    level.item = static_cast<std::uint32_t>(item);
    level.picks = playlist.order == Order::sequence ? level.item + 1 : level.picks + 1;
    const int repeat = playlist.items[item].repeat;
    level.repeats_left = repeat == Item::forever ? repeat : repeat - 1;
}

// False if the round is over.
bool PlaylistWalk::pick(Cursor::Level& level) {
    const Playlist& playlist = score_.playlists[level.playlist];
    if (playlist.order == Order::random && level.picks > 0) return false;
    if (playlist.order != Order::sequence || anywhere_) {
        const auto item = draw_item(level);
        if (item) choose(level, *item);
        return item.has_value();
    }
    for (std::size_t item = level.picks; item < playlist.items.size(); ++item) {
        if (!holds(playlist.items[item])) continue;
        choose(level, item);
        return true;
    }
    return false;
}

// Goes down from the item that the cursor is on to a segment or a rest.
Step PlaylistWalk::descend(Step::Kind kind) {
    Duration crossfade = score_.playlists[innermost().playlist].crossfade;
    while (true) {
        const Item& item = score_.playlists[innermost().playlist].items[innermost().item];
        if (!item.music.playlist)
            return {kind, item.music.segment, &item, kind == Step::Kind::looped ? Duration{} : crossfade};
        pick(cursor_.levels[cursor_.depth++] = {item.music.playlist});
        if (kind != Step::Kind::looped) continue;
        // A playlist that repeats goes round as it would by itself.
        if (const Duration own = score_.playlists[item.music.playlist].crossfade; own.amount > 0) crossfade = own;
        kind = Step::Kind::follows;
    }
}

Step PlaylistWalk::open(PlaylistId playlist, bool anywhere) {
    anywhere_ = anywhere;
    return pick(cursor_.levels[cursor_.depth++] = {playlist}) ? descend(Step::Kind::entered)
                                                              : Step{Step::Kind::entered};
}

Step PlaylistWalk::next() {
    for (; cursor_.depth > 0; cursor_.levels[--cursor_.depth] = {}) {
        Cursor::Level& level = innermost();
        const Playlist& playlist = score_.playlists[level.playlist];
        if (level.repeats_left != 0 && holds(playlist.items[level.item])) {
            level.repeats_left -= level.repeats_left > 0 ? 1 : 0;
            return descend(Step::Kind::looped);
        }
        if (pick(level)) return descend(Step::Kind::follows);
        if (cursor_.depth > 1 || (!playlist.loops && level.picks > 0)) continue;
        level = {level.playlist};
        return pick(level) ? descend(Step::Kind::follows) : Step{Step::Kind::follows};
    }
    return {};
}

Step PlaylistWalk::skip() {
    if (cursor_.depth > 0) innermost().repeats_left = 0;
    return next();
}

Step PlaylistWalk::back() {
    Cursor::Level& level = innermost();
    const Playlist& playlist = score_.playlists[level.playlist];
    const std::size_t count = playlist.items.size();
    const std::size_t earlier = cursor_.depth == 1 && playlist.loops ? count : level.item;
    for (std::size_t step = 1; playlist.order == Order::sequence && step <= earlier; ++step) {
        const std::size_t item = (level.item + count - step) % count;
        if (!playlist.items[item].music || !holds(playlist.items[item])) continue;
        choose(level, item);
        break;
    }
    return descend(Step::Kind::follows);
}

}  // namespace attacca
