#include "authoring/listening/features.hpp"

#include <kiss_fftr.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <numbers>
#include <numeric>

#include "codec/fetching.hpp"

namespace attacca::authoring {
namespace {

constexpr int working_rate = 11025;

struct Signal {
    std::vector<float> samples;
    double rate = 0;
};

class Spectrum {
public:
    explicit Spectrum(std::size_t size)
        : plan_(kiss_fftr_alloc(static_cast<int>(size), 0, nullptr, nullptr), std::free),
          window_(size),
          input_(size),
          bins_((size / 2) + 1),
          magnitudes_(size / 2) {
        if (!plan_) throw std::bad_alloc{};
        for (std::size_t index = 0; index < size; ++index) {
            const double height =
                std::sin(std::numbers::pi * (static_cast<double>(index) + 0.5) / static_cast<double>(size));
            window_[index] = static_cast<float>(4 * height * height / static_cast<double>(size));
        }
    }

    std::span<float> around(const Signal& signal, std::int64_t middle) {
        for (std::size_t index = 0; index < input_.size(); ++index) {
            const auto at = static_cast<std::size_t>(middle - (std::ssize(input_) / 2)) + index;
            input_[index] = at < signal.samples.size() ? signal.samples[at] * window_[index] : 0;
        }
        kiss_fftr(plan_.get(), input_.data(), bins_.data());
        for (std::size_t bin = 0; bin < magnitudes_.size(); ++bin)
            magnitudes_[bin] = std::sqrt((bins_[bin].r * bins_[bin].r) + (bins_[bin].i * bins_[bin].i));
        return magnitudes_;
    }

private:
    std::unique_ptr<kiss_fftr_state, void (*)(void*)> plan_;
    std::vector<float> window_;
    std::vector<float> input_;
    std::vector<kiss_fft_cpx> bins_;
    std::vector<float> magnitudes_;
};

// Mono at about the working rate. A plain mean lets some of the treble fold down, so cymbals still mark the beat.
Result<Signal> reduce(const Clip& clip, Features& features) {
    constexpr std::int64_t batch = 4096;
    const int rate = clip.facts.rate;
    const auto factor = static_cast<std::size_t>(std::max(1, rate / working_rate));
    const auto frames = static_cast<std::size_t>(clip.facts.frames);
    Signal signal{std::vector<float>((frames / factor) + 1), rate / static_cast<double>(factor)};
    const double frames_in_level = rate * Features::level_step;
    features.levels.resize(static_cast<std::size_t>(static_cast<double>(frames) / frames_in_level) + 1);
    std::size_t frame = 0;
    std::size_t level = 0;
    const auto add = [&](const Samples& samples) {
        const std::size_t first = frame;
        const std::size_t last = first + static_cast<std::size_t>(samples.frames);
        std::size_t slot = frame / factor;
        std::size_t filled = frame % factor;
        while (frame < last) {
            const auto level_end = static_cast<std::size_t>(static_cast<double>(level + 1) * frames_in_level) + 1;
            float energy = 0;
            float peak = features.peak;
            for (const std::size_t end = std::min(last, level_end); frame < end; ++frame) {
                const float left = samples[2 * (frame - first)];
                const float right = samples[(2 * (frame - first)) + 1];
                energy += (left * left) + (right * right);
                peak = std::max(peak, std::max(std::abs(left), std::abs(right)));
                signal.samples[slot] += (left + right) / static_cast<float>(2 * factor);
                if (++filled == factor) std::tie(slot, filled) = std::pair{slot + 1, 0U};
            }
            features.peak = peak;
            features.levels[level] += static_cast<float>(energy / (2 * frames_in_level));
            if (frame == level_end) ++level;
        }
        return true;
    };
    return each_batch(clip, batch, add).transform([&] { return std::move(signal); });
}

// For each step, how much of the spectrum is louder than at any of several steps just before, which ignores vibrato
// and the ripple of low notes.
struct Flux {
    static constexpr std::int64_t hop = 48;
    std::vector<float> rises;
    std::vector<float> totals;
};

Flux flux_of(const Signal& signal) {
    constexpr std::size_t size = 256;
    constexpr std::size_t remembered = 8;
    constexpr std::size_t skipped = 2;
    Spectrum spectrum{size};
    std::vector<std::array<float, size / 2>> past(remembered);
    Flux flux;
    for (std::int64_t middle = -2 * Flux::hop; middle < std::ssize(signal.samples); middle += Flux::hop) {
        const std::span<float> now = spectrum.around(signal, middle);
        const std::size_t step = flux.rises.size();
        std::array<float, size / 2> before{};
        for (std::size_t age = skipped + 1; age <= remembered; ++age) {
            const auto& then = past[(step + remembered - age) % remembered];
            for (std::size_t bin = 0; bin < before.size(); ++bin) before[bin] = std::max(before[bin], then[bin]);
        }
        float rise = 0;
        float total = 0;
        for (std::size_t bin = 1; bin < before.size(); ++bin) {
            const float height = past[step % remembered][bin] = std::sqrt(now[bin]);
            rise += std::max(0.0F, height - before[bin]);
            total += height;
        }
        flux.rises.push_back(rise);
        flux.totals.push_back(total);
    }
    return flux;
}

std::vector<Onset> onsets_of(const Signal& signal) {
    constexpr std::ptrdiff_t apart = 7;
    constexpr std::ptrdiff_t surroundings = 40;
    const Flux flux = flux_of(signal);
    const std::vector<float>& rises = flux.rises;
    std::vector<Onset> onsets;
    for (std::ptrdiff_t step = 1; step + 1 < std::ssize(rises); ++step) {
        const auto near = [&](std::ptrdiff_t by) {
            return rises.begin() + std::clamp<std::ptrdiff_t>(step + by, 0, std::ssize(rises) - 1);
        };
        if (std::max_element(near(-apart), near(apart + 1)) != near(0)) continue;
        const double height = *near(0);
        const double usual = std::accumulate(near(-surroundings), near(surroundings), 0.0) / (2 * surroundings);
        const double total = flux.totals[static_cast<std::size_t>(step)];
        if (height < 2.5 * usual || height < 0.05 * total || height < 0.02) continue;
        const double lean = (*near(1) - *near(-1)) / (2 * ((2 * height) - *near(1) - *near(-1)));
        const double seconds = (static_cast<double>(step - 2) + lean) * Flux::hop / signal.rate;
        onsets.push_back({seconds, height - usual, -40 * std::log10(std::max(1 - (height / total), 0.03))});
    }
    // No one event, such as the start of the file, is to outweigh the rest.
    std::vector<double> weights(onsets.size());
    std::ranges::transform(onsets, weights.begin(), &Onset::weight);
    std::ranges::sort(weights);
    for (Onset& onset : onsets) onset.weight = std::min(onset.weight, weights[(weights.size() - 1) * 9 / 10]);
    return onsets;
}

void find_pitches(const Signal& signal, Features& features) {
    constexpr std::size_t size = 4096;
    constexpr std::size_t reach = 8;
    constexpr std::int64_t hop = size / 2;
    Spectrum spectrum{size};
    features.chroma_step = hop / signal.rate;
    const auto bin_of = [&](double hertz) {
        return std::clamp(static_cast<std::size_t>(hertz * size / signal.rate), reach, (size / 2) - reach - 1);
    };
    double tonal = 0;
    double all = 1e-12;
    for (std::int64_t middle = hop / 2; middle < std::ssize(signal.samples); middle += hop) {
        const std::span<const float> heights = spectrum.around(signal, middle);
        Chroma& chroma = features.chroma.emplace_back();
        for (std::size_t bin = bin_of(55); bin < bin_of(2000); ++bin) {
            const float height = heights[bin];
            all += height;
            if (height <= heights[bin - 1] || height < heights[bin + 1]) continue;
            const auto around = heights.subspan(bin - reach, (2 * reach) + 1);
            if (height * static_cast<float>(around.size()) < 3.5F * std::accumulate(around.begin(), around.end(), 0.0F))
                continue;
            const double lean =
                (heights[bin + 1] - heights[bin - 1]) / (2.0 * ((2 * height) - heights[bin + 1] - heights[bin - 1]));
            const double note = 69 + (12 * std::log2((static_cast<double>(bin) + lean) * signal.rate / size / 440));
            chroma[static_cast<std::size_t>(std::lround(note + 120)) % chroma.size()] += height;
            tonal += heights[bin - 1] + height + heights[bin + 1];
        }
    }
    features.tonality = tonal / all;
}

template <class T>
std::span<const T> between(const std::vector<T>& values, double step, double begin, double end) {
    const auto index = [&](double seconds) {
        return static_cast<std::size_t>(
            std::clamp(std::round(seconds / step), 0.0, static_cast<double>(values.size())));
    };
    return std::span{values}.subspan(index(begin), index(std::max(begin, end)) - index(begin));
}

}  // namespace

double decibels(double mean_square) { return 10 * std::log10(std::max(mean_square, 1e-12)); }

double likeness(std::span<const float> one, std::span<const float> other) {
    double both = 0;
    double first = 1e-20;
    double second = 1e-20;
    for (std::size_t index = 0; index < std::min(one.size(), other.size()); ++index) {
        both += one[index] * other[index];
        first += one[index] * one[index];
        second += other[index] * other[index];
    }
    return both / std::sqrt(first * second);
}

double Features::level_between(double begin, double end) const {
    const auto part = between(levels, level_step, begin, end);
    return decibels(std::accumulate(part.begin(), part.end(), 0.0) /
                    static_cast<double>(std::max<std::size_t>(part.size(), 1)));
}

double Features::body_level() const {
    constexpr double window = 0.5;
    std::vector<double> moments;
    for (int step = 0; step == 0 || step * window < seconds; ++step)
        moments.push_back(level_between(step * window, (step + 1) * window));
    std::ranges::sort(moments);
    return moments[moments.size() * 2 / 3];
}

Chroma Features::chroma_between(double begin, double end) const {
    Chroma sum{};
    for (const Chroma& each : between(chroma, chroma_step, begin, end))
        std::ranges::transform(sum, each, sum.begin(), std::plus{});
    return sum;
}

void Features::add(const Features& other) {
    if (chroma.empty()) chroma_step = other.chroma_step;
    seconds = std::max(seconds, other.seconds);
    peak += other.peak;
    const auto known = onsets.insert(onsets.end(), other.onsets.begin(), other.onsets.end());
    std::ranges::inplace_merge(onsets, known, {}, &Onset::seconds);
    levels.resize(std::max(levels.size(), other.levels.size()));
    std::ranges::transform(other.levels, levels, levels.begin(), std::plus{});
    chroma.resize(static_cast<std::size_t>(seconds / chroma_step) + 1);
    for (std::size_t index = 0; index < chroma.size(); ++index) {
        const double begin = static_cast<double>(index) * chroma_step;
        std::ranges::transform(chroma[index], other.chroma_between(begin, begin + chroma_step), chroma[index].begin(),
                               std::plus{});
    }
}

Result<Features> features_of(const Clip& clip) {
    Features features;
    features.seconds = static_cast<double>(clip.facts.frames) / clip.facts.rate;
    const Result<Signal> reduced = reduce(clip, features);
    if (!reduced) return pass_on(reduced);
    const Signal& signal = *reduced;
    features.onsets = onsets_of(signal);
    find_pitches(signal, features);
    const std::span all{signal.samples};
    const auto second_half = all.subspan((all.size() - 1) / 2);
    features.halves_alike = likeness(all, second_half);
    features.openings_alike =
        likeness(all.first(std::min(all.size(), static_cast<std::size_t>(signal.rate / 10))), second_half);
    return features;
}

}  // namespace attacca::authoring
