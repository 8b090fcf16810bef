#pragma once

#include "time/fader.hpp"

namespace attacca {

// The fade of a pause. While it is shut, the clock behind it stands still.
class Gate {
public:
    [[nodiscard]] const Fader& fader() const { return fader_; }
    [[nodiscard]] bool paused() const { return paused_; }
    [[nodiscard]] bool shut(Frame now) const { return now >= fader_.silent_from(); }
    // A stop has come during the pause. What was paused is never heard again, so the stop waits until the gate is shut.
    [[nodiscard]] bool stopping() const { return stopping_; }

    // While `unheard`, it jumps to where it is going.
    void move(float to, Fade fade, bool unheard) {
        if (unheard) {
            fader_ = Fader::steady(to);
        } else {
            fader_.hurry_to(fade.start, to, fade);
        }
    }

    void set_paused(bool paused, Fade fade, bool unheard) {
        paused_ = paused;
        move(paused ? 0 : 1, fade, unheard);
    }

    void begin_stopping(Fade fade, bool unheard) {
        move(0, fade, unheard);
        paused_ = false;
        stopping_ = true;
    }

    // Takes over the pause of a gate that all of its sound went through, which is at `level` and closing over `fade`.
    void inherit(double level, Fade fade) {
        const auto reached = static_cast<float>(level * fader_.at(fade.start));
        fader_ = reached > 0 ? Fader::moving(reached, 0, fade) : Fader::steady(0);
        paused_ = true;
    }

    void shift(Frames by) { fader_.shift(by); }

private:
    Fader fader_;
    bool paused_ = false;
    bool stopping_ = false;
};

}  // namespace attacca
