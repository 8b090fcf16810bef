#pragma once

#include "player/playhead.hpp"

namespace attacca {

// Where each segment and playlist was left. They are large and seldom change, so copying skips what is equal.
class Bookmarks {
public:
    explicit Bookmarks(std::size_t room) : marks_(room) {}
    Bookmarks(const Bookmarks&) = default;
    Bookmarks(Bookmarks&&) noexcept = default;
    Bookmarks& operator=(const Bookmarks& other);
    Bookmarks& operator=(Bookmarks&&) noexcept = default;
    ~Bookmarks() = default;

    // The pass to go on with, in the present version of the state's music. None if it was never left.
    [[nodiscard]] Pass of(StateRef state, const Situation& situation, Clock clock) const;
    void set(const Playhead& playhead, const Pass& pass);
    void forget(StateRef state);
    void forget_all();
    // Lets go of every file but these.
    template <class Kept>
    void forget_files(Kept kept) {
        if (marks_.erase_if([&](const Mark& mark) { return mark.score->loose && !kept(mark.score); }) > 0) touch();
    }

    void adopt(const ScoreMap& map, Bookmarks& room);
    void settle_in();
    [[nodiscard]] bool is_sound() const;

    void fields(this auto& self, auto& visit) { visit("places", self.marks_); }

private:
    struct Mark {
        const Score* score = nullptr;
        Music music;
        std::uint64_t layout = 0;
        Pass pass;

        [[nodiscard]] bool is_of(StateRef state) const { return score == state.score && music == state.music(); }
        [[nodiscard]] bool is_outdated() const { return layout != score->signature_of(music).layout; }

        void fields(this auto& self, auto& visit) {
            visit.scope(self.score);
            visit("music", self.music);
            visit("layout", self.layout);
            visit("pass", self.pass);
        }
    };

    void touch();

    FixedVector<Mark> marks_;
    // Equal only in copies that hold the same.
    std::uint64_t edition_ = 0;
};

}  // namespace attacca
