#include "time/fader.hpp"

#include <cmath>
#include <initializer_list>

#include "base/math.hpp"

namespace attacca {

double Ramp::at(Frame frame) const {
    if (frame >= fade.end()) return to;
    if (frame <= fade.start) return from;
    const double progress = static_cast<double>((frame - fade.start).count) / static_cast<double>(fade.length.count);
    const double first = from;
    const double last = to;
    if (fade.curve == Curve::linear) return first + ((last - first) * progress);

    const double sine = math::sin_pi(progress / 2);
    const double weight = sine * sine;
    if (fade.curve == Curve::smooth) return first + ((last - first) * weight);
    // Blending the squares is a sine from 0 and a cosine to 0, and keeps the total power when a fade is interrupted.
    return std::sqrt((first * first * (1 - weight)) + (last * last * weight));
}

void Fader::call_off(Frame now) {
    if (later.fade.start >= now) later = earlier;
}

void Fader::move(Frame now, float to, Fade fade) {
    call_off(now);
    follow_with(to, fade);
}

void Fader::follow_with(float to, Fade fade) {
    if (later.to == to && later.fade.end() <= fade.start) return;
    earlier = later;
    later = {fade, static_cast<float>(earlier.at(fade.start)), to};
}

void Fader::head_for(Frame now, float to, Fade fade) {
    if (later.to == to) return;
    call_off(now);
    if (later.to != to) move(now, to, fade);
}

void Fader::hurry_to(Frame now, float to, Fade fade) {
    if (later.to != to || fade.end() < later.fade.end()) move(now, to, fade);
}

void Fader::shift(Frames by) {
    for (Ramp* ramp : {&earlier, &later}) {
        if (ramp->fade.start != long_ago) ramp->fade.start = ramp->fade.start + by;
    }
}

void Fader::scale(float gain) {
    for (float* level : {&earlier.from, &earlier.to, &later.from, &later.to}) *level *= gain;
}

Fader Fader::converted(int from_rate, int to_rate) const {
    Fader result = *this;
    if (from_rate == to_rate) return result;
    for (Ramp* ramp : {&result.earlier, &result.later}) {
        const Frame end = Instant{ramp->fade.end()}.converted(from_rate, to_rate).frame();
        ramp->fade.start = Instant{ramp->fade.start}.converted(from_rate, to_rate).frame();
        ramp->fade.length = end - ramp->fade.start;
    }
    return result;
}

}  // namespace attacca
