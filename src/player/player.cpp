#include "player/player.hpp"

#include "base/checksum.hpp"

namespace attacca {
namespace {

constexpr int most_changes_in_a_frame = 4;
constexpr int most_rules_in_a_frame = 1024;

// Each player draws its own numbers, so that none disturbs another's.
std::uint64_t seed_of(const Score& score, const char* name, std::uint64_t seed) {
    return score.players.find(name) == Score::main_player ? seed : seed ^ checksum_of(bytes_of(std::string_view{name}));
}

std::size_t room_for_bookmarks(const Score& score, PlayerId id) {
    constexpr std::size_t for_files = 4;
    return static_cast<std::size_t>(std::ranges::count(score.states.all(), id, &State::player)) + for_files;
}

Situation defaults_of(const Score& score) {
    Situation situation = score.defaults;
    situation.score = &score;
    return situation;
}

}  // namespace

Player::Player(const Score& score, const char* name, Clock clock, std::uint64_t seed, std::size_t voice_room)
    : name_(name),
      id_(score.players.find(name)),
      clock_(clock),
      situation_(defaults_of(score)),
      tape_(clock),
      changer_(start_state()),
      plan_(score, voice_room),
      layering_(score, id_),
      stingers_(score),
      rules_(score, id_),
      bookmarks_(room_for_bookmarks(score, id_)),
      last_draws_(score, UINT32_MAX),
      random_{seed_of(score, name, seed)},
      events_(score.layers.size() + score.stingers.size() + 256) {
    stack_.set_base(start_state());
}

StateRef Player::start_state() const { return id_ ? StateRef::of(score(), score().players[id_].start) : StateRef{}; }

bool Player::is_silent() const {
    return std::ranges::none_of(playhead_ids, [&](PlayheadId id) { return sequencer_[id].used(); }) &&
           plan_.voices().empty() && !changer_.state() && !changer_.request().to && events_.empty();
}

Parts Player::parts(const Timeline* leader, double leader_speed) {
    const BusId bus = id_ ? score().players[id_].bus : Score::music_bus;
    return {plan_,   sequencer_, layering_, stingers_, bookmarks_,  last_draws_,
            random_, situation_, bus,       leader,    leader_speed};
}

Standing Player::standing() const {
    const StateRef requested = changer_.request().to;
    const StateRef base = stack_.base();
    return {situation_, requested, base != requested ? base : StateRef{},
            requested == changer_.state() ? changer_.entered() : never, changer_.tempo_on_entry()};
}

void Player::hear(const Situation& situation, const PlayerStates& mixing) {
    situation_ = situation;
    layering_.hear(mixing);
}

void Player::notice_conditions() {
    layering_.invalidate();
    rules_.clear_trail();
    conditions_moved_ = true;
}

void Player::ask(const Request& request) {
    rules_.drop_held();
    if (request.to != changer_.request().to) {
        // A stop before the first frame does away with the start state, whatever is asked for next.
        stopped_ = !request.to || (stopped_ && !started_);
        conditions_moved_ = true;
    }
    changer_.ask(request);
    if (id_) situation_.states[id_.index] = request.to.in(score());
}

void Player::follow_stack(Cause cause, std::optional<Blend> blend) {
    const StateRef winner = stack_.winner();
    ask({winner, cause, blend, stack_.is_covered(winner)});
}

void Player::request(StateRef state, std::optional<Blend> blend) {
    rules_.clear_trail();
    stack_.set_base(state);
    follow_stack({}, stack_.winner() == state ? blend : std::nullopt);
}

void Player::push(StateRef state) {
    rules_.clear_trail();
    stack_.push(state);
    follow_stack({});
}

void Player::pop(StateRef state) {
    if (!stack_.has_pushes()) return;
    rules_.clear_trail();
    stack_.pop(state);
    follow_stack({});
}

void Player::act(const Tick& tick, const Action& action) {
    const StateRef state = StateRef::of(score(), action.state);
    if (action.kind == Action::Kind::request) stack_.set_base(state);
    if (action.kind == Action::Kind::push) stack_.push(state);
    if (action.kind == Action::Kind::pop) stack_.pop(state);
    if (action.kind != Action::Kind::none) follow_stack({Cause::Kind::rule, action.line});
    if (action.stinger) fire(tick, action.stinger);
}

void Player::answer(Frame frame, EventId event) {
    const Tick tick = tick_at(tape_.position(frame));
    if (const auto action = rules_.answer(tick, standing(), event)) act(tick, *action);
}

void Player::fire(const Tick& tick, StingerId stinger) {
    if (score().stingers[stinger].player == id_) {
        stingers_.trigger(tick, score(), stinger, random_);
    } else {
        stingers_for_others_.push(stinger);
    }
}

void Player::trigger(Frame frame, StingerId stinger) { fire(tick_at(tape_.position(frame)), stinger); }

void Player::forget(StateRef state) {
    if (state) {
        bookmarks_.forget(state);
    } else {
        bookmarks_.forget_all();
    }
}

void Player::set_speed(Frame frame, double speed, double glide_seconds) {
    tape_.set_speed(frame, speed, clock_.frames(glide_seconds));
    grid_changed_ = leader_moved_ = true;
}

void Player::stop(Frame frame, double seconds) {
    const Tick tick = tick_at(tape_.position(frame));
    stack_.clear();
    ask({.to = {}, .blend = Blend{seconds, 0}});
    stopped_ = true;
    const Fade fade = tick.fade_at(tick.now, seconds, Curve::equal_power);
    stingers_.silence(tick, plan_, score(), fade);
    // A change leaves tails ringing and earlier fades running; a stop does not.
    note(tick, changer_.steer(tick, parts()));
    for (const Playhead& each : sequencer_.used()) {
        if (plan_.fader(each.id()).silent_from() > fade.end()) plan_.edit_fader(each.id()).move(tick.now, 0, fade);
    }
}

void Player::fall_silent(Frame frame) {
    stop(frame, 0);
    sequencer_.fall_silent(plan_);
    move_gate(frame, [](Gate& gate) { gate = {}; });
}

// What waits for the old grid finds its place on the new one.
void Player::regrid(const Tick& tick) {
    stingers_.replan(tick, plan_, score());
    grid_changed_ = true;
}

// Does what follows from a change that has landed, if one has.
bool Player::note(const Tick& tick, const std::optional<Landing>& landing) {
    if (!landing) return false;
    const StateRef state = changer_.state();
    if (landing->follows_ending) {
        stack_.note_ending(landing->from, state);
        rules_.clear_trail();
        follow_stack({});
    }
    stack_.note_change(landing->from, state);
    if (landing->left) {
        const Playhead& old = sequencer_[landing->left];
        const bool resumes = &old.score() == &score() && (score().resumes || stack_.has_pushes());
        const bool covered = stack_.is_covered(landing->from) && (old.score().loose || &old.score() == &score());
        if (old.music() && (resumes || covered)) bookmarks_.set(old, old.place(tick, situation_));
    }
    bookmarks_.forget_files([&](const Score* file) { return stack_.is_covered({file, StateId{0}}); });
    if (landing->grid_changes) {
        jukebox_.clear();
        regrid(tick);
    }
    if (state && state->stinger) fire(tick, state->stinger);
    return true;
}

// The change that the end of the current music brings, once nothing else follows it.
std::optional<Request> Player::ending() const {
    const Playhead* current = sequencer_.current();
    if (current == nullptr || current->next() || !current->music() || !current->pass() || &current->score() != &score())
        return std::nullopt;
    const PlaylistId playlist = current->music().playlist;
    const SegmentId last = current->pass().segment;
    StateRef next = StateRef::of(score(), playlist ? score().playlists[playlist].end
                                          : last   ? score().segments[last].end
                                                   : StateId{});
    if (next && next->player != id_) next = {};
    const StateRef state = changer_.state();
    const StateRef under = stack_.winner_without(state);
    if (stack_.is_pushed(state) && under != state && (!next || next == under))
        return Request{under, {Cause::Kind::end}, {}, stack_.is_covered(under)};
    return next ? std::optional{Request{next, {Cause::Kind::end}}} : std::nullopt;
}

// True if it has planned the change.
bool Player::follow_ending(const Tick& tick, const Parts& parts) {
    const std::optional<Request> request = ending();
    const Change* pending = changer_.pending();
    if (pending != nullptr && pending->request.cause.kind == Cause::Kind::end &&
        (!request || request->to != pending->request.to))
        changer_.plan_again(tick, parts);
    if (!request || changer_.pending() != nullptr || changer_.has_news()) return false;
    const Pass& last = sequencer_.current()->pass();
    const double notice = last.segment ? notice_for(parts.timeline(tick), changer_.state(), *request) : 0;
    return tick.due(clock_.after(last.end(clock_), -notice).frame()) && changer_.plan(tick, parts, *request);
}

void Player::follow_curves(const Tick& tick) {
    for (const GainCurveId id : score().gain_curves.ids()) {
        float gain = 1;
        for (const Mapping& curve : score().gain_curves[id].curves)
            gain *= math::gain_of_db(curve.at(situation_.values));
        if (plan_.curve(id).target() == gain) continue;
        if (started_) {
            plan_.edit_curve(id).move(tick.now, gain, tick.cut());
        } else {
            plan_.edit_curve(id) = Fader::steady(gain);
        }
    }
}

void Player::follow_inputs(const Tick& tick, const Parts& parts) {
    const bool moved = std::exchange(parameters_moved_, false);
    layering_.hear_parameters(tick, parts.timeline(tick), moved, started_);
    if (moved) {
        rules_.clear_trail();
        follow_curves(tick);
        conditions_moved_ = true;
    }
    if (!std::exchange(leader_moved_, false) || !id_ || !score().players[id_].leader) return;
    if (const Change* change = changer_.pending(); change != nullptr && change->led && change->commits > tick.now)
        changer_.plan_again(tick, parts);
    stingers_.replan(tick, plan_, score());
    layering_.replan();
}

void Player::follow_rules(const Tick& tick) {
    if (score().rules.empty()) return;
    if (const auto held = rules_.take_held(tick, standing())) act(tick, *held);
    rules_.begin(standing());
    for (int fired = 0; fired < most_rules_in_a_frame; ++fired) {
        const auto action = rules_.next(tick, standing());
        if (!action) return;
        act(tick, *action);
    }
}

// Obeys a seek, and steps through a playlist.
void Player::jump(const Tick& tick, const Parts& parts) {
    const std::optional<Seek> seek = std::exchange(seek_, std::nullopt);
    int steps = std::exchange(steps_, 0);
    Playhead* current = sequencer_.current();
    if (current == nullptr) return;
    bool moved = false;
    for (; steps != 0; steps += steps > 0 ? -1 : 1) {
        jukebox_.follow(current);
        moved |= steps > 0 ? Jukebox::skip(tick, plan_, situation_, *current)
                           : jukebox_.previous(tick, plan_, situation_, *current);
    }
    if (Pass pass = current->pass().bridge ? current->next() : current->pass(); seek && pass && pass.segment) {
        const Segment& segment = current->score().segments[pass.segment];
        const Marker* marker = &current->score() == &score() ? segment.marker(seek->marker) : nullptr;
        if (seek->marker ? marker != nullptr : segment.grid || !seek->position.musical()) {
            const double position =
                marker != nullptr ? marker->seconds : segment.grid.seconds_of(seek->position, segment.sample);
            current->sequence(situation_, clock_).enter_near(pass, position);
            pass.start = {tick.now};
            changer_.plan_again(tick, parts);
            current->relocate(tick, plan_, situation_, pass, tick.cut());
            moved = true;
        }
    }
    if (moved) {
        changer_.plan_again(tick, parts);
        regrid(tick);
        layering_.replan();
    }
    if (changer_.has_news()) note(tick, changer_.steer(tick, parts));
}

// A change that lands can set off a rule, and a new pass can be the last.
void Player::direct(const Tick& tick, const Parts& parts) {
    for (int round = 0; round < most_changes_in_a_frame; ++round) {
        follow_rules(tick);
        if (std::exchange(conditions_moved_, false)) {
            for (Playhead& each : sequencer_.used()) each.reconsider(tick, plan_, situation_);
        }
        const bool landed = note(tick, changer_.steer(tick, parts));
        if (seek_ || steps_ != 0) jump(tick, parts);
        const Change* pending = changer_.pending();
        sequencer_.advance(tick, plan_, {situation_, layering_, last_draws_},
                           pending != nullptr ? pending->playhead : PlayheadId{});
        if (!follow_ending(tick, parts) && !landed && !changer_.has_news()) return;
    }
    tick.wake_at(tick.cut().end());
}

void Player::run_at(Frame now, Frame frame, const Player* leader) {
    const Tick tick = tick_at(now);
    next_due_ = never;
    const bool led = leader != nullptr && !leader->gate_.paused();
    const std::optional<Timeline> leading = led ? std::optional{leader->timeline(frame)} : std::nullopt;
    const Parts all = parts(led ? &*leading : nullptr, led ? leader->tape_.speed(frame) / tape_.speed(frame) : 1);
    follow_inputs(tick, all);
    if (!std::exchange(started_, true)) {
        if (!stopped_ && start_state() && changer_.plan(tick, all, {start_state(), {Cause::Kind::start}}))
            note(tick, changer_.take_due_steps(tick, all));
        stopped_ = stopped_ && !changer_.request().to;
    }
    direct(tick, all);
    jukebox_.follow(sequencer_.current());
    const Timeline timeline = all.timeline(tick);
    layering_.follow(tick, plan_, timeline);
    stingers_.play(tick, plan_, timeline, random_);
    beats_.report(tick, timeline);
}

void Player::catch_up(Frame frame, const Player* leader) {
    while (started_ && next_due_ < tape_.position(frame)) run_at(next_due_, frame, leader);
}

void Player::run(Frame frame, const Player* leader) {
    if (!gate_.shut(frame)) run_at(tape_.position(frame), frame, leader);
}

}  // namespace attacca
