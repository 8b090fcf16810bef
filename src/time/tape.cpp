#include "time/tape.hpp"

#include <algorithm>
#include <ranges>

#include <tuple>
#include "base/limits.hpp"

namespace attacca {

Frame Tape::steps_in() const {
    if (to_ != 1) return never;
    return glide_.count == 0 && base_.fraction == 0 ? long_ago : origin_ + glide_ + clock_.cut();
}

double Tape::speed(Frame frame) const {
    if (!glides(frame)) return to_;
    const auto elapsed = static_cast<double>(std::max(frame - origin_, Frames{}).count);
    return from_ + ((to_ - from_) * elapsed / static_cast<double>(glide_.count));
}

double Tape::travel(double elapsed) const {
    const auto glide = static_cast<double>(glide_.count);
    if (elapsed < glide && glide > 0) return elapsed * (from_ + ((to_ - from_) * std::max(elapsed, 0.0) / (2 * glide)));
    const double glided = glide * (from_ + to_) / 2;
    const double travelled = glided + (to_ * (elapsed - glide));
    if (to_ != 1) return travelled;
    // Back at speed 1 it slips onto a whole frame, after which no filter is needed.
    const double slip = std::round(base_.fraction + glided) - (base_.fraction + glided);
    return travelled + (slip * std::clamp((elapsed - glide) / static_cast<double>(clock_.cut().count), 0.0, 1.0));
}

void Tape::travel(Frame first, std::span<double> into) const {
    auto elapsed = static_cast<double>((first - origin_).count);
    for (double& each : into) each = travel(elapsed++);
}

// Half a frame on, so that a position belongs to the frame that is nearest to it.
Instant Tape::reached(Frame frame) const {
    return base_.plus(travel(static_cast<double>((frame - origin_).count) + 0.5));
}

Frame Tape::position(Frame frame) const {
    frame = std::min(frame, stands_from_);
    return steps_in() == long_ago ? base_.whole + (frame - origin_) : reached(frame).whole;
}

Frame Tape::frame_of(Instant position, Frame earliest) const {
    if (position.whole >= never || earliest >= stands_from_) return never;
    const Frames ahead = std::max(position.frame() - this->position(earliest), Frames{});
    if (in_step(earliest)) return earliest + ahead;
    const auto most = static_cast<std::int64_t>(static_cast<double>(ahead.count + 2) / limits::slowest_speed) + 8;
    return {
        *std::ranges::partition_point(std::views::iota(earliest.index, earliest.index + most), [&](std::int64_t at) {
            const Instant there = reached({at});
            return std::tie(there.whole, there.fraction) < std::tie(position.whole, position.fraction);
        })};
}

void Tape::set_speed(Frame now, double speed, Frames glide) {
    stand_from(now, stands_from_);
    if (speed == to_ && !glides(now)) return;
    const Instant here = in_step(now) ? Instant{position(now)} : base_.plus(travel(now));
    from_ = this->speed(now);
    origin_ = now;
    base_ = here;
    to_ = speed;
    glide_ = glide;
}

void Tape::stand_from(Frame now, Frame frame) {
    if (stands_from_ < now) origin_ = origin_ + (now - stands_from_);
    stands_from_ = std::max(frame, now);
}

bool Tape::is_sound() const {
    return std::min(from_, to_) >= limits::slowest_speed && std::max(from_, to_) <= limits::fastest_speed &&
           std::abs(origin_.index) <= 2 * limits::last_frame && stands_from_ != long_ago;
}

}  // namespace attacca
