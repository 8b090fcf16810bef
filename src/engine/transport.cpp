#include "engine/transport.hpp"

#include <algorithm>

namespace attacca {

void Transport::advance_to(Frame frame) {
    if (frozen()) offset_.count += (frame - now_).count;
    now_ = frame;
}

// So that one of them can go on alone.
void Transport::hand_pause_to_players() {
    if (!gate_.paused()) return;
    const Frame now = music_now();
    const Fade rest{now, std::max(gate_.fader().silent_from() - now_, Frames{}), Curve::equal_power};
    const double level = gate_.fader().at(now_);
    if (frozen()) mixer_.forget(nullptr);
    conductor_.each_player({CommandType::pause}, now, [&](Player& player) {
        player.move_gate(now, [&](Gate& gate) { gate.inherit(level, rest); });
    });
    gate_ = {};
}

void Transport::pause(const Command& command) {
    if (command.player.empty()) return gate_.set_paused(true, fade(now_, command.fade_out), jumps(0, command.fade_out));
    const Frame now = music_now();
    conductor_.each_player(command, now, [&](Player& player) {
        player.move_gate(now, [&](Gate& gate) {
            gate.set_paused(true, fade(now, command.fade_out), frozen() || !player.started());
        });
    });
}

void Transport::resume(const Command& command) {
    if (!command.player.empty()) hand_pause_to_players();
    const Frame now = music_now();
    if (std::ranges::any_of(conductor_.players(), [](const Player& each) { return each.gate().paused(); })) {
        conductor_.each_player(command, now, [&](Player& player) {
            const bool unheard = frozen() || (!player.started() && command.fade_in == 0);
            if (player.gate().paused())
                player.move_gate(now, [&](Gate& gate) { gate.set_paused(false, fade(now, command.fade_in), unheard); });
        });
    }
    if (command.player.empty()) gate_.set_paused(false, fade(now_, command.fade_in), jumps(1, command.fade_in));
}

void Transport::stop(const Command& command) {
    if (command.player.empty() && gate_.paused())
        return gate_.begin_stopping(fade(now_, command.fade_out), jumps(0, command.fade_out));
    hand_pause_to_players();
    const Frame now = music_now();
    conductor_.each_player(command, now, [&](Player& player) {
        if (!player.gate().paused()) return player.stop(now, command.fade_out);
        player.move_gate(now, [&](Gate& gate) { gate.begin_stopping(fade(now, command.fade_out), false); });
    });
}

bool Transport::is_stopping() const {
    return gate_.stopping() ||
           std::ranges::any_of(conductor_.players(), [](const Player& each) { return each.gate().stopping(); });
}

void Transport::hurry_stops() {
    const Frame now = music_now();
    if (gate_.stopping()) gate_.move(0, fade(now_, 0), jumps(0, 0));
    for (Player& player : conductor_.players()) {
        if (player.gate().stopping()) player.move_gate(now, [&](Gate& gate) { gate.move(0, fade(now, 0), false); });
    }
}

bool Transport::finish_stops() {
    const Frame now = music_now();
    const bool all = gate_.stopping() && frozen();
    const auto is_over = [&](const Player& each) {
        return all || (each.gate().stopping() && (frozen() || each.gate().shut(now)));
    };
    if (std::ranges::none_of(conductor_.players(), is_over)) return false;
    conductor_.each_player({CommandType::stop}, now, [&](Player& player) {
        if (!is_over(player)) return;
        player.fall_silent(now);
        mixer_.forget(all ? nullptr : player.name());
    });
    if (all) gate_ = {};
    return true;
}

void Transport::fade_for_jump() {
    const auto is_silent = [](const Player& each) { return each.plan().voices().empty(); };
    gate_.move(0, {now_, clock_.cut()}, std::ranges::all_of(conductor_.players(), is_silent));
}

void Transport::jump(Frame music_now) {
    offset_ = now_ - music_now;
    if (!gate_.paused()) gate_.move(1, fade(now_, 0), jumps(1, 0));
}

}  // namespace attacca
