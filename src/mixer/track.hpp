#pragma once

#include <array>
#include <cstddef>

#include "assets/asset_store.hpp"
#include "base/platform.hpp"
#include "dsp/envelope.hpp"
#include "mixer/seam.hpp"
#include "mixer/submix.hpp"
#include "plan/plan.hpp"
#include "score/score.hpp"

namespace attacca {

// A voice of the plan, counted in frames of its own file's rate.
class Track {
public:
    // `stem` is the voice's, if it is one of the current score.
    Track(const Voice& voice, const Plan& plan, Asset& asset, int output_rate, Submix& submix, StemId stem);

    // Has it blend in, or out, across a seam.
    void blend_in(Seam seam, int output_rate);
    void blend_out(Seam seam, int output_rate);

    [[nodiscard]] Submix& submix() const { return *submix_; }
    [[nodiscard]] StemId stem() const { return stem_; }

    // A stinger's is not part of the music.
    [[nodiscard]] bool is_music() const { return is_music_; }
    [[nodiscard]] Frame end() const { return end_; }
    [[nodiscard]] bool fades_out() const { return faders_[1].silent_from() <= end_; }
    [[nodiscard]] bool follows(const Track& other) const { return stem_ == other.stem_ && begin_ == other.end_; }
    // Puts one more fader on it, which the plan knows nothing of.
    void veil(const Fader& fader);
    // Has that fader go to silence, unless it does so sooner.
    void fade_veil(Frame now, Fade fade);
    // Whether all that can be heard of it from `begin` to `end` can be read now.
    bool is_ready(Frame begin, Frame end, AssetStore& store) const;

    // Has the processor fetch what follows the last read, so that the tracks wait for memory together and not in turn.
    void prefetch() const {
        constexpr std::size_t line = 64;
        for (std::size_t at = 0; read_up_to_ != nullptr && at < 8 * line; at += line)
            attacca::prefetch(read_up_to_ + at);
    }

    // Adds the frames from `begin` to `end` to `sum`, and raises `peak` if there is one. False if all are silent.
    bool add_to(float* sum, Frame begin, Frame end, AssetStore& store, const Kernels& kernels, float* peak) {
        if (end <= begin_ || begin >= end_ || (stretch_.silent() && begin >= stretch_.begin && end <= stretch_.end)) {
            return false;
        }
        return add_audible(sum, begin, end, store, kernels, peak);
    }

    // Tells the store what will be read soon after `now`. True if that gave the worker work.
    // `warned` is a frame on which it is to wake though the plan does not yet say so, or `never`.
    // Both are on the file's own clock, and `speed` says how fast that runs.
    bool expect(Frame now, Frame warned, double speed, AssetStore& store) const;

private:
    // A seam, on the file's own frames.
    struct Blend {
        Frame begin = never;
        Frame end = long_ago;
        Instant middle{};
        double reach = 0;

        static Blend of(Seam seam, int output_rate, int rate);
        [[nodiscard]] bool holds(Frame frame) const { return frame >= begin && frame < end; }
        // The share of what follows the seam.
        [[nodiscard]] float risen(Frame frame) const;
    };

    // Where the repeat that holds `frame` starts, and where the next does.
    [[nodiscard]] std::pair<Frame, Frame> repeat_at(Frame frame) const;
    // Calls `visit` with each stretch of the file's own frames that plays between these two.
    template <class Visit>
    void each_stretch(Frame first, Frame end, Frame horizon, Visit visit) const;
    // The frames from `now` on outside which it is silent.
    [[nodiscard]] std::pair<Frame, Frame> audible_from(Frame now) const;
    bool add_audible(float* sum, Frame begin, Frame end, AssetStore& store, const Kernels& kernels, float* peak);

    Frame begin_;
    Frame end_;
    Stretch stretch_;
    const std::byte* read_up_to_ = nullptr;
    Submix* submix_;
    StemId stem_;
    Asset* asset_;
    std::int64_t frames_;
    int rate_;
    bool keep_primed_;
    bool streams_;
    bool is_music_;
    float gain_;
    int repeats_;
    std::array<Frame, limits::repeats> anchors_{};
    Frame wakes_;
    Blend rise_;
    Blend fall_;
    std::array<Fader, most_faders> faders_;
    std::size_t fader_count_ = most_faders - 1;
};

}  // namespace attacca
