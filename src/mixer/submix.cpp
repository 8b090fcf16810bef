#include "mixer/submix.hpp"

#include <algorithm>
#include <cmath>

namespace attacca {

Submix::Submix(const char* player, BusChannel& bus, int rate, Clock clock, std::shared_ptr<const Resampler> resampler)
    : player_(player),
      bus_(bus),
      rate_(rate),
      clock_(clock),
      resampler_(std::move(resampler)),
      scale_(static_cast<double>(rate) / clock.rate),
      reach_(VarispeedFilters::reach(limits::fastest_speed * scale_)),
      samples_(static_cast<std::size_t>(2 * (((longest_slice.count + 16) * rate / clock.rate) + (2 * reach_) + 16)) *
               sizeof(float)) {}

Submix::Mode Submix::mode_for(const Tape& tape, Frame now, bool apart) const {
    if (!tape.in_step(now)) return Mode::varispeed;
    if (resampler_) return Mode::fixed;
    return apart ? Mode::apart : Mode::direct;
}

// The source frame that is under the tape's head.
Frame Submix::under_head(const Tape& tape, Frame frame) const {
    return tape.base().converted(clock_.rate, rate_).plus(scale_ * tape.travel(frame)).whole;
}

Frame Submix::first_needed(const Tape& tape, Frame frame) const {
    if (!tape.in_step(frame)) return under_head(tape, frame) - Frames{reach_};
    return resampler_ ? resampler_->first_needed(tape.position(frame)) : tape.position(frame);
}

// The earliest source frame that something which is decided on this frame can round to.
Frame Submix::settled_until(const Tape& tape, Frame now) const {
    const Frame position = tape.position(tape.in_step(now) ? now : now - Frames{1});
    return Instant{position}.plus(-0.5).converted(clock_.rate, rate_).whole;
}

void Submix::open(const Tape& tape, Frame begin, Frame end, bool apart) {
    const Mode before = std::exchange(mode_, mode_for(tape, begin, apart));
    const Frame first = first_needed(tape, begin);
    if (mode_ == Mode::direct) {
        room_ = {bus_.open(end - begin), first, first + (end - begin)};
        return;
    }
    const bool has_past = before == Mode::varispeed ? mode_ != Mode::apart : before == mode_ && mode_ == Mode::fixed;
    if (!has_past || first < first_ || first > mixed_until_) {
        mixed_until_ = first;
        heard_until_ = long_ago;
    } else if (first > first_) {
        std::copy(at(first), at(mixed_until_), samples_.as<float>());
    }
    first_ = first;
    const Frame last = end - Frames{1};
    Frame until = first + (end - begin);
    if (mode_ == Mode::fixed) until = first_needed(tape, last) + resampler_->taps();
    if (mode_ == Mode::varispeed) until = under_head(tape, last) + Frames{reach_ + 1};
    room_ = {at(mixed_until_), mixed_until_, std::max(until, mixed_until_)};
    mixed_until_ = room_.end;
    std::fill(room_.samples, at(mixed_until_), 0.0F);
}

void Submix::add_to(float* sum, const Kernels& kernels, const VarispeedFilters& filters, const Tape& tape,
                    const double* travel, Frame begin, Frame end) const {
    if (mode_ == Mode::apart)
        return kernels.add_floats(sum, at(first_), static_cast<std::size_t>((end - begin).count), {});
    if (mode_ == Mode::fixed) return resampler_->add(kernels, sum, tape.position(begin), end - begin, at(first_));
    // In a glide the filter is chosen on an absolute grid, so that it is the same at every block size.
    constexpr std::int64_t cell_frames = 32;
    const Instant base = tape.base().converted(clock_.rate, rate_);
    for (Frame from = begin; from < end;) {
        const Frame cell{from.index & -cell_frames};
        const Frame cell_end = cell + Frames{cell_frames};
        const Frame stop = tape.glides(cell) ? std::min(end, cell_end) : end;
        const FilterRows filter = filters.for_pace(scale_ * std::max(tape.speed(cell), tape.speed(cell_end)));
        if (filter.rows == nullptr) return;
        const std::int64_t done = (from - begin).count;
        kernels.add_varispeed(sum + (2 * done), at(first_), static_cast<std::size_t>((stop - from).count),
                              {travel + done, scale_, base.fraction, (first_ - base.whole).count}, filter);
        from = stop;
    }
}

void Submix::forget_look_ahead(const Tape& tape, Frame now) {
    mixed_until_ = std::min(mixed_until_, settled_until(tape, now));
}

std::span<const float> Submix::history(const Tape& tape, Frame now) const {
    if (!rings() || mode_ == Mode::apart || (mode_ == Mode::fixed && !tape.in_step(now))) return {};
    const Frame first = first_needed(tape, now);
    const Frame until = std::min(settled_until(tape, now), mixed_until_);
    return first >= first_ && first < until ? std::span<const float>{at(first), at(until)} : std::span<const float>{};
}

void Submix::recall(const Tape& tape, Frame now, std::span<const float> history) {
    first_ = first_needed(tape, now);
    const Frames past = std::min(settled_until(tape, now) - first_, Frames{std::ssize(history) / 2});
    mode_ = past.count > 0 ? mode_for(tape, now, false) : Mode::direct;
    if (mode_ == Mode::direct) return;
    heard_until_ = mixed_until_ = first_ + past;
    std::copy_n(history.begin(), 2 * past.count, samples_.as<float>());
}

}  // namespace attacca
