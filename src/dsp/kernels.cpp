#include "dsp/kernels.hpp"

#include "base/platform.hpp"

#include <algorithm>
#include <array>
#include <cmath>

// The filter keeps its partial sums in an array, which needs vectors of a known size.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dsp/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace attacca::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t partial_sums = 16;
using Floats = hn::CappedTag<float, partial_sums>;
using Vector = hn::Vec<Floats>;
constexpr std::size_t lanes = hn::MaxLanes(Floats{});
// Many stems are read a little at a time, which is more than the processor's own prefetcher follows.
constexpr std::size_t prefetch_bytes = 2048;

HWY_INLINE Vector load(const float* source) { return hn::LoadU(Floats{}, source); }

HWY_INLINE Vector load(const std::int16_t* source) {
    const auto shorts = hn::LoadU(hn::Rebind<std::int16_t, Floats>{}, source);
    return hn::ConvertTo(Floats{}, hn::PromoteTo(hn::RebindToSigned<Floats>{}, shorts));
}

template <bool Adding, class Sample>
HWY_INLINE void apply_gain(float* out, const Sample* source, std::size_t frames, GainLine gain) {
    const Floats tag;
    const std::size_t samples = 2 * frames;
    std::size_t at = 0;
    if constexpr (lanes > 1) {
        static constexpr std::array<float, partial_sums> frame_of_lane{0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7};
        const Vector base = hn::Set(tag, gain.base);
        const Vector slope = hn::Set(tag, gain.slope);
        const Vector stride = hn::Set(tag, static_cast<float>(lanes) / 2);
        Vector frame = hn::Add(load(frame_of_lane.data()), hn::Set(tag, static_cast<float>(gain.first)));
        const auto apply = [&](std::size_t place, Vector level) HWY_ATTR {
            const Vector scaled = hn::Mul(load(source + place), level);
            hn::StoreU(Adding ? hn::Add(load(out + place), scaled) : scaled, tag, out + place);
        };
        // Narrow vectors, as in WebAssembly, are bound by arithmetic, and most stems are not fading.
        for (; gain.slope == 0 && at + partial_sums <= samples; at += partial_sums) {
            prefetch<CacheLevel::second>(reinterpret_cast<const char*>(source + at) + prefetch_bytes);
            ATTACCA_UNROLL
            for (std::size_t part = 0; part < partial_sums; part += lanes) apply(at + part, base);
        }
        for (; at + lanes <= samples; at += lanes) {
            prefetch<CacheLevel::second>(reinterpret_cast<const char*>(source + at) + prefetch_bytes);
            apply(at, hn::Add(base, hn::Mul(slope, frame)));
            frame = hn::Add(frame, stride);
        }
    }
    for (; at < samples; ++at) {
        const auto frame = static_cast<float>(gain.first + static_cast<std::int32_t>(at / 2));
        const float scaled = static_cast<float>(source[at]) * (gain.base + (gain.slope * frame));
        out[at] = Adding ? out[at] + scaled : scaled;
    }
}

template <class Sample>
void add_scaled(float* sum, const Sample* source, std::size_t frames, GainLine gain) {
    apply_gain<true>(sum, source, frames, gain);
}

void scale(float* samples, std::size_t frames, GainLine gain) { apply_gain<false>(samples, samples, frames, gain); }

template <class Sample>
float peak_of(const Sample* source, std::size_t frames) {
    Vector most = hn::Zero(Floats{});
    std::size_t at = 0;
    for (; at + lanes <= 2 * frames; at += lanes) most = hn::Max(most, hn::Abs(load(source + at)));
    float peak = hn::GetLane(hn::MaxOfLanes(Floats{}, most));
    for (; at < 2 * frames; ++at) peak = std::max(peak, std::abs(static_cast<float>(source[at])));
    return peak;
}

// Adds the upper half to the lower until one frame is left, and adds that to `out`.
template <class Tag>
HWY_INLINE void fold_into(float* out, Tag tag, hn::Vec<Tag> sums) {
#if HWY_TARGET != HWY_SCALAR
    if constexpr (hn::MaxLanes(Tag{}) > 2) {
        const hn::Half<Tag> half;
        fold_into(out, half, hn::Add(hn::LowerHalf(half, sums), hn::UpperHalf(half, sums)));
        return;
    }
#endif
    hn::StoreU(hn::Add(hn::LoadU(tag, out), sums), tag, out);
}

