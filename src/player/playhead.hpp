#pragma once

#include <optional>
#include "plan/plan.hpp"
#include "player/pass.hpp"
#include "player/tick.hpp"

namespace attacca {

class Layering;

// The variation, or the bridge, that was drawn last.
using LastDraws = Table<Draw, std::uint32_t>;

// What decides which stems of a pass sound, and how loud.
struct Casting {
    const Situation& situation;
    const Layering& layering;
    LastDraws& last_draws;
};

// Whose levels some music plays at.
struct Mix {
    struct Change {
        StateId state;
        Fade up{};
        Fade down{};

        void fields(this auto& self, auto& visit) {
            visit("state", self.state);
            visit("up", self.up);
            visit("down", self.down);
        }
    };

    StateId state;
    // The last few, oldest first, for a stem that first appears in the middle of one.
    std::array<Change, 4> changes{};

    void fields(this auto& self, auto& visit) {
        visit("state", self.state);
        visit("changes", self.changes);
    }
};

// One segment or playlist in progress: the music that is current, is coming in, or is dying away. It plays from a score
// of its own, which is a file's, or the one that it began in if the player's next score lacks its music.
class Playhead {
public:
    Playhead() = default;
    explicit Playhead(PlayheadId id) : id_(id) {}

    [[nodiscard]] PlayheadId id() const { return id_; }
    [[nodiscard]] bool used() const { return score_ != nullptr; }
    [[nodiscard]] bool finished() const { return finished_; }
    [[nodiscard]] const Score& score() const { return *score_; }
    [[nodiscard]] Music music() const { return music_; }
    [[nodiscard]] bool plays(StateRef state) const {
        return state.music() == music_ && (!music_ || state.score == score_);
    }
    [[nodiscard]] BusId bus() const { return bus_; }
    [[nodiscard]] const Pass& pass() const { return pass_; }
    [[nodiscard]] const Pass& next() const { return next_; }
    // When it is first heard.
    [[nodiscard]] Frame opens() const { return opens_; }
    [[nodiscard]] bool stops() const { return until_.has_value(); }
    [[nodiscard]] std::uint64_t seed() const { return random_.key; }
    [[nodiscard]] const Mix& mix() const { return mix_; }
    Mix& mix() { return mix_; }

    [[nodiscard]] Sequence sequence(const Situation& situation, Clock clock) const {
        return {*score_, music_, situation, clock};
    }

    // The pass that a loop's crossfade blends in is heard before its start.
    [[nodiscard]] bool reaches(const Pass& coming) const {
        return coming && (!until_ || coming.start.frame() < until_->frame() || coming.edge == Pass::Edge::blended);
    }

    // Where it is now, as a pass that starts there.
    [[nodiscard]] Pass place(const Tick& tick, const Situation& situation) const;
    // The frame from which nothing of it can be heard.
    [[nodiscard]] Frame falls_silent(const Plan& plan) const;

    struct Loading {
        const Score& score;
        StateId state;
        BusId bus;
        Random random;
        Frame opens;
    };

    // `second` follows a bridge; after any other pass the music says what follows.
    void load(const Tick& tick, Plan& plan, const Situation& situation, const Loading& what, const Pass& first,
              const Pass& second);
    // Moves to another place in its music, over the fade. With no pass, it ends.
    void relocate(const Tick& tick, Plan& plan, const Situation& situation, Pass pass, Fade fade);
    // Has this be the last frame of its music.
    void end_now(const Tick& tick, Plan& plan);
    // No pass starts at or after this time.
    void stop_at(std::optional<Instant> until) { until_ = until; }
    void abandon(const Tick& tick, Plan& plan, Fade fade);
    // The segment that it has reached is the music of the state that now has it.
    void pass_to(StateRef state);

    void plan_voices(const Tick& tick, Plan& plan, const Casting& casting);
    // Moves on to the pass that holds this frame. True if the music has just ended.
    bool advance(const Tick& tick, Plan& plan, const Casting& casting);
    // Picks again what follows in a playlist, because the conditions of its items may have changed.
    void reconsider(const Tick& tick, Plan& plan, const Situation& situation);

    // Moves to the new score if that has its music.
    void adopt(const ScoreMap& map, Plan& plan, BusId players_bus);
    // Whether its music is gone, or is no longer what its passes were made from.
    [[nodiscard]] bool is_outdated() const;
    // Takes the same place in the present version of its music, or with `goes_on` false, ends.
    void catch_up(const Tick& tick, Plan& plan, const Situation& situation, BusId players_bus, bool goes_on);
    [[nodiscard]] bool is_sound(const Plan& plan, Clock clock, Frame now) const;

    void fields(this auto& self, auto& visit) {
        visit.scope(self.score_);
        if (!self.used()) return;
        visit("music", self.music_);
        visit("layout", self.layout_);
        visit("bridge_layout", self.bridge_layout_);
        visit("bus", self.bus_);
        visit("mix", self.mix_);
        visit("pass", self.pass_);
        visit("next", self.next_);
        visit("after_next", self.after_next_);
        visit("opens", self.opens_);
        visit("until", self.until_);
        visit("finished", self.finished_);
        visit("random", self.random_);
    }

private:
    void follow_with(Plan& plan, const Pass& before, Pass& place, const Pass& pass);
    void begin_with(Plan& plan, const Sequence& sequence, const Pass& first, const Pass& second);
    void release(const Tick& tick, Plan& plan, Fade fade) const;
    void voice_when_due(const Tick& tick, Plan& plan, const Casting& casting, Pass& pass);
    void replace(const Tick& tick, Plan& plan, const Pass& before, Pass& place, const Pass& pass);

    PlayheadId id_;
    const Score* score_ = nullptr;
    Music music_;
    // The signatures that the music, and the bridge that it is in, had when its passes were made.
    std::uint64_t layout_ = 0;
    std::uint64_t bridge_layout_ = 0;
    // For the stems that name none.
    BusId bus_;
    Mix mix_;
    Pass pass_;
    Pass next_;
    Pass after_next_;
    Frame opens_ = long_ago;
    std::optional<Instant> until_;
    bool finished_ = false;
    Random random_;
};

}  // namespace attacca
