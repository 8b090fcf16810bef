// The stems' levels, from the state's mix and the layers.
#pragma once

#include "player/layering.hpp"

namespace attacca {

// These three bring a playhead to the levels of the settled state: at once, because it has not been heard yet;
// with a transition's fades; and with one fade, leaving alone what is already on its way.
void set_levels(Plan& plan, const Layering& layering, Playhead& playhead);
void fade_levels(const Tick& tick, Plan& plan, const Layering& layering, Playhead& playhead, Fade up, Fade down);
void return_levels(const Tick& tick, Plan& plan, const Layering& layering, Playhead& playhead, Fade fade);

// Tells the playhead's voices that `state` will want with these layers that they are needed from `when`.
void warn_voices(Plan& plan, PlayheadId playhead, StateRef state, const LayerSet& active, Frame when);
// The level of a stem that the playhead's earlier passes did not have, part way through whatever fade the others are
// in.
Fader level_for_new_stem(const Tick& tick, const Casting& casting, const Playhead& playhead, const LayerSet& active,
                         const Voice& voice);

}  // namespace attacca
