#include "player/levels.hpp"

#include "score/resolver.hpp"

namespace attacca {
namespace {

float level_of(StateId state, const LayerSet& active, const Voice& voice) {
    return stem_level(*voice.score, state, active, voice.stem, voice.in_bridge);
}

// The music of another score keeps the levels that it has.
bool follows(const Layering& layering, const Playhead& playhead) {
    return playhead.used() && (!layering.state() || layering.state().score == &playhead.score());
}

void note_mix(const Layering& layering, Playhead& playhead, Fade up, Fade down) {
    auto& changes = playhead.mix().changes;
    if (!follows(layering, playhead) || changes.back().state == layering.state().id) return;
    std::ranges::rotate(changes, changes.begin() + 1);
    changes.back() = {layering.state().id, up, down};
}

// Calls `visit` with each voice of the playhead and the level that the settled state gives it.
template <class Visit>
void each_level(Plan& plan, const Layering& layering, Playhead& playhead, Visit visit) {
    if (!follows(layering, playhead)) return;
    playhead.mix().state = layering.state().id;
    for (Voice& voice : plan.edit_voices()) {
        if (voice.playhead == playhead.id() && voice.score == &playhead.score())
            visit(voice, level_of(layering.state().id, layering.live(), voice));
    }
}

}  // namespace

void set_levels(Plan& plan, const Layering& layering, Playhead& playhead) {
    each_level(plan, layering, playhead, [](Voice& voice, float level) { voice.level = Fader::steady(level); });
}

void fade_levels(const Tick& tick, Plan& plan, const Layering& layering, Playhead& playhead, Fade up, Fade down) {
    note_mix(layering, playhead, up, down);
    bool news = tick.is_cut(up) || tick.is_cut(down);
    each_level(plan, layering, playhead,
               [&](const Voice& voice, float level) { news |= voice.level.target() != level; });
    if (!news) return;
    // Stems in mid-fade start again too, so that all move together and the total power holds.
    each_level(plan, layering, playhead, [&](Voice& voice, float level) {
        const Ramp& last = voice.level.later;
        if (last.to == level && tick.is_cut(last.fade)) return;
        const double reached =
            tick.is_cut(last.fade) && last.fade.start <= tick.now ? last.to : voice.level.at(tick.now);
        tick.glide(voice.level, level, level > reached ? up : down);
    });
}

void return_levels(const Tick& tick, Plan& plan, const Layering& layering, Playhead& playhead, Fade fade) {
    note_mix(layering, playhead, fade, fade);
    each_level(plan, layering, playhead,
               [&](Voice& voice, float level) { voice.level.head_for(tick.now, level, fade); });
}

void warn_voices(Plan& plan, PlayheadId playhead, StateRef state, const LayerSet& active, Frame when) {
    for (Voice& voice : plan.edit_voices()) {
        if (voice.playhead == playhead && voice.score == state.score && level_of(state.id, active, voice) > 0)
            voice.wakes = when;
    }
}

Fader level_for_new_stem(const Tick& tick, const Casting& casting, const Playhead& playhead, const LayerSet& active,
                         const Voice& voice) {
    const Mix& mix = playhead.mix();
    const Mix::Change& last = mix.changes.back();
    if (std::max(last.up.end(), last.down.end()) <= tick.now || voice.score != casting.situation.score)
        return Fader::steady(level_of(mix.state, active, voice));
    Fader fader;
    for (const Mix::Change& change : mix.changes) {
        const StateRef state = StateRef::of(*voice.score, change.state);
        const float level = level_of(
            change.state, &change == &last ? active : casting.layering.resolve(state, casting.situation), voice);
        if (&change == &mix.changes.front()) fader = Fader::steady(level);
        const Fade& fade = level > fader.at(change.up.start) ? change.up : change.down;
        if (fade.start != long_ago) fader.move(fade.start, level, fade);
    }
    return fader;
}

}  // namespace attacca
