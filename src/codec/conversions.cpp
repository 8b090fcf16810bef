#include "codec/conversions.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "codec/storage.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codec/conversions.cpp"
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

void widen_all(const std::byte* samples, std::size_t count, float* into) {
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(samples);
    std::size_t at = 0;
#if HWY_TARGET != HWY_SCALAR
    const hn::Full128<std::uint8_t> narrow;
    const hn::Full128<std::int32_t> wide;
    const hn::Full128<float> floats;
    alignas(16) static constexpr std::array<std::uint8_t, 16> places{0, 0, 1, 2, 3, 3, 4, 5, 6, 6, 7, 8, 9, 9, 10, 11};
    const auto order = hn::Load(narrow, places.data());
    // Each load takes in a little more than its four samples.
    for (; at + 6 <= count; at += 4) {
        const auto spread = hn::BitCast(wide, hn::TableLookupBytes(hn::LoadU(narrow, bytes + (3 * at)), order));
        hn::StoreU(hn::Mul(hn::ConvertTo(floats, hn::ShiftRight<8>(spread)), hn::Set(floats, 0x1p-23F)), floats,
                   into + at);
    }
#endif
    for (; at < count; ++at) {
        std::uint32_t whole = 0;
        std::memcpy(&whole, bytes + (3 * at), 3);
        into[at] = static_cast<float>(static_cast<std::int32_t>(whole << 8U)) * 0x1p-31F;
    }
}

// Without their signs, floats are in the order of their bits, and NaN comes last.
bool all_sane(const std::byte* samples, std::size_t count) {
    std::int32_t most = 0;
    std::size_t at = 0;
#if HWY_TARGET != HWY_SCALAR
    const hn::ScalableTag<std::int32_t> wide;
    const hn::Repartition<std::uint8_t, decltype(wide)> narrow;
    auto highest = hn::Zero(wide);
    for (; at + hn::Lanes(wide) <= count; at += hn::Lanes(wide)) {
        const auto bits =
            hn::BitCast(wide, hn::LoadU(narrow, reinterpret_cast<const std::uint8_t*>(samples) + (4 * at)));
        highest = hn::Max(highest, hn::And(bits, hn::Set(wide, INT32_MAX)));
    }
    most = hn::GetLane(hn::MaxOfLanes(wide, highest));
#endif
    for (; at < count; ++at) {
        std::uint32_t bits = 0;
        std::memcpy(&bits, samples + (4 * at), 4);
        most = std::max(most, static_cast<std::int32_t>(bits & 0x7FFFFFFFU));
    }
    return most <= std::bit_cast<std::int32_t>(loudest_sample);
}

}  // namespace
}  // namespace attacca::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace attacca {

HWY_EXPORT(round_all);
HWY_EXPORT(widen_all);
HWY_EXPORT(all_sane);

void widen_to_floats(const std::byte* samples, std::size_t count, float* into) {
    HWY_DYNAMIC_DISPATCH(widen_all)(samples, count, into);
}

bool are_sane(const std::byte* samples, std::size_t count) { return HWY_DYNAMIC_DISPATCH(all_sane)(samples, count); }

void round_to_shorts(const float* samples, std::size_t count, float scale, std::int16_t* into) {
    HWY_DYNAMIC_DISPATCH(round_all)(samples, count, scale, into);
}

}  // namespace attacca
#endif
