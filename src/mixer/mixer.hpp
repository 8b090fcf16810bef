#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "assets/sample_store.hpp"
#include "base/bounded.hpp"
#include "dsp/limiter.hpp"
#include "dsp/low_pass.hpp"
#include "mixer/lane.hpp"
#include "mixer/track.hpp"
#include "plan/plan.hpp"
#include "score/score.hpp"

namespace attacca {

// A mix that the game has asked for on a later frame, which the plan knows nothing of yet.
struct ComingMix {
    Frame at;
    StateId state;
    LayerSet layers;
};

// All that the mixer carries from one frame to the next. The rest follows from the plan.
struct MixerMemory {
    struct Effects {
        LowPass low_pass;
        Limiter limiter;
    };
    struct History {
        BusId bus;
        int rate = 0;
        std::vector<float> samples;
    };
    std::vector<Effects> buses;
    std::vector<History> lanes;
};

// Turns a plan into samples. It sees no rules, and once made it never allocates.
class Mixer {
public:
    static constexpr Frames longest_slice{1024};

    // With `before`, it can also go on playing whatever that mixer could.
    Mixer(const Score& score, Clock clock, std::size_t voice_room, SampleStore& store, bool meters,
          const Mixer* before);

    // To be called on the frame on which the plan changes.
    void follow(const Plan& plan, Frame now);
    // `outputs` has a place for each bus. A bus with an output is written there instead of to its parent.
    void mix(const Plan& plan, const Controls& controls, Frame begin, Frame end, std::span<float* const> outputs);
    // True if the worker has been given something to decode.
    bool decode_ahead(Frame now, const ComingMix* coming = nullptr);

    // Of the buses that key a duck, since they were cleared.
    std::span<float> bus_peaks() { return bus_peaks_; }
    // Empty without meters. They fall back as a meter's needle does.
    [[nodiscard]] const std::vector<float>& stem_peaks() const { return stem_peaks_; }
    [[nodiscard]] std::size_t voices_heard() const { return voices_heard_; }

    [[nodiscard]] MixerMemory blank_memory() const;
    void remember(Frame now, MixerMemory& memory) const;
    void recall(Frame now, const MixerMemory& memory);

private:
    struct Strip {
        std::vector<float> samples;
        std::vector<DuckId> ducks;
        bool keys_a_duck = false;
    };

    void add_lane(BusId bus, int rate);
    [[nodiscard]] std::size_t lane_for(BusId bus, int rate) const;
    float* sum_of(BusId bus, Frames frames);
    void mix_lanes(Frame begin, Frame end);
    void finish_bus(BusId bus, const Plan& plan, const Controls& controls, Frame begin, Frame end);

    const Score& score_;
    Clock clock_;
    SampleStore& store_;
    Kernels kernels_;
    std::vector<std::shared_ptr<const Resampler>> resamplers_;
    std::vector<Lane> lanes_;
    std::vector<Lane::Room> rooms_;
    Bounded<Track> tracks_;
    std::vector<Strip> strips_;
    std::vector<MixerMemory::Effects> effects_;
    // Children before their parents.
    std::vector<BusId> order_;
    // For each bus, where this slice is being summed; null until something is.
    std::vector<float*> sums_;
    std::span<float* const> outputs_;
    std::vector<float> bus_peaks_;
    std::vector<float> stem_peaks_;
    std::size_t voices_heard_ = 0;
};

}  // namespace attacca
