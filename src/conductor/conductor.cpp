#include "conductor/conductor.hpp"

#include "score/resolver.hpp"

namespace attacca {
namespace {

// Rules can pass a change from player to player.
constexpr int most_rounds = 4;

}  // namespace

Conductor::Conductor(const Score& score, std::span<const char* const> players, Clock clock, std::uint64_t seed,
                     std::size_t voice_room)
    : director_(score, clock) {
    players_.reserve(players.size());
    for (const char* name : players) players_.emplace_back(score, name, clock, seed, voice_room);
    note_states();
}

LayerSet Conductor::layers_to_come() const {
    Situation situation = director_.destination();
    situation.states = requested_;
    LayerSet layers = resolve_layers(score(), situation);
    for (const LayerId id : score().layers.ids()) {
        if (!players_[score().layers[id].player.index].changer().request().to) layers[id.index] = false;
    }
    return layers;
}

const Player* Conductor::leader_of(const Player& player) const {
    const PlayerId leader = player.id() ? score().players[player.id()].leader : PlayerId{};
    return leader ? &players_[leader.index] : nullptr;
}

// True if any has changed.
bool Conductor::note_states() {
    const auto before = std::pair{requested_, mixing_};
    requested_ = mixing_ = {};
    for (const PlayerId id : score().players.ids()) {
        requested_[id.index] = players_[id.index].changer().request().to.in(score());
        mixing_[id.index] = players_[id.index].layering().state().in(score());
    }
    return before != std::pair{requested_, mixing_};
}

// Tells each player if another's state has changed, and returns whether one has been told.
bool Conductor::share_states() {
    const auto [requested, mixing] = std::pair{requested_, mixing_};
    if (!note_states() || players_.size() == 1) return false;
    for (Player& player : players_) {
        const auto is_news = [&](PlayerId id) {
            return id != player.id() &&
                   (requested[id.index] != requested_[id.index] || mixing[id.index] != mixing_[id.index]);
        };
        if (std::ranges::any_of(score().players.ids(), is_news)) player.notice_conditions();
    }
    return true;
}

void Conductor::tell(Player& player) const {
    Situation situation = director_.situation();
    situation.states = requested_;
    player.hear(situation, mixing_);
}

// Hands on what a player has for the others. True if it had anything.
bool Conductor::pass_on(Player& player, Frame now) {
    bool news = share_states() || !player.stingers_for_others().empty();
    for (const StingerId id : player.stingers_for_others())
        players_[score().stingers[id].player.index].trigger(now, id);
    player.stingers_for_others().clear();
    if (!player.take_grid_changed()) return news;
    for (Player& other : players_) {
        if (leader_of(other) != &player) continue;
        other.notice_leaders_grid();
        news = true;
    }
    return news;
}

void Conductor::wake(Frame now) {
    director_.wake(now);
    next_due_ = now;
    for (Player& player : players_) {
        tell(player);
        player.catch_up(now, leader_of(player));
    }
}

void Conductor::obey(const Command& command, Frame now) {
    using enum CommandType;
    const Score& score = this->score();
    const bool names_state = spec_of(command.type).subject() == Subject::state && !command.name.empty();
    const StateRef target = command.file != nullptr
                                ? StateRef{command.file, StateId{0}}
                                : StateRef::of(score, names_state ? score.find<State>(command.name) : StateId{});
    if (names_state && !target) return;
    const auto on_players = [&](auto visit) { each_player(command, now, visit); };
    switch (command.type) {
        case state: return player_of(target).request(target);
        case play: return player_of(target).request(target, Blend{command.fade_out, command.fade_in});
        case push: return player_of(target).push(target);
        case pop: return target ? player_of(target).pop(target) : on_players([](Player& it) { it.pop({}); });
        case forget: return on_players([&](Player& it) { it.forget(target); });
        case skip: return on_players([](Player& it) { it.step(1); });
        case previous: return on_players([](Player& it) { it.step(-1); });
        case speed: return on_players([&](Player& it) { it.set_speed(now, command.value, command.fade_in); });
        case stop: return on_players([&](Player& it) { it.stop(now, command.fade_out); });
        case seek:
            if (const MarkerId marker = score.markers.find(command.name); marker || command.position)
                on_players([&](Player& it) { it.seek(command.position.value_or(Position{}), marker); });
            return;
        case set:
            if (const ParameterId id = score.parameters.find(command.name))
                director_.set_parameter(now, id, command.value, main().timeline(now).tempo());
            return;
        case tag:
        case untag:
            if (director_.set_tag(command.name, command.type == tag))
                std::ranges::for_each(players_, &Player::notice_conditions);
            return;
        case event:
            if (const EventId id = score.events.find(command.name)) on_players([&](Player& it) { it.answer(now, id); });
            return;
        case stinger:
            if (const StingerId id = score.stingers.find(command.name))
                players_[score.stingers[id].player.index].trigger(now, id);
            return;
        default: return;
    }
}

void Conductor::apply(const Command& command, Frame now) {
    wake(now);
    obey(command, now);
    for (Player& player : players_) pass_on(player, now);
}

void Conductor::find_next_due(Frame now) {
    next_due_ = director_.next_due();
    for (const Player& player : players_) next_due_ = std::min(next_due_, player.next_due(now));
}

void Conductor::run(Frame now) {
    for (Player& player : players_) player.catch_up(now, leader_of(player));
    if (next_due_ <= now && director_.run(now)) std::ranges::for_each(players_, &Player::notice_parameters);
    rechecks_ = false;
    bool news = true;
    for (int round = 0; news && round < most_rounds; ++round) {
        news = false;
        for (Player& player : players_) {
            tell(player);
            player.run(now, leader_of(player));
            news |= pass_on(player, now);
        }
    }
    find_next_due(now + Frames{1});
}

void Conductor::adopt(Conductor& room, Frame now) {
    for (Player& player : players_) player.catch_up(now, leader_of(player));
    const ScoreMap map{score(), room.score()};
    for (Player& fresh : room.players_) {
        const auto old = std::ranges::find(players_, fresh.name(), &Player::name);
        if (old == players_.end()) continue;
        old->adopt(map, fresh, now);
        std::swap(*old, fresh);
    }
    players_.swap(room.players_);
    director_.adopt(map, room.director_);
    settle_in(now);
}

void Conductor::settle_in(Frame now) {
    const bool moved = director_.settle_in(now);
    note_states();
    for (Player& player : players_) {
        tell(player);
        if (moved) player.notice_parameters();
        player.settle_in(now);
    }
    share_states();
    find_next_due(now);
    rechecks_ = true;
}

void Conductor::restore(const Conductor& saved, Frame now, Frame saved_now) {
    director_ = saved.director_;
    for (std::size_t index = 0; index < players_.size(); ++index)
        players_[index].restore(saved.players_[index], now, saved_now);
    note_states();
    find_next_due(saved_now);
    rechecks_ = true;
}

}  // namespace attacca
