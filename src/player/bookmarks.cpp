#include "player/bookmarks.hpp"

#include <atomic>

namespace attacca {

Bookmarks& Bookmarks::operator=(const Bookmarks& other) {
    if (this != &other && std::exchange(edition_, other.edition_) != other.edition_) marks_ = other.marks_;
    return *this;
}

void Bookmarks::touch() {
    static constinit std::atomic<std::uint64_t> editions{0};
    edition_ = editions.fetch_add(1, std::memory_order_relaxed) + 1;
}

Pass Bookmarks::of(StateRef state, const Situation& situation, Clock clock) const {
    const auto mark = std::ranges::find_if(marks_, [&](const Mark& each) { return each.is_of(state); });
    if (mark == marks_.end()) return {};
    const Pass& pass = mark->pass;
    if (!mark->is_outdated()) return pass;
    return Sequence{*mark->score, mark->music, situation, clock}.nearest(pass.segment, pass.from, pass.cursor.random,
                                                                         pass.tempo);
}

void Bookmarks::set(const Playhead& playhead, const Pass& pass) {
    const Score& score = playhead.score();
    const Music music = playhead.music();
    marks_.erase_if([&](const Mark& mark) { return mark.score == &score && mark.music == music; });
    if (pass) marks_.push_over({&score, music, score.signature_of(music).layout, pass});
    touch();
}

void Bookmarks::forget(StateRef state) {
    marks_.erase_if([&](const Mark& mark) { return mark.is_of(state); });
    touch();
}

void Bookmarks::forget_all() {
    marks_.clear();
    touch();
}

void Bookmarks::adopt(const ScoreMap& map, Bookmarks& room) {
    for (Mark& mark : marks_) {
        if (mark.score != &map.from) continue;
        mark.score = &map.to;
        mark.music = map(mark.music);
        mark.pass.adopt(map);
    }
    settle_in();
    marks_.move_into(room.marks_);
}

void Bookmarks::settle_in() {
    marks_.erase_if([](const Mark& mark) { return !mark.music; });
    touch();
}

bool Bookmarks::is_sound() const {
    return std::ranges::all_of(marks_, [](const Mark& mark) {
        return !(mark.music.segment && mark.music.playlist) && !mark.pass.bridge && !mark.pass.voiced &&
               (!mark.music || mark.is_outdated() ||
                Sequence{*mark.score, mark.music, mark.score->defaults, {}}.has(mark.pass));
    });
}

}  // namespace attacca
