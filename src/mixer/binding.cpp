#include "mixer/binding.hpp"

#include <algorithm>
#include <ranges>
#include <set>

namespace attacca {
namespace {

// Past this many, reading for music that may never be asked for would cost too much.
constexpr std::size_t most_stems_in_step = 32;

std::vector<std::vector<SegmentId>> segments_in_step(const Score& score) {
    constexpr std::ptrdiff_t most_compared = 64;
    const auto streams = [&](const Part& part) { return score.recordings[part.takes.front().clip].clip->streams(); };
    std::set<std::pair<double, SegmentId>> loops;
    for (const State& state : score.states.all()) {
        const SegmentId id = state.music.segment;
        if (id && std::ranges::any_of(score.segments[id].parts, streams)) loops.emplace(score.segments[id].length, id);
    }
    std::vector<std::vector<SegmentId>> lists(loops.empty() ? 0 : score.segments.size());
    for (std::size_t index = 0; index < lists.size(); ++index) {
        const Segment& segment = score.segments[SegmentId::at(index)];
        std::size_t stems = 0;
        const std::ranges::subrange near{loops.lower_bound({segment.length - 0.01, SegmentId{0}}), loops.end()};
        for (const auto& [length, id] : near | std::views::take(most_compared)) {
            if (id.index == index || !segment.in_step_with(score.segments[id])) continue;
            stems += score.segments[id].parts.size();
            if (stems <= most_stems_in_step) lists[index].push_back(id);
        }
    }
    return lists;
}

// Two pieces in a crossfade on each player, and a few stingers and tails.
std::size_t likely_streams(const Score& score) {
    std::size_t stems = 0;
    for (const Segment& segment : score.segments.all()) stems = std::max(stems, segment.parts.size());
    return (std::min(2 * score.players.size(), score.segments.size()) * stems) + 2 +
           std::min<std::size_t>(2 * score.stingers.size(), 6);
}

std::size_t depth_of(const Score& score, BusId bus) {
    std::size_t depth = 0;
    for (; score.buses[bus].parent; bus = score.buses[bus].parent) ++depth;
    return depth;
}

}  // namespace

std::vector<std::shared_ptr<Asset>> acquire_assets(AssetStore& store, const Score& score) {
    const auto clips =
        score.recordings.all() | std::views::transform(&Recording::clip) | std::ranges::to<std::vector>();
    return store.acquire(clips, likely_streams(score), most_stems_in_step);
}

void Binder::bind_submixes(Binding& binding) {
    const Score& score = *binding.score;
    // Each bus and rate once, in the order of the score. No bus stands for the player's own.
    std::vector<std::pair<BusId, int>> routes;
    std::set<std::pair<BusId, int>> seen;
    const auto note = [&](BusId bus, ClipId clip) {
        const int rate = score.recordings[clip].rate;
        if (seen.emplace(bus, rate).second) routes.emplace_back(bus, rate);
        highest_rate_ = std::max(highest_rate_, rate);
    };
    for (const Segment& segment : score.segments.all()) {
        for (const Part& part : segment.parts) {
            for (const Take& take : part.takes) note(part.bus, take.clip);
        }
    }
    for (const Stinger& stinger : score.stingers.all()) {
        for (const ClipId clip : stinger.every_clip()) note(stinger.bus, clip);
    }
    for (const PlayerId id : score.players.ids()) {
        const char* player = binding.players[id.index];
        for (const auto& [named, rate] : routes) {
            BusChannel& bus = *binding.buses[(named ? named : score.players[id].bus).index];
            const auto resampler = rate != clock_.rate ? resamplers_.get(rate, rate, clock_.rate) : nullptr;
            auto submix = submixes_.get({player, &bus, rate}, player, bus, rate, clock_, resampler);
            if (!std::ranges::contains(binding.submixes, submix)) binding.submixes.push_back(std::move(submix));
        }
    }
}

std::shared_ptr<const Binding> Binder::bind(std::shared_ptr<const Score> shared) {
    const auto binding = std::make_shared<Binding>(std::move(shared));
    const Score& score = *binding->score;
    binding->assets = acquire_assets(store_, score);
    binding->in_step = segments_in_step(score);

    const std::scoped_lock lock{lock_};
    const auto kept_names = [&](const auto& catalog) {
        std::vector<const char*> names;
        for (const auto id : catalog.ids()) names.push_back(names_.keep(catalog.name(id)).c_str());
        return names;
    };
    binding->players = kept_names(score.players);
    binding->subjects = {kept_names(score.states), kept_names(score.segments), kept_names(score.markers),
                         kept_names(score.stingers), kept_names(score.layers)};
    for (const BusId id : score.buses.ids())
        binding->buses.push_back(buses_.get(score.buses.name(id), score.buses.name(id)));
    for (const DuckId id : score.ducks.ids()) binding->ducks.push_back(ducks_.get(score.ducks.name(id)));
    std::vector<BusId> order = score.buses.ids();
    std::ranges::stable_sort(order, std::greater{}, [&](BusId bus) { return depth_of(score, bus); });
    for (const BusId id : order) binding->bus_order.push_back(binding->buses[id.index].get());
    bind_submixes(*binding);
    if (changes_speed_) filters_.cover(limits::fastest_speed * highest_rate_ / clock_.rate);
    buses_.sweep();
    ducks_.sweep();
    resamplers_.sweep();
    submixes_.sweep();
    return binding;
}

void Binder::keep(const std::shared_ptr<BusChannel>& bus) {
    const std::scoped_lock lock{kept_lock_};
    kept_.insert(bus);
}

void Binder::prepare_for_speed() {
    if (changes_speed_) return;
    const std::scoped_lock lock{lock_};
    filters_.cover(limits::fastest_speed * highest_rate_ / clock_.rate);
    changes_speed_ = true;
}

}  // namespace attacca
