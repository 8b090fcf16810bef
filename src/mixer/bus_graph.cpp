#include "mixer/bus_graph.hpp"

#include <algorithm>
#include <ranges>
#include "dsp/envelope.hpp"

namespace attacca {
namespace {

constexpr auto effect_controls = []<class... Effect>(std::type_identity<std::tuple<Effect...>>) {
    return std::array{Effect::control...};
}(std::type_identity<decltype(BusEffects::chain)>{});
static_assert(std::ranges::equal(effect_controls, bus_controls, {}, {}, &BusControl::name));

// A file's score has only the buses that every score has, and says nothing about them.
bool has_say(const Binding* binding) { return !binding->score->loose; }

}  // namespace

void BusGraph::move(Fader& fader, float to, Frame now, double seconds, Curve curve, bool unheard) const {
    if (unheard) {
        fader = Fader::steady(to);
    } else {
        fader.hurry_to(now, to, fade_from(now, seconds, curve, clock_));
    }
}

void BusGraph::take_settings(BusChannel& bus, const Bus& spec, Frame now, bool unheard) const {
    if (!bus.live) {
        bus.effects = {};
        for (Fader* fader : {&bus.volume, &bus.mute}) *fader = Fader::steady(fader->target());
        for (Fader& fader : bus.settings) fader = Fader::steady(fader.target());
    }
    unheard |= !bus.live;
    bus.ceiling = spec.ceiling;
    move(bus.gain, spec.gain, now, 0, Curve::linear, unheard);
    for (std::size_t index = 0; index < bus_controls.size(); ++index) {
        if (std::exchange(bus.scored[index], spec.amounts[index]) != spec.amounts[index])
            move(bus.settings[index], spec.amounts[index], now, control_glide_seconds, Curve::linear, unheard);
    }
}

void BusGraph::link(std::span<const Binding* const> bindings, const Binding* leaving, Frame now, bool unheard) {
    bindings_ = bindings;
    for (const Binding* binding : bindings | std::views::filter(has_say)) {
        for (const auto& bus : binding->buses) bus->owner = binding;
        for (const auto& duck : binding->ducks) duck->owner = binding;
    }
    for (const auto& bus : leaving != nullptr ? leaving->buses : std::span<const std::shared_ptr<BusChannel>>{}) {
        if (bus->owner != leaving) continue;
        bus->owner = nullptr;
        bus->live = false;
    }
    for (const auto& duck : leaving != nullptr ? leaving->ducks : std::span<const std::shared_ptr<Ducker>>{}) {
        if (duck->owner == leaving) *duck = {};
    }
    for (const Binding* binding : bindings) {
        for (const BusId id : binding->score->buses.ids()) {
            BusChannel& bus = *binding->buses[id.index];
            const Bus& spec = binding->score->buses[id];
            if (bus.owner != binding) continue;
            take_settings(bus, spec, now, unheard);
            bus.parent = spec.parent ? binding->buses[spec.parent.index].get() : nullptr;
            bus.first_duck = nullptr;
            bus.keys_a_duck = false;
            bus.live = true;
        }
    }
    // Backwards, because each goes to the front of its bus's list.
    for (const Binding* binding : bindings | std::views::reverse) {
        for (const DuckId id : binding->score->ducks.ids() | std::views::reverse) {
            Ducker& duck = *binding->ducks[id.index];
            if (duck.owner != binding) continue;
            duck.spec = binding->score->ducks[id];
            duck.next = std::exchange(binding->buses[duck.spec.bus.index]->first_duck, &duck);
            duck.key =
                duck.spec.key && binding == bindings.back() ? binding->buses[duck.spec.key.index].get() : nullptr;
            if (duck.key != nullptr) duck.key->keys_a_duck = true;
        }
    }
    // Only a new score changes what the ducks should be doing.
    if (leaving == nullptr && bindings.back() != current_) next_due_ = now;
    current_ = bindings.back();
}

bool BusGraph::is_at_rest(const Binding& binding, Frame now) {
    return std::ranges::all_of(
        binding.ducks, [&](const auto& duck) { return duck->owner != &binding || duck->level.rests_at(1, now); });
}

BusChannel* BusGraph::find(const char* name) const {
    const BusId id = name != nullptr ? current_->score->buses.find(name) : Score::master;
    return id ? current_->buses[id.index].get() : nullptr;
}

void BusGraph::move_duck(Ducker& duck, Frame now, Tempo tempo) {
    const bool down = duck.owner == current_ && (duck.count > 0 || now < duck.keyed_until);
    if (now < duck.keyed_until) next_due_ = std::min(next_due_, duck.keyed_until);
    // A duck keeps its attack and release even on the first frame: they are part of how it sounds.
    move(duck.level, down ? duck.spec.gain : 1, now, (down ? duck.spec.attack : duck.spec.release).seconds(tempo),
         Curve::smooth, false);
}

void BusGraph::key(Ducker& duck, float level, Frame now, Tempo tempo) const {
    if (level >= duck.spec.threshold)
        duck.keyed_until = now + std::max(clock_.frames(duck.spec.hold.seconds(tempo)), clock_.cut());
}

void BusGraph::apply(const Command& command, Frame now, Tempo tempo, bool unheard) {
    const Score& score = *current_->score;
    const CommandSpec& spec = spec_of(command.type);
    if (const DuckId id = spec.subject() == Subject::duck ? score.ducks.find(command.name) : DuckId{}) {
        Ducker& duck = *current_->ducks[id.index];
        if (command.type == CommandType::duck && duck.count < INT32_MAX) ++duck.count;
        if (command.type == CommandType::unduck && duck.count > 0) --duck.count;
        if (command.type == CommandType::key) key(duck, static_cast<float>(command.value), now, tempo);
        return move_duck(duck, now, tempo);
    }
    const BusId id = spec.subject() == Subject::bus ? score.buses.find(command.name) : BusId{};
    if (!id) return;
    BusChannel& bus = *current_->buses[id.index];
    if (const auto control = std::ranges::find(bus_controls, spec.word, &BusControl::name);
        control != bus_controls.end()) {
        move(bus.settings[static_cast<std::size_t>(control - bus_controls.begin())], control->amount(command.value),
             now, std::max(command.fade_in, control_glide_seconds), Curve::linear, unheard);
    } else if (command.type == CommandType::volume) {
        move(bus.volume, math::gain_of_db(command.value), now, command.fade_in, Curve::smooth, unheard);
    } else {
        move(bus.mute, command.type == CommandType::mute ? 0 : 1, now, command.fade_in, Curve::smooth, unheard);
    }
}

void BusGraph::run(Frame now, Tempo tempo) {
    next_due_ = never;
    each_duck([&](Ducker& duck) {
        if (duck.key != nullptr) {
            key(duck, duck.key->peak, now, tempo);
            next_due_ = std::min(next_due_, clock_.next_step(now));
        }
        move_duck(duck, now, tempo);
    });
    each_bus([](BusChannel& bus) { bus.peak = 0; });
}

void BusGraph::shift(Frames by) {
    each_bus([&](BusChannel& bus) {
        for (Fader* fader : {&bus.gain, &bus.volume, &bus.mute}) fader->shift(by);
        for (Fader& fader : bus.settings) fader.shift(by);
        for (Fader& fader : bus.curves) fader.shift(by);
    });
    each_duck([&](Ducker& duck) {
        duck.level.shift(by);
        if (duck.keyed_until != long_ago) duck.keyed_until = duck.keyed_until + by;
    });
    if (next_due_ != never) next_due_ = next_due_ + by;
}

void BusGraph::finish(Frame begin, Frame end) {
    const auto frames = static_cast<std::size_t>((end - begin).count);
    each_bus([&](BusChannel& bus) {
        float* samples = bus.open(end - begin);
        std::size_t index = 0;
        const auto process = [&](auto& effect) {
            const Amounts amounts{bus.settings[index], bus.curves[index]};
            effect.process(samples, begin, end, amounts, clock_.rate);
            ++index;
        };
        std::apply([&](auto&... effect) { (process(effect), ...); }, bus.effects.chain);
        apply_faders(kernels_, std::array{bus.gain, bus.volume, bus.mute}, 1, samples, begin, end);
        for (const Ducker* duck = bus.first_duck; duck != nullptr; duck = duck->next)
            apply_faders(kernels_, {&duck->level, 1}, 1, samples, begin, end);
        if (bus.ceiling) bus.effects.limiter.process(samples, end - begin, *bus.ceiling, clock_.rate);
        if (bus.keys_a_duck) bus.peak = std::max(bus.peak, kernels_.peak_of_floats(samples, frames));
        if (bus.parent != nullptr && bus.output == nullptr)
            kernels_.add_floats(bus.parent->open(end - begin), samples, frames, {});
        bus.sum = nullptr;
    });
}

}  // namespace attacca
