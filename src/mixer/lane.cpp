#include "mixer/lane.hpp"

#include <algorithm>

namespace attacca {

Lane::Lane(BusId bus, int rate, int output_rate, std::shared_ptr<const Resampler> resampler, Frames longest_slice)
    : bus_(bus), rate_(rate), output_rate_(output_rate), resampler_(std::move(resampler)) {
    if (!converts()) return;
    const std::int64_t frames = ((longest_slice.count + 2) * rate / output_rate) + resampler_->taps().count + 2;
    samples_.resize(static_cast<std::size_t>(2 * frames));
    recall({}, {});
}

// The earliest source frame that something placed on output frame `now` can round to.
Frame Lane::source_frame(Frame now) const { return Instant{now}.plus(-0.5).converted(output_rate_, rate_).whole; }

Lane::Room Lane::open(Frame begin, Frame end) {
    const Frame first = resampler_->first_needed(begin);
    const Frame from = mixed_until_;
    const auto at = [&](Frame frame) { return samples_.begin() + static_cast<std::ptrdiff_t>(offset(frame)); };
    if (first > first_) std::copy(at(first), at(from), samples_.begin());
    first_ = first;
    mixed_until_ = resampler_->first_needed(end - Frames{1}) + resampler_->taps();
    std::fill(at(from), at(mixed_until_), 0.0F);
    return {samples_.data() + offset(from), from, mixed_until_};
}

void Lane::convert(const Kernels& kernels, float* sum, Frame begin, Frame end) const {
    if (heard_until_ > first_) resampler_->add(kernels, sum, begin, end - begin, samples_.data());
}

void Lane::forget_look_ahead(Frame now) {
    if (converts()) mixed_until_ = std::min(mixed_until_, source_frame(now));
}

std::size_t Lane::history_size() const { return converts() ? static_cast<std::size_t>(resampler_->taps().count) : 0; }

void Lane::remember(Frame now, std::span<float> history) const {
    if (!converts()) return;
    const std::size_t from = offset(resampler_->first_needed(now));
    const auto past = std::span{samples_}.subspan(from, offset(source_frame(now)) - from);
    std::fill(std::ranges::copy(past, history.begin()).out, history.end(), 0.0F);
}

void Lane::recall(Frame now, std::span<const float> history) {
    if (!converts()) return;
    first_ = resampler_->first_needed(now);
    heard_until_ = mixed_until_ = source_frame(now);
    std::fill_n(samples_.begin(), history_size(), 0.0F);
    std::ranges::copy(history.first(std::min(history.size(), history_size())), samples_.begin());
}

}  // namespace attacca
