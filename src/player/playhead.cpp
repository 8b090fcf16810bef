#include "player/playhead.hpp"

#include "player/voicing.hpp"

namespace attacca {
namespace {

// What no music has as its signature.
constexpr std::uint64_t changed_layout = 1;

void withdraw(const Tick& tick, Plan& plan, Pass& pass) {
    pass.voiced = false;
    plan.release(tick.now, tick.cut(), [&](const Voice& voice) { return voice.serial == pass.serial; });
}

}  // namespace

void Playhead::follow_with(Plan& plan, const Pass& before, Pass& place, const Pass& pass) {
    place = pass;
    place.serial = plan.new_serial();
    place.number = before.number + 1;
}

void Playhead::begin_with(Plan& plan, const Sequence& sequence, const Pass& first, const Pass& second) {
    pass_ = first;
    pass_.serial = plan.new_serial();
    finished_ = !first;
    layout_ = score_->signature_of(music_).layout;
    bridge_layout_ = first.bridge ? score_->segments[first.segment].signature.layout : 0;
    follow_with(plan, pass_, next_, first.bridge ? second : sequence.after(pass_));
    follow_with(plan, next_, after_next_, sequence.after(next_));
}

void Playhead::load(const Tick& tick, Plan& plan, const Situation& situation, const Loading& what, const Pass& first,
                    const Pass& second) {
    *this = Playhead{id_};
    score_ = &what.score;
    music_ = StateRef::of(what.score, what.state).music();
    bus_ = what.bus;
    mix_.state = what.state;
    mix_.changes.fill({what.state});
    random_ = what.random;
    opens_ = what.opens;
    begin_with(plan, sequence(situation, tick.clock), first, second);
}

void Playhead::release(const Tick& tick, Plan& plan, Fade fade) const {
    plan.release(tick.now, fade, [&](const Voice& voice) { return voice.playhead == id_; });
}

void Playhead::relocate(const Tick& tick, Plan& plan, const Situation& situation, Pass pass, Fade fade) {
    release(tick, plan, fade);
    pass.edge = Pass::Edge::ramp_after;
    opens_ = tick.now;
    begin_with(plan, sequence(situation, tick.clock), pass, {});
}

void Playhead::end_now(const Tick& tick, Plan& plan) {
    release(tick, plan, tick.cut());
    pass_.start = {tick.now};
    pass_.from = pass_.to;
    pass_.voiced = true;
    next_ = after_next_ = {};
}

void Playhead::abandon(const Tick& tick, Plan& plan, Fade fade) {
    release(tick, plan, fade);
    finished_ = true;
}

void Playhead::pass_to(StateRef state) {
    music_ = state.music();
    layout_ = score_->signature_of(music_).layout;
}

Pass Playhead::place(const Tick& tick, const Situation& situation) const {
    if (finished_) return {};
    const bool leaving = pass_.bridge || pass_.end(tick.clock).frame() <= tick.now;
    Pass place = leaving ? next_ : pass_;
    if (!place) return place;
    sequence(situation, tick.clock)
        .enter_at(place, std::max(place.from, leaving ? 0 : place.position_at({tick.now}, tick.clock)));
    place.start = {tick.now};
    return place;
}

Frame Playhead::falls_silent(const Plan& plan) const {
    const Frame faded = plan.fader(id_).silent_from();
    if (!finished_) return faded;
    Frame rung_out = long_ago;
    for (const Voice& voice : plan.voices()) {
        if (voice.playhead == id_) rung_out = std::max(rung_out, voice.silent_from());
    }
    return std::min(faded, rung_out);
}

void Playhead::voice_when_due(const Tick& tick, Plan& plan, const Casting& casting, Pass& pass) {
    const double early = pass.segment ? score_->segments[pass.segment].earliest_stem : 0;
    const Instant heard = tick.clock.after(pass.start, -lead_in(*score_, pass));
    if (pass.voiced || !tick.due(tick.clock.after(heard, -Tick::horizon_seconds - early).frame())) return;
    pass.voiced = true;
    const Voicing voicing{tick, plan, *this};
    voicing.voice(pass, casting);
    if (pass.serial == pass_.serial) voicing.remember_variations(casting);
}

void Playhead::plan_voices(const Tick& tick, Plan& plan, const Casting& casting) {
    voice_when_due(tick, plan, casting, pass_);
    for (Pass* pass : {&next_, &after_next_}) {
        if (pass->voiced && !reaches(*pass)) withdraw(tick, plan, *pass);
    }
    if (reaches(next_)) voice_when_due(tick, plan, casting, next_);
    // Only a pickup that is longer than the pass before it needs voices so early.
    if (!reaches(after_next_)) return;
    const double early = after_next_.segment ? score_->segments[after_next_.segment].earliest_stem : 0;
    if (lead_in(*score_, after_next_) + early > next_.to - next_.from) voice_when_due(tick, plan, casting, after_next_);
}

bool Playhead::advance(const Tick& tick, Plan& plan, const Casting& casting) {
    while (!finished_) {
        const Voicing voicing{tick, plan, *this};
        voicing.seal();
        if (!tick.due(pass_.end(tick.clock).frame())) return false;
        finished_ = !reaches(next_);
        if (finished_) return true;
        pass_ = next_;
        next_ = after_next_;
        follow_with(plan, next_, after_next_, sequence(casting.situation, tick.clock).after(next_));
        voicing.remember_variations(casting);
        plan_voices(tick, plan, casting);
    }
    return false;
}

void Playhead::replace(const Tick& tick, Plan& plan, const Pass& before, Pass& place, const Pass& pass) {
    const auto facts = [](const Pass& it) {
        return std::tie(it.kind, it.segment, it.start, it.to, it.fade_out, it.cursor);
    };
    if (facts(place) == facts(pass)) return;
    // One whose pickup has begun has had its turn.
    if (place.voiced && tick.clock.after(place.start, -lead_in(*score_, place)).frame() < tick.now) return;
    if (place.voiced) withdraw(tick, plan, place);
    follow_with(plan, before, place, pass);
}

void Playhead::reconsider(const Tick& tick, Plan& plan, const Situation& situation) {
    if (finished_ || !music_.playlist ||
        !(pass_.waiting || next_.waiting || score_->playlists[music_.playlist].conditional))
        return;
    const Sequence passes = sequence(situation, tick.clock);
    if (pass_.waiting) {
        const Pass coming = passes.after(pass_);
        const double soonest = std::max(pass_.position_at({tick.now}, tick.clock), 0.0) + lead_in(*score_, coming);
        pass_.to = coming.waiting ? limits::longest_seconds : std::min(pass_.to, soonest);
    }
    if (!pass_.bridge) replace(tick, plan, pass_, next_, passes.after(pass_));
    replace(tick, plan, next_, after_next_, passes.after(next_));
}

void Playhead::adopt(const ScoreMap& map, Plan& plan, BusId players_bus) {
    if (score_ != &map.from || !players_bus) return;
    const bool in_bridge = pass_.bridge && !finished_;
    const Music bridge{in_bridge ? pass_.segment : SegmentId{}, {}};
    // What the new score lacks dies away as it is.
    if (!map(music_ ? music_ : bridge)) return;
    const bool alike = map.sounds_alike(music_) && map.sounds_alike(bridge) && map(bus_) == players_bus;
    if (!alike) layout_ = changed_layout;
    for (Voice& voice : plan.edit_voices()) {
        if (!alike || voice.playhead != id_ || voice.score != score_ || (voice.in_bridge && !in_bridge)) continue;
        const ClipId clip = map(voice.clip);
        if (!clip || !map(voice.bus) || !map(voice.stem) ||
            map.to.recordings[clip].identity != voice.recording().identity)
            continue;
        voice.clip = clip;
        voice.bus = map(voice.bus);
        voice.stem = map(voice.stem);
        voice.score = &map.to;
    }
    score_ = &map.to;
    music_ = map(music_);
    bus_ = players_bus;
    mix_.state = map(mix_.state);
    for (Mix::Change& change : mix_.changes) change.state = map(change.state);
    for (Pass* pass : {&pass_, &next_, &after_next_}) pass->adopt(map);
}

bool Playhead::is_outdated() const {
    if (!used()) return false;
    if (layout_ != score_->signature_of(music_).layout || !bus_) return true;
    return pass_.bridge && !finished_ && score_->signature_of({pass_.segment, {}}).layout != bridge_layout_;
}

void Playhead::catch_up(const Tick& tick, Plan& plan, const Situation& situation, BusId players_bus, bool goes_on) {
    const bool leaving = pass_.bridge || pass_.end(tick.clock).frame() <= tick.now;
    const Pass& old = leaving ? next_ : pass_;
    Pass pass;
    if (goes_on && !finished_ && old) {
        const double position = std::max(old.from, leaving ? 0 : old.position_at({tick.now}, tick.clock));
        pass = sequence(situation, tick.clock).nearest(old.segment, position, random_, situation.score->tempo);
        pass.start = {tick.now};
    }
    bus_ = score_->loose ? Score::music_bus : players_bus;
    relocate(tick, plan, situation, pass, tick.cut());
}

bool Playhead::is_sound(const Plan& plan, Clock clock, Frame now) const {
    if (!used()) return true;
    if (music_.segment && music_.playlist) return false;
    const Sequence passes = sequence(score_->defaults, clock);
    const auto has_part = [&](const Pass& pass, const Voice& voice) {
        if (voice.serial != pass.serial || pass.serial == 0) return true;
        if (!pass.segment) return false;
        const std::vector<Part>& parts = score_->segments[pass.segment].parts;
        return voice.part < parts.size() && voice.variation < parts[voice.part].takes.size();
    };
    const auto holds = [&](const Pass* pass) {
        if (pass->serial > plan.last_serial() || (*pass && !finished_ && !is_near(pass->start, now, clock)) ||
            std::max(std::abs(pass->from), std::abs(pass->to)) > limits::longest_seconds)
            return false;
        if (is_outdated() || (finished_ && pass->bridge)) return true;
        return passes.has(*pass) && (pass == &pass_ || !pass->bridge) &&
               std::ranges::all_of(plan.voices(), [&](const Voice& voice) { return has_part(*pass, voice); }) &&
               (finished_ || !*pass || (pass->serial > 0 && pass->end(clock).frame() >= now - clock.frames(1)));
    };
    return std::ranges::all_of(std::array{&pass_, &next_, &after_next_}, holds) && (finished_ || pass_);
}

}  // namespace attacca
