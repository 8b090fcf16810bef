#include "conductor/levels.hpp"

#include "conductor/sync_point.hpp"
#include "score/resolver.hpp"

namespace attacca {
namespace {

// The deck that follows the layers.
DeckId leading_deck(const Performance& show) {
    return show.change.pending && show.change.committed ? show.change.deck : show.current;
}

LayerSet layers_in(const Moment& moment, StateId state) {
    Situation situation = moment.show.situation;
    situation.state = state;
    return state ? resolve_layers(moment.score, situation) : LayerSet{};
}

float level_of(const Moment& moment, StateId state, const LayerSet& active, const Voice& voice) {
    return stem_level(moment.score, state, active, voice.stem, voice.in_bridge);
}

void note_mix(const Moment& moment, DeckId id, Fade up, Fade down) {
    const StateId state = moment.show.layering.heard.state;
    if (!id || moment.deck(id).mixes.back().state == state) return;
    auto& mixes = moment.deck(id).mixes;
    std::ranges::rotate(mixes, mixes.begin() + 1);
    mixes.back() = {state, up, down};
}

// Calls `visit` with each voice of the deck and the level that the settled state gives it.
template <class Visit>
void each_level(const Moment& moment, DeckId id, Visit visit) {
    const Layering& layering = moment.show.layering;
    if (!id) return;
    moment.deck(id).state = layering.heard.state;
    for (Voice& voice : moment.edit_plan().voices) {
        if (voice.deck == id) visit(voice, level_of(moment, layering.heard.state, layering.live, voice));
    }
}

void plan_moves(const Moment& moment) {
    Layering& layering = moment.show.layering;
    layering.stale = false;
    layering.heard.tags = moment.show.situation.tags;
    layering.wanted = layering.heard.state ? resolve_layers(moment.score, layering.heard) : LayerSet{};
    LayerSet unplanned = layering.wanted ^ layering.live;
    layering.moves.erase_if([&](const LayerMove& move) { return !move.begun && !unplanned[move.layer.index]; });
    for (const LayerMove& move : layering.moves) {
        if (!move.begun) unplanned[move.layer.index] = false;
    }
    if (unplanned.none()) return;

    for (const LayerId id : moment.score.layers.ids()) {
        if (!unplanned[id.index]) continue;
        const Layer& layer = moment.score.layers[id];
        const SyncPoint point = layer.at.kind == Sync::Kind::now ? SyncPoint{.at = {moment.now}, .pace = moment.pace()}
                                                                 : next_sync_point(moment, layer.at, 0);
        const Fade fade = moment.fade_at(point.at.frame(), layer.fade.seconds(point.pace), Curve::equal_power);
        if (!layering.moves.push({id, point.at.frame(), fade})) layering.stale = true;
        if (!layering.wanted[id.index] || fade.start == moment.now) continue;
        for (Voice& voice : moment.edit_plan().voices) {
            if (voice.stem == layer.stem) voice.wakes = fade.start;
        }
    }
}

void begin_due_moves(const Moment& moment) {
    Layering& layering = moment.show.layering;
    // All flip first, so that a stem handed from one layer to another holds its level.
    for (const LayerMove& move : layering.moves) {
        if (!move.begun && moment.due(move.fade.start))
            layering.live[move.layer.index] = layering.wanted[move.layer.index];
    }
    for (LayerMove& move : layering.moves) {
        if (move.begun || move.fade.start > moment.now) continue;
        move.begun = true;
        const DeckId deck = leading_deck(moment.show);
        for (Voice& voice : moment.edit_plan().voices) {
            if (voice.deck != deck || voice.stem != moment.score.layers[move.layer].stem) continue;
            voice.level.head_for(moment.now, level_of(moment, layering.heard.state, layering.live, voice), move.fade);
        }
    }
    layering.moves.erase_if([&](const LayerMove& move) { return move.begun && moment.due(move.lands); });
}

void announce_layers(const Moment& moment) {
    Layering& layering = moment.show.layering;
    const Change& change = moment.show.change;
    if (layering.announced == layering.live || (change.pending && change.committed)) return;
    LayerSet news = layering.announced ^ layering.live;
    for (const LayerMove& move : layering.moves) {
        if (move.begun) news[move.layer.index] = false;
    }
    if (news.none()) return;
    layering.announced ^= news;
    layering.last_added = news & layering.live;
    layering.last_removed = news & ~layering.live;
    report_layers(moment, news);
}

}  // namespace

void report_layers(const Moment& moment, const LayerSet& layers) {
    const LayerSet& active = moment.show.layering.announced;
    for (std::uint32_t index = 0; index < moment.score.layers.slots(); ++index) {
        if (layers[index]) moment.emit(active[index] ? Event::Kind::layer_added : Event::Kind::layer_removed, index);
    }
}

Fader level_for_new_stem(const Moment& moment, const Deck& deck, const LayerSet& active, const Voice& voice) {
    const MixChange& last = deck.mixes.back();
    if (std::max(last.up.end(), last.down.end()) <= moment.now)
        return Fader::steady(level_of(moment, deck.state, active, voice));
    Fader fader;
    for (const MixChange& change : deck.mixes) {
        const float level =
            level_of(moment, change.state, &change == &last ? active : layers_in(moment, change.state), voice);
        if (&change == &deck.mixes.front()) fader = Fader::steady(level);
        const Fade& fade = level > fader.at(change.up.start) ? change.up : change.down;
        if (fade.start != long_ago) fader.move(fade.start, level, fade);
    }
    return fader;
}

LayerSet layers_of_deck(const Moment& moment, DeckId id) {
    return id == leading_deck(moment.show) ? moment.show.layering.live : layers_in(moment, moment.deck(id).state);
}

void settle_layers(const Moment& moment, StateId state) {
    Layering& layering = moment.show.layering;
    layering.heard = moment.show.situation;
    layering.heard.state = state;
    layering.wanted = layering.live = layers_in(moment, state);
    layering.stale = false;
    layering.moves.clear();
}

void follow_layers(const Moment& moment) {
    if (moment.show.layering.stale) plan_moves(moment);
    begin_due_moves(moment);
    announce_layers(moment);
}

void set_levels(const Moment& moment, DeckId id) {
    each_level(moment, id, [](Voice& voice, float level) { voice.level = Fader::steady(level); });
}

void fade_levels(const Moment& moment, DeckId id, Fade up, Fade down) {
    note_mix(moment, id, up, down);
    bool news = moment.is_cut(up) || moment.is_cut(down);
    each_level(moment, id, [&](const Voice& voice, float level) { news |= voice.level.target() != level; });
    if (!news) return;
    // Stems in mid-fade start again too, so that all move together and the total power holds.
    each_level(moment, id, [&](Voice& voice, float level) {
        if (voice.level.target() == level && moment.is_cut(voice.level.later.fade)) return;
        const Ramp& last = voice.level.later;
        const double reached =
            moment.is_cut(last.fade) && last.fade.start <= moment.now ? last.to : voice.level.at(moment.now);
        moment.glide(voice.level, level, level > reached ? up : down);
    });
}

void return_levels(const Moment& moment, DeckId id, Fade fade) {
    note_mix(moment, id, fade, fade);
    each_level(moment, id, [&](Voice& voice, float level) { voice.level.head_for(moment.now, level, fade); });
}

void warn_voices(const Moment& moment, DeckId id, StateId state, Frame when) {
    if (when == moment.now) return;
    const LayerSet active = layers_in(moment, state);
    for (Voice& voice : moment.edit_plan().voices) {
        if (voice.deck == id && level_of(moment, state, active, voice) > 0) voice.wakes = when;
    }
}

}  // namespace attacca
