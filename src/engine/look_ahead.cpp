#include "engine/look_ahead.hpp"

#include <cmath>
#include "score/resolver.hpp"

namespace attacca {
namespace {

constexpr double notice_seconds = 0.5;

// It takes the first state, each parameter's last value, and every tag that is set. It is only a hint, and stays out of
// the plans so that no save depends on when the worker looked.
std::optional<ComingMix> forecast_mix(const Conductor& conductor, const FixedVector<Message>& waiting, Frame until) {
    using enum CommandType;
    const Score& score = conductor.score();
    const auto matters = [&](const Message& each) {
        const CommandType type = each.command.type;
        return each.at <= until && each.score == nullptr &&
               (type == state || type == push || type == set || type == tag);
    };
    if (std::ranges::none_of(waiting, matters)) return std::nullopt;
    Situation situation = conductor.director().situation();
    Frame at = until;
    const Message* first_state = nullptr;
    std::array<const Message*, limits::parameters> last_values{};
    for (const Message& each : waiting | std::views::filter(matters)) {
        const Command& command = each.command;
        at = std::min(at, each.at.value_or(until));
        if (command.type == tag) {
            satisfy_tags(score, command.name, situation.tags);
        } else if (command.type != set) {
            if (first_state == nullptr || comes_later(*first_state, each)) first_state = &each;
        } else if (const ParameterId id = score.parameters.find(command.name)) {
            if (last_values[id.index] != nullptr && comes_later(*last_values[id.index], each)) continue;
            last_values[id.index] = &each;
            situation.values[id.index] = score.parameters[id].clamped(command.value);
        }
    }
    const StateRef coming = first_state != nullptr ? StateRef::of(score, score.states.find(first_state->command.name))
                                                   : conductor.main().changer().request().to;
    if (!coming.in(score)) return std::nullopt;
    const Player& player = conductor.players()[coming->player.index];
    if (player.sequencer().current() == nullptr || !player.sequencer().current()->plays(coming)) return std::nullopt;
    return ComingMix{at, coming.id, player.layering().resolve(coming, situation)};
}

bool fetch_segment(const Segment& segment, double from, double seconds, const Binding& binding, AssetStore& store) {
    bool asked = false;
    for (const Part& part : seconds > 0 ? std::span{segment.parts} : std::span<const Part>{}) {
        if (part.takes.size() > 1) continue;
        Asset& asset = *binding.assets[part.takes.front().clip.index];
        double first = std::max(segment.pickup + from - part.offset, 0.0);
        if (const int repeats = part.takes.front().repeats; repeats > 1)
            first = std::fmod(first, segment.length / repeats);
        const int rate = asset.clip->facts.rate;
        asked |= store.fetch(asset, std::llround(first * rate), std::llround((first + seconds) * rate));
    }
    return asked;
}

// The disk is asked for the next pass before that has voices.
bool fetch_next_pass(const Playhead& playhead, const Binding& binding, AssetStore& store, Frame now, Clock clock) {
    const Pass& pass = playhead.next();
    if (playhead.finished() || !playhead.reaches(pass) || pass.voiced || !pass.segment) return false;
    const double early = lead_in(playhead.score(), pass);
    const double wanted = ChunkStore::seconds_ahead + early - clock.seconds_between({now}, pass.start);
    return fetch_segment(playhead.score().segments[pass.segment], pass.from - early, wanted, binding, store);
}

// So that a cut to any of them finds it there.
bool fetch_loops_in_step(const Playhead& playhead, const Binding& binding, AssetStore& store, Frame now, Clock clock) {
    const Pass& pass = playhead.pass();
    if (binding.in_step.empty() || !playhead.music().segment || !pass.segment) return false;
    const double position = pass.from + clock.seconds_between(pass.start, {now});
    bool asked = false;
    for (const SegmentId id : binding.in_step[pass.segment.index]) {
        const Segment& other = playhead.score().segments[id];
        asked |= fetch_segment(other, position, ChunkStore::seconds_ahead, binding, store);
        asked |=
            fetch_segment(other, other.loop_start, position + ChunkStore::seconds_ahead - other.length, binding, store);
    }
    return asked;
}

}  // namespace

bool look_ahead(const Conductor& conductor, Mixer& mixer, AssetStore& store, const FixedVector<Message>& waiting,
                Frame now, Frames offset, Clock clock) {
    auto coming = forecast_mix(conductor, waiting, now + offset + clock.frames(notice_seconds));
    if (coming) coming->at = coming->at - offset;
    bool asked = mixer.decode_ahead(now, coming ? &*coming : nullptr);
    for (const Player& player : conductor.players()) {
        const Frame position = player.tape().position(now);
        for (const Playhead& each : player.sequencer().used()) {
            const Binding& binding = mixer.binding_of(&each.score());
            asked |= fetch_next_pass(each, binding, store, position, clock);
            if (&each == player.sequencer().current())
                asked |= fetch_loops_in_step(each, binding, store, position, clock);
        }
    }
    return store.shed() || asked;
}

}  // namespace attacca
