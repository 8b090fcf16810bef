#include "mixer/mixer.hpp"

#include <algorithm>
#include <cmath>
#include "dsp/envelope.hpp"
#include "score/resolver.hpp"

namespace attacca {
namespace {

constexpr double meter_fall_seconds = 0.15;
// Past the end of a block, for the resampler, and for a change whose cut has begun to be planned.
constexpr double margin_seconds = 0.02;

}  // namespace

Mixer::Room::Room(const Score& score, std::size_t players, std::size_t voice_room, bool meters)
    : feeds(players),
      tracks(players * voice_room),
      heard(players * voice_room),
      understudies(players * voice_room),
      stem_peaks(meters ? score.stems.size() : 0) {}

Mixer::Mixer(Clock clock, AssetStore& store, const VarispeedFilters& filters, const Binding& binding, Room room)
    : clock_(clock),
      store_(store),
      filters_(filters),
      kernels_(best_kernels()),
      buses_(clock),
      room_(std::move(room)),
      understudies_(clock, store),
      travel_(static_cast<std::size_t>(longest_slice.count)),
      gated_(2 * travel_.size()) {
    understudies_.move_into(room_.understudies);
    add(binding, {});
}

const Binding& Mixer::binding_of(const Score* score) const {
    return **std::ranges::find(bindings_ | std::views::reverse, score,
                               [](const Binding* each) { return each->score.get(); });
}

void Mixer::link(const Binding* leaving, Frame now) {
    buses_.link({bindings_.begin(), bindings_.end()}, leaving, now, now == Frame{});
}

bool Mixer::add(const Binding& file, Frame now) {
    if (std::ranges::contains(bindings_, &file)) return true;
    // One place is always left for a new score.
    if (bindings_.size() + (file.score->loose ? 1 : 0) >= most_bindings) return false;
    for (const auto& asset : file.assets) AssetStore::use(*asset);
    bindings_.push(&file);
    if (file.score->loose) std::swap(bindings_[bindings_.size() - 2], bindings_.back());
    link(nullptr, now);
    return true;
}

void Mixer::adopt(const Binding& binding, Room& room, Frame now) {
    if (const auto known = std::ranges::find(bindings_, &binding); known != bindings_.end()) {
        std::rotate(known, known + 1, bindings_.end());
        link(nullptr, now);
    } else {
        add(binding, now);
    }
    std::swap(room_, room);
    for (const Track& track : std::exchange(tracks_were_mixed_, false) ? room.tracks : room.heard)
        room_.heard.push(track);
    understudies_.move_into(room_.understudies);
    std::swap(room_.understudies, room.understudies);
}

bool Mixer::remove(const Binding& binding, Frame now) {
    if (!BusGraph::is_at_rest(binding, now) || !understudies_.empty()) return false;
    const auto is_only_its = [&](const std::shared_ptr<Submix>& submix) {
        return std::ranges::none_of(bindings_, [&](const Binding* other) {
            return other != &binding && std::ranges::contains(other->submixes, submix);
        });
    };
    const auto rings = [&](const auto& submix) { return submix->feed && submix->rings() && is_only_its(submix); };
    if (std::ranges::any_of(binding.submixes, rings)) return false;
    for (const auto& submix : binding.submixes | std::views::filter(is_only_its)) {
        for (Submix** link = &submixes_; submix->feed && *link != nullptr; link = &(*link)->next) {
            if (*link != submix.get()) continue;
            *link = submix->next;
            break;
        }
        submix->feed.reset();
    }
    room_.heard.clear();
    for (const auto& asset : binding.assets) store_.release(*asset);
    bindings_.erase_if([&](const Binding* each) { return each == &binding; });
    link(&binding, now);
    return true;
}

std::optional<std::size_t> Mixer::feed_of(const Submix& submix) const {
    const auto feed = std::ranges::find(room_.feeds, submix.player(), &Feed::player);
    return feed != room_.feeds.end() ? std::optional{static_cast<std::size_t>(feed - room_.feeds.begin())}
                                     : std::nullopt;
}

Submix* Mixer::submix_for(const Voice& voice, const char* player) const {
    const Binding& binding = binding_of(voice.score);
    const auto submix = std::ranges::find_if(binding.submixes, [&](const auto& each) {
        return each->player() == player && &each->bus() == binding.buses[voice.bus.index].get() &&
               each->rate() == voice.recording().rate;
    });
    return submix != binding.submixes.end() ? submix->get() : nullptr;
}

void Mixer::add_tracks(const Feed& feed) {
    const FixedVector<Voice>& voices = feed.plan->voices();
    const auto rate_of = [](const Voice& voice) { return voice.recording().rate; };
    const bool mixes_rates = std::ranges::adjacent_find(voices, std::not_equal_to{}, rate_of) != voices.end();
    // The voices of one pass share their seams, and lie together.
    std::array<std::pair<Frame, Seam>, 2> known{{{never, {}}, {never, {}}}};
    const auto seam = [&](Frame at) {
        if (known[0].first != at) std::swap(known[0], known[1]);
        if (known[0].first != at) known[0] = {at, seam_at(at, {voices.begin(), voices.end()}, clock_)};
        return known[0].second;
    };
    for (const Voice& voice : voices) {
        const Binding& binding = binding_of(voice.score);
        Submix* submix = submix_for(voice, feed.player);
        if (submix == nullptr) continue;
        submix->has_tracks = true;
        Track track{voice,       *feed.plan, *binding.assets[voice.clip.index],
                    clock_.rate, *submix,    &binding == &current() ? voice.stem : StemId{}};
        if (mixes_rates && starts_whole(voice)) track.blend_in(seam(voice.begin.frame()), clock_.rate);
        if (mixes_rates && stops_whole(voice)) track.blend_out(seam(voice.end.frame()), clock_.rate);
        room_.tracks.push(track);
    }
}

void Mixer::follow(Frame now) {
    if (std::exchange(tracks_were_mixed_, false)) std::swap(room_.tracks, room_.heard);
    room_.tracks.clear();
    each_submix([](Submix& submix) {
        if (!submix.feed) submix.restart();
        submix.has_tracks = false;
    });
    each_submix([](Submix& submix) { submix.feed.reset(); });
    for (const Feed& feed : room_.feeds) add_tracks(feed);
    understudies_.cover(room_.feeds, room_.heard, room_.tracks, now);
    for (const Track& track : understudies_.tracks()) track.submix().has_tracks = true;
    Submix** last = &submixes_;
    each_submix([&](Submix& submix) {
        if (submix.feed || !(submix.has_tracks || submix.rings())) return;
        submix.feed = feed_of(submix);
        if (!submix.feed) return;
        submix.forget_look_ahead(*room_.feeds[*submix.feed].tape, now);
        *std::exchange(last, &submix.next) = &submix;
    });
    *last = nullptr;
}

void Mixer::prepare(Frame now, Frame end, bool unheard) {
    understudies_.set_horizon(end + clock_.frames(margin_seconds));
    if (understudies_.empty() || !understudies_.tend(room_.feeds, room_.tracks, now, unheard)) return;
    follow(now);
    // If there is another jump on this very frame, it is these that must play on.
    tracks_were_mixed_ = true;
}

bool Mixer::is_ready(const Feed& feed, Frame now, Frames span) {
    bool ready = true;
    for (const Voice& voice : feed.plan->voices()) {
        Submix* submix = submix_for(voice, feed.player);
        if (submix == nullptr) continue;
        const Track track{voice,       *feed.plan, *binding_of(voice.score).assets[voice.clip.index],
                          clock_.rate, *submix,    {}};
        const Frame position = feed.position(now, clock_, submix->rate());
        track.expect(position, never, feed.tape->speed(now), store_);
        ready &= track.is_ready(
            position, feed.position(now + span + clock_.frames(2 * margin_seconds), clock_, submix->rate()), store_);
    }
    return ready;
}

Frame Mixer::slice_end(Frame now) const {
    Frame end = now + longest_slice;
    for (const Feed& feed : room_.feeds) {
        if (feed.gate->shut(now)) continue;
        end = std::min(end, feed.gate->fader().silent_from());
        if (feed.tape->in_step(now)) continue;
        const double fastest = std::max({feed.tape->speed(now), feed.tape->speed(now + longest_slice), 1.0});
        const Frames most{static_cast<std::int64_t>(static_cast<double>(longest_slice.count) / fastest)};
        end = std::min({end, feed.tape->steps_in(), now + most});
    }
    return end;
}

void Mixer::add_to_bus(const Submix& submix, Frame begin, Frame end) {
    const Feed& feed = room_.feeds[*submix.feed];
    const auto frames = static_cast<std::size_t>((end - begin).count);
    if (!feed.tape->in_step(begin) && std::exchange(travelled_, feed.tape) != feed.tape)
        feed.tape->travel(begin, {travel_.data(), frames});
    float* bus = submix.bus().open(end - begin);
    const bool gated = !feed.gate->fader().rests_at(1, begin);
    if (gated) std::fill_n(gated_.begin(), 2 * frames, 0.0F);
    submix.add_to(gated ? gated_.data() : bus, kernels_, filters_, *feed.tape, travel_.data(), begin, end);
    if (!gated) return;
    apply_faders(kernels_, {&feed.gate->fader(), 1}, 1, gated_.data(), begin, end);
    kernels_.add_floats(bus, gated_.data(), frames, {});
}

void Mixer::mix(Frame begin, Frame end) {
    for (const Track& track : room_.tracks) track.prefetch();
    const auto is_paused = [&](const Submix& submix) { return room_.feeds[*submix.feed].gate->shut(begin); };
    for (Submix* submix = submixes_; submix != nullptr; submix = submix->next) {
        const Feed& feed = room_.feeds[*submix->feed];
        if (is_paused(*submix)) {
            submix->close();
        } else {
            submix->open(*feed.tape, begin, end, !feed.gate->fader().rests_at(1, begin));
        }
    }
    const double seconds = clock_.seconds_between({begin}, {end});
    const auto fall = static_cast<float>(std::max(0.0, 1 - (seconds / meter_fall_seconds)));
    std::vector<float>& peaks = room_.stem_peaks;
    for (float& peak : peaks) peak = peak > 1e-6F ? peak * fall : 0;
    voices_heard_ = 0;
    tracks_were_mixed_ = true;
    for (FixedVector<Track>* tracks : {&room_.tracks, &understudies_.tracks()}) {
        for (Track& track : *tracks) {
            const Submix::Room& room = track.submix().room();
            float* peak = track.stem().index < peaks.size() ? &peaks[track.stem().index] : nullptr;
            if (!track.add_to(room.samples, room.begin, room.end, store_, kernels_, peak)) continue;
            track.submix().mark_heard();
            ++voices_heard_;
        }
    }
    travelled_ = nullptr;
    for (const Submix* submix = submixes_; submix != nullptr; submix = submix->next) {
        if (submix->rings() && !is_paused(*submix)) add_to_bus(*submix, begin, end);
    }
    buses_.finish(begin, end);
}

bool Mixer::decode_ahead(Frame now, const ComingMix* coming) {
    const Score& score = *current().score;
    bool asked = false;
    for (const FixedVector<Track>* tracks : {&room_.tracks, &understudies_.tracks()}) {
        for (const Track& track : *tracks) {
            const Feed& feed = room_.feeds[*track.submix().feed];
            const auto own = [&](Frame at) { return feed.position(at, clock_, track.submix().rate()); };
            const bool wakes = coming != nullptr && tracks == &room_.tracks && track.stem() &&
                               *track.submix().feed == score.states[coming->state].player.index &&
                               stem_level(score, coming->state, coming->layers, track.stem(), false) > 0;
            asked |= track.expect(own(now), wakes ? own(coming->at) : never, feed.tape->speed(now), store_);
        }
    }
    return asked;
}

MixerMemory Mixer::blank_memory(const Binding& binding) {
    // Files, and scores that are dying away, bring submixes of their own.
    constexpr std::size_t spare_submixes = 8;
    std::size_t samples = spare_submixes * 1024;
    for (const auto& submix : binding.submixes) samples += submix->longest_history();
    return {FixedVector<MixerMemory::Bus>{binding.buses.size()},
            FixedVector<MixerMemory::Converter>{binding.submixes.size() + spare_submixes}, FixedVector<float>{samples}};
}

void Mixer::remember(Frame now, MixerMemory& memory) const {
    const Binding& binding = current();
    memory.buses.clear();
    memory.converters.clear();
    memory.samples.clear();
    for (const BusId id : binding.score->buses.ids()) {
        if (const BusEffects& effects = binding.buses[id.index]->effects; effects != BusEffects{})
            memory.buses.push({id, effects});
    }
    for (const Submix* submix = submixes_; submix != nullptr; submix = submix->next) {
        const std::span<const float> history = submix->history(*room_.feeds[*submix->feed].tape, now);
        if (history.empty() || memory.converters.full() || *submix->feed >= binding.players.size()) continue;
        const BusId bus = binding.score->buses.find(submix->bus().name);
        const std::span<float> place = bus ? memory.samples.extend(history.size()) : std::span<float>{};
        if (place.empty()) continue;
        std::ranges::copy(history, place.begin());
        memory.converters.push({PlayerId::at(*submix->feed), bus, submix->rate(), history.size()});
    }
}

void Mixer::recall(Frame now, const MixerMemory& memory, Frame end) {
    forget(nullptr);
    understudies_.clear();
    prepare(now, end, true);
    tracks_were_mixed_ = false;
    room_.heard.clear();
    follow(now);
    for (const MixerMemory::Bus& each : memory.buses) {
        if (each.bus) current().buses[each.bus.index]->effects = each.effects;
    }
    std::span<const float> left{memory.samples.begin(), memory.samples.end()};
    for (const MixerMemory::Converter& each : memory.converters) {
        const std::span<const float> history = left.first(std::min(each.size, left.size()));
        left = left.subspan(history.size());
        for (Submix* submix = submixes_; submix != nullptr && each.bus; submix = submix->next) {
            if (submix->feed == each.player.index && &submix->bus() == current().buses[each.bus.index].get() &&
                submix->rate() == each.rate)
                submix->recall(*room_.feeds[*submix->feed].tape, now, history);
        }
    }
}

void Mixer::forget(const char* player) {
    each_submix([&](Submix& submix) {
        if (player == nullptr || submix.player() == player) submix.restart();
    });
    if (player == nullptr) buses_.each_bus([](BusChannel& bus) { bus.effects = {}; });
}

}  // namespace attacca
