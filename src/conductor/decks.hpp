#pragma once

#include "conductor/moment.hpp"

namespace attacca {

// None if all are in use, in which case one is being cleared.
DeckId free_deck(const Moment& moment);
// `second` follows a bridge; after any other pass the music says what follows.
void load_deck(const Moment& moment, DeckId id, Music music, StateId state, const Pass& first, const Pass& second = {});
// Moves a deck to another place in its music, at once and with a cut. With no pass, the deck ends.
void relocate_deck(const Moment& moment, DeckId id, Pass pass);
// Moves every deck on to the pass that holds this frame, and plans the voices that are coming up.
void advance_decks(const Moment& moment);

// Where the deck is now, as a pass that starts there.
Pass place_of_deck(const Moment& moment, const Deck& deck);

}  // namespace attacca
