#include "codec/rounding.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codec/rounding.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace attacca::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Returns where it stopped, less than a vector from the end.
template <class Tag>
HWY_INLINE std::size_t round_from(Tag tag, std::size_t at, const float* samples, std::size_t count, float scale,
                                  std::int16_t* into) {
    const hn::Rebind<std::int16_t, Tag> shorts;
    for (; at + hn::Lanes(tag) <= count; at += hn::Lanes(tag)) {
        const auto scaled = hn::Mul(hn::LoadU(tag, samples + at), hn::Set(tag, scale));
        hn::StoreU(hn::DemoteTo(shorts, hn::NearestInt(scaled)), shorts, into + at);
    }
    return at;
}

void round_all(const float* samples, std::size_t count, float scale, std::int16_t* into) {
    const std::size_t done = round_from(hn::ScalableTag<float>{}, 0, samples, count, scale, into);
    round_from(hn::CappedTag<float, 1>{}, done, samples, count, scale, into);
}

}  // namespace
}  // namespace attacca::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace attacca {

HWY_EXPORT(round_all);

void round_to_shorts(const float* samples, std::size_t count, float scale, std::int16_t* into) {
    HWY_DYNAMIC_DISPATCH(round_all)(samples, count, scale, into);
}

}  // namespace attacca
#endif
