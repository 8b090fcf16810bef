#pragma once

#include "player/bookmarks.hpp"
#include "player/layering.hpp"
#include "player/sequencer.hpp"
#include "player/stingers.hpp"

namespace attacca {

// Why the music changes.
struct Cause {
    enum class Kind : std::uint8_t { game, start, rule, end, new_score };

    Kind kind = Kind::game;
    // The rule's.
    int line = 0;

    void fields(this auto& self, auto& visit) {
        visit("kind", self.kind);
        visit("line", self.line);
    }
};

// A plain blend, in seconds, whatever the score's transitions say.
struct Blend {
    double fade_out = 0;
    double fade_in = 0;

    void fields(this auto& self, auto& visit) {
        visit("fade_out", self.fade_out);
        visit("fade_in", self.fade_in);
    }
};

struct Request {
    // None for a stop.
    StateRef to;
    Cause cause{};
    std::optional<Blend> blend{};
    // Its music was covered by a push.
    bool returns = false;

    void fields(this auto& self, auto& visit) {
        visit("to", self.to);
        visit("cause", self.cause);
        visit("blend", self.blend);
        visit("returns", self.returns);
    }
};

// A change of state that has its sync point.
struct Change {
    Request request;
    // What its state played when it was planned, unless that is a file.
    Music music;
    Instant sync;
    // It lies on the grid of another player.
    bool led = false;
    Tempo tempo;
    // From this frame it can be heard, and so it sets the levels.
    Frame commits = never;
    bool committed = false;
    // None for silence.
    PlayheadId playhead;
    bool new_playhead = false;
    // The old music ends by itself, so its tails ring on.
    bool lets_ring = false;
    bool from_silence = false;
    Fade out;
    Fade in;
    // The transition's own, and the serial of its voice.
    StingerId stinger;
    std::uint64_t stinger_serial = 0;
    int transition_line = 0;

    void fields(this auto& self, auto& visit) {
        visit("request", self.request);
        visit("music", self.music);
        visit("sync", self.sync);
        visit("led", self.led);
        visit("tempo", self.tempo);
        visit("commits", self.commits);
        visit("committed", self.committed);
        visit("playhead", self.playhead);
        visit("new_playhead", self.new_playhead);
        visit("lets_ring", self.lets_ring);
        visit("from_silence", self.from_silence);
        visit("out", self.out);
        visit("in", self.in);
        visit("stinger", self.stinger);
        visit("stinger_serial", self.stinger_serial);
        visit("transition_line", self.transition_line);
    }
};

// The parts of a player that a change of state sets going.
struct Parts {
    Plan& plan;
    Sequencer& sequencer;
    Layering& layering;
    Stingers& stingers;
    const Bookmarks& bookmarks;
    LastDraws& last_draws;
    Random& random;
    const Situation& situation;
    BusId bus;
    const Timeline* leader;
    double leader_speed;

    [[nodiscard]] const Score& score() const { return *situation.score; }

    [[nodiscard]] Timeline timeline(const Tick& tick) const {
        return {sequencer.current(), situation, tick.clock, tick.now, leader, leader_speed};
    }
};

// Finds the sync point and the fades, and puts any new music on a playhead. None if there is no playhead for it yet.
std::optional<Change> plan_change(const Tick& tick, const Parts& parts, StateRef from, const Request& request);
// How long before the end of the current music the change that follows it must be planned.
double notice_for(const Timeline& timeline, StateRef from, const Request& request);

}  // namespace attacca
