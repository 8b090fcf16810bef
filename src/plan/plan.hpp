#pragma once

#include <array>
#include <cstdint>
#include <utility>
#include "base/fixed_vector.hpp"
#include "score/score_map.hpp"
#include "time/fader.hpp"

namespace attacca {

using PlayheadId = Id<class Playhead>;
inline constexpr std::size_t playhead_count = 16;

inline constexpr auto playhead_ids = [] {
    std::array<PlayheadId, playhead_count> ids;
    for (std::size_t index = 0; index < ids.size(); ++index) ids[index] = PlayheadId::at(index);
    return ids;
}();

// One recording, played once. While it is silent it is only this record.
struct Voice {
    // The score that the next three belong to.
    const Score* score = nullptr;
    ClipId clip;
    BusId bus;
    // These two are none for a stinger.
    StemId stem;
    PlayheadId playhead;
    // In the player's score.
    GainCurveId curve;

    // When the file's first frame sounds, or would have.
    Instant anchor;
    Instant begin;
    Instant end;
    // The file starts again every `period` seconds, `repeats` times in all.
    double period = 0;
    int repeats = 1;

    float gain = 1;
    Fader in;
    Fader out;
    Fader level;
    // A hint that a silent voice is about to be needed.
    Frame wakes = long_ago;

    // The player's own notes. The serial is that of the pass or stinger that owns the voice, or 0.
    std::uint64_t serial = 0;
    std::uint32_t part = 0;
    std::uint32_t variation = 0;
    bool in_bridge = false;

    [[nodiscard]] const Recording& recording() const { return score->recordings[clip]; }
    [[nodiscard]] Frame silent_from() const { return std::min(end.frame(), out.silent_from()); }

    void fields(this auto& self, auto& visit) {
        visit.scope(self.score);
        visit("audio", self.clip);
        visit("bus", self.bus);
        visit("stem", self.stem);
        visit("playhead", self.playhead);
        visit("anchor", self.anchor);
        visit("begin", self.begin);
        visit("end", self.end);
        visit("period", self.period);
        visit("repeats", self.repeats);
        visit("gain", self.gain);
        visit("in", self.in);
        visit("out", self.out);
        visit("level", self.level);
        visit("wakes", self.wakes);
        visit("serial", self.serial);
        visit("part", self.part);
        visit("variation", self.variation);
        visit("in_bridge", self.in_bridge);
    }
};

// What a player writes and the mixer reads: which audio sounds when, and how loud, all as functions of the frame.
class Plan {
public:
    Plan(const Score& score, std::size_t voice_room) : voices_(voice_room), curves_(score) {}

    [[nodiscard]] const FixedVector<Voice>& voices() const { return voices_; }
    [[nodiscard]] const Fader& fader(PlayheadId id) const { return faders_[id.index]; }
    [[nodiscard]] const Fader& curve(GainCurveId id) const { return curves_[id]; }
    [[nodiscard]] std::uint64_t last_serial() const { return serials_; }
    [[nodiscard]] std::uint64_t voices_refused() const { return refused_; }

    FixedVector<Voice>& edit_voices() { return edited(voices_); }
    Fader& edit_fader(PlayheadId id) { return edited(faders_[id.index]); }
    Fader& edit_curve(GainCurveId id) { return edited(curves_[id]); }
    // True once after each edit.
    bool take_changed() { return std::exchange(changed_, false); }

    std::uint64_t new_serial() { return ++serials_; }
    void refuse_voice() { ++refused_; }

    void add(const Voice& voice) {
        if (!edit_voices().push(voice)) refuse_voice();
    }

    // Drops the chosen voices that have not begun, and fades out the others.
    template <class Chosen>
    void release(Frame now, Fade fade, Chosen chosen) {
        edit_voices().erase_if([&](const Voice& voice) { return chosen(voice) && voice.begin.frame() >= now; });
        for (Voice& voice : voices_) {
            if (!chosen(voice)) continue;
            if (voice.out.silent_from() > fade.end()) voice.out.move(now, 0, fade);
            voice.serial = 0;
        }
    }

    template <class Over>
    void sweep(Over over) {
        if (std::ranges::any_of(voices_, over)) edit_voices().erase_if(over);
    }

    // The voices stay with the old score until their playheads have been looked at.
    void adopt(const ScoreMap& map, Plan& room, Frame now);
    void drop_incomplete_voices();
    // Links the voices to the score's curves.
    void settle_in(const Score& score, Clock clock);
    [[nodiscard]] bool is_sound(Clock clock, Frame now) const;

    void fields(this auto& self, auto& visit) {
        visit("voices", self.voices_);
        visit("faders", self.faders_);
        visit("curves", self.curves_);
        visit("serials", self.serials_);
    }

private:
    template <class T>
    T& edited(T& part) {
        changed_ = true;
        return part;
    }

    FixedVector<Voice> voices_;
    std::array<Fader, playhead_count> faders_;
    Table<GainCurve, Fader> curves_;
    std::uint64_t serials_ = 0;
    std::uint64_t refused_ = 0;
    bool changed_ = true;
};

// Enough voices for the score's busiest segment, or a file, on every playhead.
std::size_t voices_needed(const Score& score);
// Whether a time in a save is one that the engine's arithmetic can reach.
bool is_near(Instant at, Frame now, Clock clock);

}  // namespace attacca
