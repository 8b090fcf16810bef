#include "mixer/mixer.hpp"

#include <algorithm>
#include <array>

#include "score/resolver.hpp"

namespace attacca {
namespace {

constexpr double meter_fall_seconds = 0.15;

std::size_t depth_of(const Score& score, BusId bus) {
    std::size_t depth = 0;
    for (; score.buses[bus].parent; bus = score.buses[bus].parent) ++depth;
    return depth;
}

}  // namespace

Mixer::Mixer(const Score& score, Clock clock, std::size_t voice_room, SampleStore& store, bool meters,
             const Mixer* before)
    : score_(score),
      clock_(clock),
      store_(store),
      kernels_(best_kernels()),
      tracks_(voice_room),
      strips_(score.buses.slots()),
      effects_(score.buses.slots()),
      sums_(score.buses.slots()),
      bus_peaks_(score.buses.slots()),
      stem_peaks_(meters ? score.stems.slots() : 0) {
    if (before != nullptr) {
        resamplers_ = before->resamplers_;
        for (const Lane& lane : before->lanes_) add_lane(lane.bus(), lane.rate());
    }
    for (const Segment& segment : score.segments.all()) {
        for (const Part& part : segment.parts) {
            for (const Take& take : part.takes) add_lane(part.bus, score.recordings[take.clip.index].rate);
        }
    }
    for (const Stinger& stinger : score.stingers.all()) {
        for (const ClipId clip : stinger.clips) add_lane(stinger.bus, score.recordings[clip.index].rate);
    }
    rooms_.resize(lanes_.size());

    for (std::size_t index = 0; index < strips_.size(); ++index) {
        strips_[index].samples.resize(static_cast<std::size_t>(2 * longest_slice.count));
        order_.push_back(BusId::at(index));
    }
    std::ranges::stable_sort(order_, std::greater{}, [&](BusId bus) { return depth_of(score, bus); });
    for (std::size_t index = 0; index < score.ducks.slots(); ++index) {
        const Duck& duck = score.ducks.all()[index];
        strips_[duck.bus.index].ducks.push_back(DuckId::at(index));
        if (duck.key) strips_[duck.key.index].keys_a_duck = true;
    }
}

std::size_t Mixer::lane_for(BusId bus, int rate) const {
    const auto found =
        std::ranges::find_if(lanes_, [&](const Lane& lane) { return lane.bus() == bus && lane.rate() == rate; });
    return static_cast<std::size_t>(found - lanes_.begin());
}

void Mixer::add_lane(BusId bus, int rate) {
    if (lane_for(bus, rate) < lanes_.size()) return;
    std::shared_ptr<const Resampler> resampler;
    if (rate != clock_.rate) {
        const auto known = std::ranges::find(resamplers_, rate, &Resampler::source_rate);
        resampler = known != resamplers_.end()
                        ? *known
                        : resamplers_.emplace_back(std::make_shared<Resampler>(rate, clock_.rate));
    }
    lanes_.emplace_back(bus, rate, clock_.rate, resampler, longest_slice);
}

void Mixer::follow(const Plan& plan, Frame now) {
    tracks_.clear();
    const auto rate_of = [&](const Voice& voice) { return score_.recordings[voice.clip.index].rate; };
    const bool mixes_rates = std::ranges::adjacent_find(plan.voices, std::not_equal_to{}, rate_of) != plan.voices.end();
    // The voices of one pass share their seams, and lie together.
    std::array<std::pair<Frame, Seam>, 2> known{{{never, {}}, {never, {}}}};
    const auto seam = [&](Frame at) {
        if (known[0].first != at) std::swap(known[0], known[1]);
        if (known[0].first != at)
            known[0] = {at, seam_at(at, {plan.voices.begin(), plan.voices.end()}, score_, clock_)};
        return known[0].second;
    };
    for (const Voice& voice : plan.voices) {
        const Recording& recording = score_.recordings[voice.clip.index];
        const std::size_t lane = lane_for(voice.bus, recording.rate);
        if (!recording.clip || lane >= lanes_.size()) continue;
        Track track{voice, plan, recording, clock_.rate, lane};
        if (mixes_rates && starts_whole(voice)) track.blend_in(seam(voice.begin.frame()), clock_.rate);
        if (mixes_rates && stops_whole(voice)) track.blend_out(seam(voice.end.frame()), clock_.rate);
        tracks_.push(track);
    }
    for (Lane& lane : lanes_) lane.forget_look_ahead(now);
}

float* Mixer::sum_of(BusId bus, Frames frames) {
    float*& sum = sums_[bus.index];
    if (sum == nullptr) {
        sum = outputs_[bus.index] != nullptr ? outputs_[bus.index] : strips_[bus.index].samples.data();
        std::fill_n(sum, 2 * frames.count, 0.0F);
    }
    return sum;
}

void Mixer::mix_lanes(Frame begin, Frame end) {
    for (std::size_t index = 0; index < lanes_.size(); ++index) {
        Lane& lane = lanes_[index];
        rooms_[index] =
            lane.converts() ? lane.open(begin, end) : Lane::Room{sum_of(lane.bus(), end - begin), begin, end};
    }
    const auto fall =
        static_cast<float>(std::max(0.0, 1 - (clock_.seconds_between({begin}, {end}) / meter_fall_seconds)));
    for (float& peak : stem_peaks_) peak = peak > 1e-6F ? peak * fall : 0;

    voices_heard_ = 0;
    for (Track& track : tracks_) {
        const Lane::Room& room = rooms_[track.lane()];
        float* peak = track.stem().index < stem_peaks_.size() ? &stem_peaks_[track.stem().index] : nullptr;
        if (!track.add_to(room.samples, room.begin, room.end, store_, kernels_, peak)) continue;
        lanes_[track.lane()].mark_heard();
        ++voices_heard_;
    }
    for (const Lane& lane : lanes_) {
        if (lane.converts()) lane.convert(kernels_, sum_of(lane.bus(), end - begin), begin, end);
    }
}

void Mixer::finish_bus(BusId bus, const Plan& plan, const Controls& controls, Frame begin, Frame end) {
    const Controls::Strip& strip = controls.strips[bus.index];
    MixerMemory::Effects& effects = effects_[bus.index];
    float* samples = sum_of(bus, end - begin);
    effects.low_pass.process(samples, begin, end, strip.cutoff, plan.cutoffs[bus.index], clock_.rate);
    apply_faders(kernels_, std::array{strip.gain, strip.volume, strip.mute}, 1, samples, begin, end);
    for (const DuckId duck : strips_[bus.index].ducks) {
        apply_faders(kernels_, {&controls.ducks[duck.index], 1}, 1, samples, begin, end);
    }
    if (const auto ceiling = score_.buses[bus].ceiling)
        effects.limiter.process(samples, end - begin, *ceiling, clock_.rate);
    if (strips_[bus.index].keys_a_duck) {
        const float peak = kernels_.peak_of_floats(samples, static_cast<std::size_t>((end - begin).count));
        bus_peaks_[bus.index] = std::max(bus_peaks_[bus.index], peak);
    }
}

void Mixer::mix(const Plan& plan, const Controls& controls, Frame begin, Frame end, std::span<float* const> outputs) {
    for (const Track& track : tracks_) track.prefetch();
    outputs_ = outputs;
    std::ranges::fill(sums_, nullptr);
    mix_lanes(begin, end);
    for (const BusId bus : order_) {
        finish_bus(bus, plan, controls, begin, end);
        const BusId parent = score_.buses[bus].parent;
        if (!parent || outputs[bus.index] != nullptr) continue;
        kernels_.add_floats(sum_of(parent, end - begin), sums_[bus.index],
                            static_cast<std::size_t>((end - begin).count), {});
    }
    store_.age(clock_.seconds_between({begin}, {end}));
}

bool Mixer::decode_ahead(Frame now, const ComingMix* coming) {
    bool asked = false;
    for (const Track& track : tracks_) {
        const auto own = [&](Frame at) {
            return Instant{at}.converted(clock_.rate, lanes_[track.lane()].rate()).whole;
        };
        const bool wakes = coming != nullptr && track.stem() &&
                           stem_level(score_, coming->state, coming->layers, track.stem(), false) > 0;
        asked |= track.expect(own(now), wakes ? own(coming->at) : never, store_);
    }
    return asked;
}

MixerMemory Mixer::blank_memory() const {
    MixerMemory memory{std::vector<MixerMemory::Effects>(effects_.size()), {}};
    for (const Lane& lane : lanes_)
        memory.lanes.push_back({lane.bus(), lane.rate(), std::vector<float>(lane.history_size())});
    return memory;
}

void Mixer::remember(Frame now, MixerMemory& memory) const {
    std::ranges::copy(effects_, memory.buses.begin());
    for (std::size_t index = 0; index < lanes_.size(); ++index)
        lanes_[index].remember(now, memory.lanes[index].samples);
}

void Mixer::recall(Frame now, const MixerMemory& memory) {
    for (std::size_t index = 0; index < effects_.size(); ++index) {
        effects_[index] = index < memory.buses.size() ? memory.buses[index] : MixerMemory::Effects{};
    }
    for (Lane& lane : lanes_) {
        const auto found = std::ranges::find_if(memory.lanes, [&](const MixerMemory::History& history) {
            return history.bus == lane.bus() && history.rate == lane.rate();
        });
        lane.recall(now, found == memory.lanes.end() ? std::span<const float>{} : found->samples);
    }
}

}  // namespace attacca
