#pragma once

#include "conductor/moment.hpp"

// Turns passes into voices, and sees that no voice starts or stops with a click.
namespace attacca {

void voice_pass(const Moment& moment, DeckId id, Pass& pass);
// Ramps out the voices that stop with the deck's pass, unless what follows is joined to them. It is called a cut's
// length before the end, and again whenever that may have changed.
void seal_pass(const Moment& moment, DeckId id);
// Takes back the voices of a pass that is not going to be played.
void withdraw_pass(const Moment& moment, Pass& pass);
void remember_variations(const Moment& moment, const Pass& pass);
// Draws one of `count`, but not `last` if there is a choice.
std::uint32_t draw_variation(Dice& dice, std::size_t count, std::uint32_t last);
void add_voice(const Moment& moment, const Voice& voice);
void sweep_voices(const Moment& moment);

// Drops the chosen voices that have not begun, and fades out the others.
template <class Chosen>
void release_voices(const Moment& moment, Fade fade, Chosen chosen) {
    Bounded<Voice>& voices = moment.edit_plan().voices;
    voices.erase_if([&](const Voice& voice) { return chosen(voice) && voice.begin.frame() >= moment.now; });
    for (Voice& voice : voices) {
        if (!chosen(voice)) continue;
        if (voice.out.silent_from() > fade.end()) voice.out.move(moment.now, 0, fade);
        voice.serial = 0;
    }
}

}  // namespace attacca
