#pragma once

#include <span>
#include <vector>
#include "commands/command.hpp"
#include "conductor/director.hpp"
#include "player/player.hpp"

namespace attacca {

// All of an engine's music: the director, and the players with what they hear of each other. It sees no samples, and
// once made it never allocates. Copying one into another of the same score and players allocates nothing.
class Conductor {
public:
    // `players` has those of the score, in order, and then any whose music has yet to die away. The names must outlive
    // it.
    Conductor(const Score& score, std::span<const char* const> players, Clock clock, std::uint64_t seed,
              std::size_t voice_room);

    [[nodiscard]] const Score& score() const { return *director_.situation().score; }
    [[nodiscard]] const Director& director() const { return director_; }
    [[nodiscard]] std::span<const Player> players() const { return players_; }
    std::span<Player> players() { return players_; }
    [[nodiscard]] const Player& main() const { return players_.front(); }
    // The layers that the requested states have once every parameter has arrived.
    [[nodiscard]] LayerSet layers_to_come() const;

    // A command for the music. It takes effect in the `run` of this frame.
    void apply(const Command& command, Frame now);
    // To be called on every frame that `next_due` names.
    void run(Frame now);
    [[nodiscard]] Frame next_due() const { return rechecks_ ? long_ago : next_due_; }

    // Calls `visit` with each player that a command acts on, and sees that they run on this frame.
    template <class Visit>
    void each_player(const Command& command, Frame now, Visit visit) {
        wake(now);
        const bool all = command.player.empty() && spec_of(command.type).scope != Scope::main;
        const PlayerId named = command.player.empty() ? Score::main_player : score().players.find(command.player);
        for (Player& player : players_) {
            if (all || (named && player.id() == named)) visit(player);
        }
        for (Player& player : players_) pass_on(player, now);
    }

    // Goes on in a new score. `room` was made for it, and is left the old tables.
    void adopt(Conductor& room, Frame now);
    // After that, or after a save has been read into it: falls back from whatever the score no longer has.
    void settle_in(Frame now);
    // Goes on from one of the same score and players, which stands at `saved_now`.
    void restore(const Conductor& saved, Frame now, Frame saved_now);

    void fields(this auto& self, auto& visit) {
        visit("director", self.director_);
        visit.by_name("players", self.players_);
    }

private:
    [[nodiscard]] const Player* leader_of(const Player& player) const;
    Player& player_of(StateRef state) { return players_[state->player.index]; }
    void wake(Frame now);
    void obey(const Command& command, Frame now);
    bool note_states();
    bool share_states();
    bool pass_on(Player& player, Frame now);
    void tell(Player& player) const;
    void find_next_due(Frame now);

    Director director_;
    std::vector<Player> players_;
    // Of each player: the state that it was last asked for, and the one that sets its levels.
    PlayerStates requested_{};
    PlayerStates mixing_{};
    Frame next_due_;
    // The players must look at a new score's rules, though nothing of their own is due.
    bool rechecks_ = false;
};

}  // namespace attacca
