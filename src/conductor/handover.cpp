#include "conductor/handover.hpp"

#include "conductor/changes.hpp"
#include "conductor/decks.hpp"
#include "conductor/levels.hpp"
#include "conductor/parameters.hpp"
#include "score/resolver.hpp"

namespace attacca {
namespace {

constexpr double new_level_seconds = 0.05;

bool affect(const ScoreChanges& changes, const Deck& deck) {
    return changes.affect(deck.music) || changes.affect({deck.pass.segment, {}});
}

void carry_inputs(const Moment& moment, const Score& before) {
    Performance& show = moment.show;
    for (const ParameterId id : moment.score.parameters.ids()) {
        const Parameter& parameter = moment.score.parameters[id];
        ParameterMotion& motion = show.parameters[id.index];
        if (!before.parameters.declared(id)) motion = {.target = parameter.initial};
        motion.from = parameter.clamped(motion.from);
        motion.target = parameter.clamped(motion.target);
    }
    show.parameters_moved = true;
    move_parameters(moment);
    refresh_tags(moment);
    for (Voice& voice : moment.edit_plan().voices) {
        if (voice.stem && !voice.drive) voice.drive = moment.score.stems[voice.stem].drive;
    }
    if (show.rules.held && !moment.score.states.declared(show.rules.held->to)) show.rules.held.reset();
}

// The same place in the new version of the deck's music, or its start if that place is gone.
Pass place_in_new_version(const Moment& moment, const Deck& deck) {
    const Pass old = place_of_deck(moment, deck);
    if (!old) return old;
    const Score& score = moment.score;
    const Pass first = opening_pass(score, deck.music, deck.dice, moment.pace());
    Pass pass = pass_reaching(score, deck.music, first, old.segment, moment.clock);
    const bool found = static_cast<bool>(pass);
    if (!found) pass = first;
    if (found) {
        enter_near(score, deck.music, pass, old.from);
    } else {
        enter_at(score, pass, 0);
    }
    pass.start = {moment.now};
    return pass;
}

void carry_music(const Moment& moment, const ScoreChanges& changes) {
    Performance& show = moment.show;
    for (std::size_t index = 0; index < deck_count; ++index) {
        const DeckId id = DeckId::at(index);
        const Deck& deck = moment.deck(id);
        if (!deck.used || !affect(changes, deck)) continue;
        relocate_deck(moment, id, id == show.current ? place_in_new_version(moment, deck) : Pass{});
    }
    const auto forget_if_changed = [&](Music music) {
        if (changes.affect(music)) show.bookmarks.set(music, {});
    };
    // Retired music too, because a later score can bring it back.
    for (std::size_t index = 0; index < moment.score.segments.slots(); ++index)
        forget_if_changed({SegmentId::at(index), {}});
    for (std::size_t index = 0; index < moment.score.playlists.slots(); ++index)
        forget_if_changed({{}, PlaylistId::at(index)});
}

void carry_state(const Moment& moment) {
    Performance& show = moment.show;
    const Score& score = moment.score;
    if (!show.request.to) {
        if (!show.stopped && score.start) request_state(moment, {score.start, {Cause::Kind::start}});
        return;
    }
    const Deck* deck = show.current_deck();
    if (!score.states.declared(show.request.to) && score.states.declared(show.state))
        request_state(moment, {show.state, {}});
    const bool kept = score.states.declared(show.request.to);
    const bool settled = show.request.to == show.state;
    if (!kept || (settled && score.states[show.state].music != (deck != nullptr ? deck->music : Music{}))) {
        request_state(moment, {kept ? show.state : score.start, {Cause::Kind::new_score}});
        show.stopped = false;
        return;
    }
    if (!score.states.declared(show.state) || (show.change.pending && show.change.committed)) return;
    // Layers that are waiting for their sync point go on waiting, unless the new score resolves differently.
    show.layering.heard.tags = show.situation.tags;
    if (resolve_layers(score, show.layering.heard) != show.layering.wanted) settle_layers(moment, show.state);
    return_levels(moment, show.current, {moment.now, moment.clock.frames(new_level_seconds), Curve::equal_power});
}

}  // namespace

void prepare_handover(const Moment& moment, const Score& after, const ScoreChanges& changes) {
    const Change& change = moment.show.change;
    if (!change.pending) return;
    const StateId to = change.request.to;
    const auto affected = [&](DeckId id) { return id && affect(changes, moment.deck(id)); };
    const bool leads_elsewhere =
        to && (!after.states.declared(to) || after.states[to].music != moment.score.states[to].music);
    if (leads_elsewhere || affected(change.deck) || affected(moment.show.current)) plan_again(moment);
}

void complete_handover(const Moment& moment, const Score& before, const ScoreChanges& changes) {
    Performance& show = moment.show;
    carry_inputs(moment, before);
    if (!show.started) {
        // Nothing has been heard, so the new score starts as if it had been the first.
        if (show.request.cause.kind == Cause::Kind::start || !moment.score.states.declared(show.request.to)) {
            show.request = {show.stopped ? StateId{} : moment.score.start, {Cause::Kind::start}};
            show.situation.state = show.request.to;
        }
        return;
    }
    carry_music(moment, changes);
    carry_state(moment);
}

}  // namespace attacca
