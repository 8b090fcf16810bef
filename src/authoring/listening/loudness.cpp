#include "authoring/listening/loudness.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <shared_mutex>

#include "dsp/kernels.hpp"

namespace attacca::authoring {
namespace {

// libebur128 writes its own constants again for each new meter.
std::shared_mutex meter_constants;

// These count both channels. The first is longer than libebur128's oversampling filter.
constexpr std::size_t lead_samples = 64;
constexpr std::size_t piece_samples = 256;
// A tone at a quarter of the rate can peak 3 dB over its samples, and music less.
constexpr double most_overshoot = 1.5;

void feed(ebur128_state* state, std::span<const float> samples) {
    if (ebur128_add_frames_float(state, samples.data(), samples.size() / 2) != EBUR128_SUCCESS) throw std::bad_alloc{};
}

}  // namespace

LoudnessMeter::State LoudnessMeter::new_state(int rate, int mode) {
    const std::scoped_lock lock{meter_constants};
    State state{ebur128_init(2, static_cast<unsigned long>(rate), mode),
                [](ebur128_state* it) { ebur128_destroy(&it); }};
    if (!state) throw std::bad_alloc{};
    return state;
}

LoudnessMeter::LoudnessMeter(int rate)
    : whole_(new_state(rate, EBUR128_MODE_I)), peaks_(new_state(rate, EBUR128_MODE_TRUE_PEAK)), recent_(lead_samples) {}

// Oversampling costs more than decoding, so it is kept for the pieces that are loud enough to hold the peak.
void LoudnessMeter::look_between_samples(std::span<const float> samples) {
    const Kernels kernels = best_kernels();
    const auto peak_in = [&](std::span<const float> part) -> double {
        return kernels.peak_of_floats(part.data(), part.size() / 2);
    };
    true_peak_ = std::max(true_peak_, peak_in(samples));
    recent_.append_range(samples);
    std::size_t fed_until = 0;
    for (std::size_t at = 0; at + lead_samples < recent_.size(); at += piece_samples) {
        const auto piece = std::span{recent_}.subspan(at, std::min(lead_samples + piece_samples, recent_.size() - at));
        if (most_overshoot * peak_in(piece) <= true_peak_) continue;
        if (fed_until != at + lead_samples) feed(peaks_.get(), piece.first(lead_samples));
        feed(peaks_.get(), piece.subspan(lead_samples));
        fed_until = at + piece.size();
        for (const unsigned channel : {0U, 1U}) {
            double peak = 0;
            ebur128_prev_true_peak(peaks_.get(), channel, &peak);
            true_peak_ = std::max(true_peak_, peak);
        }
    }
    recent_.erase(recent_.begin(), recent_.end() - lead_samples);
}

void LoudnessMeter::add(std::span<const float> samples) {
    const std::shared_lock lock{meter_constants};
    feed(whole_.get(), samples);
    look_between_samples(samples);
}

std::optional<double> LoudnessMeter::loudness() const {
    const std::shared_lock lock{meter_constants};
    double loudness = 0;
    ebur128_loudness_global(whole_.get(), &loudness);
    return std::isfinite(loudness) ? std::optional{loudness} : std::nullopt;
}

}  // namespace attacca::authoring