// One output frame. A row holds each coefficient twice, once for each channel.
template <class Coefficients>
HWY_INLINE void add_filtered(float* out, const float* source, std::size_t samples, Coefficients coefficients) {
    constexpr std::size_t parts = partial_sums / lanes;
    // A std::array's constructor would be compiled for no instruction set in particular.
    Vector sums[parts];
    ATTACCA_UNROLL
    for (std::size_t part = 0; part < parts; ++part) {
        sums[part] = hn::Mul(load(source + (part * lanes)), coefficients(part * lanes));
    }
    ATTACCA_UNROLL
    for (std::size_t at = partial_sums; at < samples; at += partial_sums) {
        ATTACCA_UNROLL
        for (std::size_t part = 0; part < parts; ++part) {
            const std::size_t index = at + (part * lanes);
            sums[part] = hn::Add(sums[part], hn::Mul(load(source + index), coefficients(index)));
        }
    }
    constexpr std::size_t kept = lanes == 1 ? 2 : 1;
    ATTACCA_UNROLL
    for (std::size_t half = parts / 2; half >= kept; half /= 2) {
        ATTACCA_UNROLL
        for (std::size_t part = 0; part < half; ++part) sums[part] = hn::Add(sums[part], sums[part + half]);
    }
    for (std::size_t part = 0; part < kept; ++part) fold_into(out + part, Floats{}, sums[part]);
}

struct ExactRow {
    const float* row;
    HWY_INLINE Vector operator()(std::size_t index) const { return load(row + index); }
};

struct BlendedRows {
    const float* row;
    const float* next;
    float share;
    HWY_INLINE Vector operator()(std::size_t index) const {
        const Vector first = load(row + index);
        return hn::Add(first, hn::Mul(hn::Sub(load(next + index), first), hn::Set(Floats{}, share)));
    }
};

template <bool Exact>
HWY_INLINE void walk_filter(float* sum, const float* source, std::size_t frames, FilterWalk walk, std::size_t samples) {
    const std::size_t whole_step = walk.step / walk.period;
    const std::uint32_t part_step = walk.step % walk.period;
    for (std::size_t frame = 0; frame < frames; ++frame, sum += 2) {
        if constexpr (Exact) {
            add_filtered(sum, source, samples, ExactRow{walk.rows + (walk.first_row * samples)});
            if (++walk.first_row == walk.period) walk.first_row = 0;
        } else {
            const std::uint32_t scaled = walk.phase * walk.row_count;
            const float* row = walk.rows + (scaled / walk.period * samples);
            const float share = static_cast<float>(scaled % walk.period) / static_cast<float>(walk.period);
            add_filtered(sum, source, samples, BlendedRows{row, row + samples, share});
        }
        walk.phase += part_step;
        const bool carries = walk.phase >= walk.period;
        walk.phase -= carries ? walk.period : 0;
        source += 2 * (whole_step + (carries ? 1 : 0));
    }
}

// Naming the length of every upward conversion lets the compiler unroll it.
constexpr std::size_t usual_samples = 96;

void add_resampled(float* sum, const float* source, std::size_t frames, FilterWalk walk) {
    const std::size_t samples = std::size_t{2} * walk.taps;
    if (walk.row_count != walk.period) {
        walk_filter<false>(sum, source, frames, walk, samples);
    } else if (samples == usual_samples) {
        walk_filter<true>(sum, source, frames, walk, usual_samples);
    } else {
        walk_filter<true>(sum, source, frames, walk, samples);
    }
}

HWY_INLINE void walk_places(float* sum, const float* source, std::size_t frames, Places places, FilterRows filter,
                            std::size_t samples) {
    const std::int64_t first = places.first + (filter.taps / 2) - 1;
    for (std::size_t frame = 0; frame < frames; ++frame, sum += 2) {
        const double place = places.offset + (places.scale * places.travel[frame]);
        // A whole frame is added so that the cast rounds down, even just before the start.
        const auto whole = static_cast<std::int64_t>(place + 1) - 1;
        const double rows = std::max(place - static_cast<double>(whole), 0.0) * filter.row_count;
        const auto index = std::min(static_cast<std::uint32_t>(rows), filter.row_count - 1);
        const float* row = filter.rows + (index * samples);
        add_filtered(sum, source + (2 * (whole - first)), samples,
                     BlendedRows{row, row + samples, static_cast<float>(rows - index)});
    }
}

void add_varispeed(float* sum, const float* source, std::size_t frames, Places places, FilterRows filter) {
    const std::size_t samples = std::size_t{2} * filter.taps;
    if (samples == usual_samples) {
        walk_places(sum, source, frames, places, filter, usual_samples);
    } else {
        walk_places(sum, source, frames, places, filter, samples);
    }
}

Kernels kernels() {
    return {add_scaled<std::int16_t>, add_scaled<float>, scale, add_resampled, add_varispeed,
            peak_of<std::int16_t>,    peak_of<float>};
}

// Highway's dispatch table cannot hold a function that returns a struct.
void fill(Kernels* table) { *table = kernels(); }

}  // namespace
}  // namespace attacca::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace attacca {

HWY_EXPORT(fill);

Kernels best_kernels() {
    Kernels table{};
    HWY_DYNAMIC_DISPATCH(fill)(&table);
    return table;
}

}  // namespace attacca
#endif
