#include <format>
#include "compiler/build.hpp"

namespace attacca {
namespace {

void read_start(Build& build, const Value& value, PlayerId id) {
    Score& score = build.score;
    const StateId start = value.reference(score.states, "state");
    if (!start) return;
    if (score.players[id].start) value.key_error("the start of 'main' is given twice");
    score.players[id].start = start;
    if (score.states[start].player == id) return;
    value.error(std::format(R"(the state '{}' belongs to the player '{}'; give it player = "{}")",
                            score.states.name(start), score.players.name(score.states[start].player),
                            score.players.name(id)));
}

}  // namespace

void read_players(Build& build, const Value& root) {
    Score& score = build.score;
    read_start(build, root["start"], Score::main_player);
    build.each_declared(score.players, root["players"], [&](const Value& entry, PlayerId id) {
        if (!entry.table_of(keys::player)) return;
        read_start(build, entry["start"], id);
        score.players[id].bus = build.bus(entry["bus"], Score::music_bus);
        score.players[id].leader = entry["sync"].reference(score.players, "player");
        if (score.players[id].leader == id) entry["sync"].error("a player cannot follow its own grid; name another");
    });
    for (const StingerId id : score.stingers.ids()) {
        Stinger& stinger = score.stingers[id];
        if (!stinger.bus) stinger.bus = score.players[stinger.player].bus;
    }
}

std::vector<std::set<SegmentId>> segments_by_player(const Score& score) {
    std::vector<std::set<SegmentId>> all(score.players.size());
    std::set<std::tuple<PlayerId, SegmentId, PlaylistId>> seen;
    for (const State& state : score.states.all()) {
        if (seen.emplace(state.player, state.music.segment, state.music.playlist).second)
            all[state.player.index].insert_range(score.segments_of(state.music));
    }
    return all;
}

}  // namespace attacca
