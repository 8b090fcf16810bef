#pragma once

#include "conductor/moment.hpp"

// The stems' levels, from the state's mix and the layers.
namespace attacca {

// Makes `state` the one that sets the levels, with its layers as they resolve now.
void settle_layers(const Moment& moment, StateId state);
// Moves the stems of layers that a parameter or a tag has turned on or off, each on its own sync point.
void follow_layers(const Moment& moment);

// Sends an event for each of these layers, which have just been announced.
void report_layers(const Moment& moment, const LayerSet& layers);

// These three bring a deck to the levels of the settled state: at once, because it has not been heard yet;
// with a transition's fades; and with one fade, leaving alone what is already on its way.
void set_levels(const Moment& moment, DeckId id);
void fade_levels(const Moment& moment, DeckId id, Fade up, Fade down);
void return_levels(const Moment& moment, DeckId id, Fade fade);

// Tells the deck's voices that `state` will want that they are needed from `when`.
void warn_voices(const Moment& moment, DeckId id, StateId state, Frame when);

// The level of a stem that the deck's earlier passes did not have, part way through whatever fade the others are in.
Fader level_for_new_stem(const Moment& moment, const Deck& deck, const LayerSet& active, const Voice& voice);
LayerSet layers_of_deck(const Moment& moment, DeckId id);
}  // namespace attacca
