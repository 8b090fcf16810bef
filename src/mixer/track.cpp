#include "mixer/track.hpp"

#include <algorithm>
#include <cmath>
#include "base/math.hpp"

namespace attacca {
namespace {

void add_samples(const Kernels& kernels, float* sum, const Samples& samples, std::size_t frames, GainLine gain,
                 float* peak) {
    const auto* floats = reinterpret_cast<const float*>(samples.data);
    const auto* shorts = reinterpret_cast<const std::int16_t*>(samples.data);
    const bool wide = samples.storage == Storage::floats;
    if (wide) {
        kernels.add_floats(sum, floats, frames, gain);
    } else {
        kernels.add_shorts(sum, shorts, frames, gain);
    }
    if (peak == nullptr) return;
    const float loudest = wide ? kernels.peak_of_floats(floats, frames) : kernels.peak_of_shorts(shorts, frames);
    *peak = std::max(*peak, loudest * std::abs(gain.base + (gain.slope * static_cast<float>(gain.first))));
}

}  // namespace

Track::Track(const Voice& voice, const Plan& plan, Asset& asset, int output_rate, Submix& submix, StemId stem)
    : submix_(&submix),
      stem_(stem),
      asset_(&asset),
      frames_(asset.clip->facts.frames),
      rate_(asset.clip->facts.rate),
      keep_primed_(asset.clip->slow_to_wake()),
      streams_(asset.clip->streams()),
      is_music_(static_cast<bool>(voice.playhead)),
      gain_(voice.gain),
      repeats_(voice.repeats),
      faders_{voice.in, voice.out, voice.level, voice.playhead ? plan.fader(voice.playhead) : Fader{},
              voice.curve ? plan.curve(voice.curve) : Fader{}} {
    const auto own = [&](Instant at) { return at.converted(output_rate, rate_).frame(); };
    for (Fader& fader : std::span{faders_}.first(fader_count_)) fader = fader.converted(output_rate, rate_);
    begin_ = own(voice.begin);
    end_ = std::min(own(voice.end), faders_[1].silent_from());
    wakes_ = own({voice.wakes});
    for (int repeat = 0; repeat < repeats_; ++repeat) {
        anchors_[static_cast<std::size_t>(repeat)] = own(voice.anchor.plus(repeat * (voice.period * output_rate)));
    }
}

Track::Blend Track::Blend::of(Seam seam, int output_rate, int rate) {
    const Instant middle = Instant{seam.at}.converted(output_rate, rate);
    const double reach = seam.reach * rate;
    return {middle.plus(-reach).whole, middle.plus(reach + 1).whole, middle, reach};
}

float Track::Blend::risen(Frame frame) const {
    const double past = static_cast<double>((frame - middle.whole).count) - middle.fraction;
    return static_cast<float>((1 + math::sin_pi(std::clamp(past / reach, -1.0, 1.0) / 2)) / 2);
}

void Track::blend_in(Seam seam, int output_rate) {
    if (seam.at == never) return;
    rise_ = Blend::of(seam, output_rate, rate_);
    begin_ = rise_.begin;
}

void Track::blend_out(Seam seam, int output_rate) {
    if (seam.at == never) return;
    fall_ = Blend::of(seam, output_rate, rate_);
    end_ = fall_.end;
}

std::pair<Frame, Frame> Track::repeat_at(Frame frame) const {
    const auto count = static_cast<std::size_t>(repeats_);
    std::size_t repeat = 0;
    while (repeat + 1 < count && anchors_[repeat + 1] <= frame) ++repeat;
    return {anchors_[repeat], repeat + 1 < count ? std::min(anchors_[repeat + 1], end_) : end_};
}

bool Track::add_audible(float* sum, Frame begin, Frame end, AssetStore& store, const Kernels& kernels, float* peak) {
    bool heard = false;
    const Frame last = std::min(end, end_);
    for (Frame at = std::max(begin, begin_); at < last;) {
        if (!stretch_.holds(at)) stretch_ = stretch_at({faders_.data(), fader_count_}, gain_, at);
        if (stretch_.silent()) {
            at = stretch_.end;
            continue;
        }
        const auto [anchor, repeat_end] = repeat_at(at);
        // A file that falls a frame or two short of its pass holds its last frame.
        const std::int64_t wanted = (at - anchor).count;
        const Samples samples = store.read(*asset_, std::clamp<std::int64_t>(wanted, 0, frames_ - 1));
        Frame stop = std::min({last, stretch_.end, repeat_end, at + Frames{wanted < 0 ? 1 : samples.frames}});
        float scale = sample_scale(samples.storage);
        if (rise_.holds(at)) scale *= rise_.risen(at);
        if (fall_.holds(at)) scale *= 1 - fall_.risen(at);
        stop = std::min(stop, rise_.holds(at) ? at + Frames{1} : std::max(fall_.begin, at + Frames{1}));
        add_samples(kernels, sum + (2 * (at - begin).count), samples, static_cast<std::size_t>((stop - at).count),
                    stretch_.from(at, scale), peak);
        read_up_to_ = samples.data + bytes_in((stop - at).count, samples.storage);
        heard = true;
        at = stop;
    }
    return heard;
}

void Track::veil(const Fader& fader) {
    faders_.back() = fader;
    fader_count_ = most_faders;
    stretch_ = {};
}

void Track::fade_veil(Frame now, Fade fade) {
    Fader fader = faders_.back();
    if (fader.silent_from() > fade.end()) fader.move(now, 0, fade);
    veil(fader);
}

template <class Visit>
void Track::each_stretch(Frame first, Frame end, Frame horizon, Visit visit) const {
    while (first < end && first <= horizon) {
        const auto [anchor, repeat_end] = repeat_at(first);
        visit(std::max<std::int64_t>((first - anchor).count, 0), (std::min(end, repeat_end) - anchor).count);
        first = repeat_end;
    }
}

std::pair<Frame, Frame> Track::audible_from(Frame now) const {
    Frame from = std::max(now, begin_);
    Frame until = end_;
    for (const Fader& fader : std::span{faders_}.first(most_faders - 1)) {
        until = std::min(until, fader.silent_from());
        if (fader.earlier.to == 0 && fader.earlier.fade.end() <= from) from = std::max(from, fader.later.fade.start);
    }
    return {from, until};
}

bool Track::is_ready(Frame begin, Frame end, AssetStore& store) const {
    if (!streams_) return true;
    const auto [from, until] = audible_from(begin);
    bool ready = true;
    each_stretch(from, std::min(until, end), end,
                 [&](std::int64_t first, std::int64_t stop) { ready = ready && store.is_ready(*asset_, first, stop); });
    return ready;
}

bool Track::expect(Frame now, Frame warned, double speed, AssetStore& store) const {
    auto [from, until] = keep_primed_ ? std::pair{std::max(now, begin_), end_} : audible_from(now);
    if (const Frame wakes = std::min(wakes_ >= now ? wakes_ : never, warned); until <= from && wakes != never) {
        from = std::max(wakes, begin_);
        until = end_;
    }
    bool asked = false;
    const auto horizon = [&](double seconds) {
        return now + Frames{static_cast<std::int64_t>(std::max(speed, 1.0) * seconds * rate_)};
    };
    // A silent stem's bytes keep coming, so that it can wake at once.
    if (streams_) {
        each_stretch(std::max(now, begin_), end_, horizon(ChunkStore::seconds_ahead),
                     [&](std::int64_t first, std::int64_t end) { asked |= store.fetch(*asset_, first, end); });
    }
    each_stretch(from, until, horizon(0.5),
                 [&](std::int64_t first, std::int64_t end) { asked |= store.expect(*asset_, first, end); });
    return asked;
}

}  // namespace attacca
