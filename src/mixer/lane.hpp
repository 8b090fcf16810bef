#pragma once

#include <memory>
#include <span>
#include <vector>

#include "dsp/resampler.hpp"
#include "score/ids.hpp"

namespace attacca {

// The sum, for one bus, of all its voices of one source rate. They are mixed at that rate and converted once.
//
// The converter reads a little way ahead. When the plan changes, that look-ahead is simply mixed again, so a change
// is on time at every rate and the same at every block size.
class Lane {
public:
    // Without a resampler the lane is at the output rate and holds nothing.
    Lane(BusId bus, int rate, int output_rate, std::shared_ptr<const Resampler> resampler, Frames longest_slice);

    [[nodiscard]] BusId bus() const { return bus_; }
    [[nodiscard]] int rate() const { return rate_; }
    [[nodiscard]] bool converts() const { return resampler_ != nullptr; }

    struct Room {
        float* samples = nullptr;
        Frame begin;
        Frame end;
    };
    // The cleared source frames that are still to be mixed for the output from `begin` to `end`.
    Room open(Frame begin, Frame end);
    void mark_heard() { heard_until_ = mixed_until_; }
    void convert(const Kernels& kernels, float* sum, Frame begin, Frame end) const;
    void forget_look_ahead(Frame now);

    // What is already past at output frame `now`, and still rings in the filter.
    void remember(Frame now, std::span<float> history) const;
    void recall(Frame now, std::span<const float> history);
    [[nodiscard]] std::size_t history_size() const;

private:
    [[nodiscard]] Frame source_frame(Frame now) const;
    [[nodiscard]] std::size_t offset(Frame frame) const { return static_cast<std::size_t>(2 * (frame - first_).count); }

    BusId bus_;
    int rate_;
    int output_rate_;
    std::shared_ptr<const Resampler> resampler_;
    std::vector<float> samples_;
    Frame first_;
    Frame mixed_until_;
    Frame heard_until_ = long_ago;
};

}  // namespace attacca
