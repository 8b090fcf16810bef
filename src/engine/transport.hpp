#pragma once

#include "conductor/conductor.hpp"
#include "mixer/mixer.hpp"

namespace attacca {

// The engine's clocks, and the pauses of all the music and of each player.
//
// The music has a clock of its own, which stands still while the engine's gate is shut and jumps on a restore. That
// gate comes after the buses, so a pause of everything holds the ducks and the filters too.
class Transport {
public:
    Transport(Clock clock, Conductor& conductor, Mixer& mixer) : clock_(clock), conductor_(conductor), mixer_(mixer) {}

    // How many frames have been rendered, and how far that is ahead of the music's clock.
    [[nodiscard]] Frame now() const { return now_; }
    [[nodiscard]] Frames offset() const { return offset_; }
    [[nodiscard]] Frame music_now() const { return now_ - offset_; }
    [[nodiscard]] const Gate& gate() const { return gate_; }
    [[nodiscard]] bool frozen() const { return gate_.shut(now_); }
    [[nodiscard]] bool nothing_heard() const { return !conductor_.main().started(); }

    void advance_to(Frame frame);
    void pause(const Command& command);
    void resume(const Command& command);
    // It ends a pause.
    void stop(const Command& command);
    // A stop in a pause waits until that has faded out, and commands wait for the stop.
    [[nodiscard]] bool is_stopping() const;
    void hurry_stops();
    // True if it has finished one.
    bool finish_stops();

    // A restore fades the music out, and then moves its clock.
    void fade_for_jump();
    void jump(Frame music_now);

private:
    [[nodiscard]] Fade fade(Frame from, double seconds) const {
        return fade_from(from, seconds, Curve::equal_power, clock_);
    }
    [[nodiscard]] bool jumps(float to, double seconds) const { return nothing_heard() && (seconds == 0 || to == 0); }
    void hand_pause_to_players();

    Clock clock_;
    Conductor& conductor_;
    Mixer& mixer_;
    Frame now_;
    Frames offset_;
    Gate gate_;
};

}  // namespace attacca
