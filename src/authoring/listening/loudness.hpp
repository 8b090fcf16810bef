#pragma once

#include <ebur128.h>

#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace attacca::authoring {

// Measures interleaved stereo as EBU R 128 says.
class LoudnessMeter {
public:
    explicit LoudnessMeter(int rate);

    void add(std::span<const float> samples);
    // In LUFS. None for silence.
    [[nodiscard]] std::optional<double> loudness() const;
    [[nodiscard]] double true_peak() const { return true_peak_; }

private:
    using State = std::unique_ptr<ebur128_state, void (*)(ebur128_state*)>;

    static State new_state(int rate, int mode);
    void look_between_samples(std::span<const float> samples);

    State whole_;
    State peaks_;
    // What is still to be looked into, after the samples that lead up to it.
    std::vector<float> recent_;
    double true_peak_ = 0;
};

}  // namespace attacca::authoring
