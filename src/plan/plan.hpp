#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "base/bounded.hpp"
#include "score/ids.hpp"
#include "time/fader.hpp"

// What the conductor writes and the mixer reads: which audio sounds when, and how loud, all as functions of the frame.
namespace attacca {

using DeckId = Id<struct Deck>;
inline constexpr std::size_t deck_count = 16;
// A cut-off that moved faster would be heard as a click.
inline constexpr double cutoff_glide_seconds = 0.03;

// One recording, played once. While it is silent it is only this record.
struct Voice {
    ClipId clip;
    BusId bus;
    // None for a stinger.
    DeckId deck;
    StemId stem;
    DriveId drive;

    // When the file's first frame sounds, or would have.
    Instant anchor;
    Instant begin;
    Instant end;
    // The file starts again every `period` frames, `repeats` times in all.
    double period = 0;
    int repeats = 1;

    float gain = 1;
    Fader in;
    Fader out;
    Fader level;
    // A hint that a silent voice is about to be needed.
    Frame wakes = long_ago;

    // The conductor's own notes. The serial is that of the pass or stinger that owns the voice, or 0.
    std::uint64_t serial = 0;
    std::uint32_t part = 0;
    std::uint32_t variation = 0;
    bool in_bridge = false;
};

struct Plan {
    Bounded<Voice> voices;
    std::array<Fader, deck_count> decks;
    std::vector<Fader> drives;
    // For each bus, in octaves closed, as the parameters set it.
    std::vector<Fader> cutoffs;
};

// The buses' controls, which belong to the game and the player rather than to the music.
struct Controls {
    struct Strip {
        Fader gain;
        Fader volume;
        Fader mute;
        Fader cutoff = Fader::steady(0);
    };
    std::vector<Strip> strips;
    std::vector<Fader> ducks;
};

}  // namespace attacca
