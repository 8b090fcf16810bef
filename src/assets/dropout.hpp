#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "codec/storage.hpp"

namespace attacca {

// The edges of a hole that a late disk leaves in one clip. The audio ramps down into it and up out of it, as a function
// of the frame, so that reading a frame twice gives the same.
class Dropout {
public:
    static constexpr std::int64_t ramp = 256;
    using Scratch = std::array<float, 2 * ramp>;

    // Says that the audio is missing from `frame` on, for now. True if that is news.
    bool miss(std::int64_t frame, double now) {
        const bool news = !resuming_at(frame, now);
        *this = {frame + ramp, far, now};
        return news;
    }

    void foresee(std::int64_t frame, double now) {
        if (!resuming_at(frame - ramp, now)) resumes_ = -far;
        stops_ = frame;
        noted_ = now;
    }

    // `samples` start on `frame`. Near an edge, the result is in `scratch`.
    Samples shape(Samples samples, std::int64_t frame, double now, Scratch& scratch) {
        if (now - noted_ > memory_seconds) return samples;
        // The audio came just in time, but too late to stop the ramp.
        if (frame == stops_) *this = {frame, far, now};
        const bool rising = resuming_at(frame, now);
        const bool falling = frame < stops_ && stops_ - frame <= ramp;
        if (!rising && !falling) return samples;
        const std::int64_t frames = std::min(samples.frames, ramp);
        const auto share = [](std::int64_t done) { return std::clamp(static_cast<float>(done) / ramp, 0.0F, 1.0F); };
        for (std::size_t index = 0; index < 2 * static_cast<std::size_t>(frames); ++index) {
            const std::int64_t at = frame + static_cast<std::int64_t>(index / 2);
            scratch[index] = samples[index] * (rising ? share(at - resumes_) : 1) * (falling ? share(stops_ - at) : 1);
        }
        return {reinterpret_cast<const std::byte*>(scratch.data()), frames, Storage::floats};
    }

    Dropout() = default;

private:
    static constexpr std::int64_t far = std::int64_t{1} << 60;
    // Then the edges are forgotten, or the next pass would dip there too.
    static constexpr double memory_seconds = 0.5;

    Dropout(std::int64_t resumes, std::int64_t stops, double noted) : resumes_(resumes), stops_(stops), noted_(noted) {}

    [[nodiscard]] bool resuming_at(std::int64_t frame, double now) const {
        return now - noted_ <= memory_seconds && frame >= resumes_ - (2 * ramp) && frame < resumes_ + ramp;
    }

    std::int64_t resumes_ = -far;
    std::int64_t stops_ = far;
    double noted_ = -1e9;
};

}  // namespace attacca
