#include <algorithm>
#include <format>

#include "compiler/build.hpp"

namespace attacca {
namespace {

constexpr int most_passes = 1000000;

Item read_item(Build& build, const Value& value) {
    Item item;
    if (!value.is(Node::Kind::table)) {
        item.music = build.music(value);
        return item;
    }
    if (!value.table_of(keys::item)) return item;
    if (value["play"] && value["rest"]) value["rest"].key_error("an item takes 'play' or 'rest', not both");
    if (!value["rest"]) item.music = build.music(value.required("play"));
    const std::vector<Value> rests = value["rest"].items();
    if (value["rest"] && (rests.empty() || rests.size() > 2))
        value["rest"].error(R"(a rest takes one length, or the shortest and the longest, as in ["2 s", "6 s"])");
    if (rests.size() == 2) item.longest_rest = build.duration(rests.back());
    if (const auto rest = rests.empty() ? std::nullopt : build.duration(rests.front())) {
        item.rest = *rest;
        const Duration longest = item.longest_rest.value_or(*rest);
        if (longest.amount == 0 || (longest.unit == Unit::seconds && longest.amount < limits::shortest_pass)) {
            value["rest"].error(std::format("a rest must last {} ms or more: a cycle cannot take no time",
                                            1000 * limits::shortest_pass));
        }
    }
    item.when = build.condition(value["when"]);
    item.weight = value["weight"].number(1e-6, 1e6).value_or(1);
    item.repeat =
        value["repeat"].is_text("forever") ? Item::forever : value["repeat"].whole(1, most_passes).value_or(1);
    return item;
}

void read_playlist(Build& build, const Value& entry, Playlist& playlist) {
    if (!entry.table_of(keys::playlist)) return;
    if (build.score.segments.find(entry.key())) {
        entry.key_error(std::format("'{}' names both a segment and a playlist", entry.key()));
    }
    const Value items = entry.required("items");
    for (const Value& item : items.items()) playlist.items.push_back(read_item(build, item));
    if (items && (playlist.items.empty() || playlist.items.size() > limits::playlist_items)) {
        items.error(std::format("a playlist needs from 1 to {} items", limits::playlist_items));
    }
    playlist.order = static_cast<Order>(entry["order"].choice({"sequence", "shuffle", "random"}).value_or(0));
    playlist.crossfade = build.duration(entry["crossfade"]).value_or(Duration{});
    playlist.end = entry["end"].reference(build.score.states, "state");
    playlist.loops = entry["loop"].flag().value_or(!entry["end"]);
    if (playlist.loops && entry["end"]) entry["end"].key_error("a playlist that loops never reaches its 'end'");
}

// How deep each playlist goes, counting itself. One that holds itself comes out past the limit.
std::vector<std::size_t> depths(const Score& score) {
    std::vector<std::size_t> depth(score.playlists.size(), 1);
    for (std::size_t round = 0; round < limits::nesting; ++round) {
        for (const PlaylistId id : score.playlists.ids()) {
            for (const Item& item : score.playlists[id].items) {
                if (item.music.playlist)
                    depth[id.index] = std::max(depth[id.index], depth[item.music.playlist.index] + 1);
            }
        }
    }
    return depth;
}

}  // namespace

void read_playlists(Build& build, const Value& section) {
    Score& score = build.score;
    build.each_declared(score.playlists, section,
                        [&](const Value& entry, PlaylistId id) { read_playlist(build, entry, score.playlists[id]); });
    const std::vector<std::size_t> depth = depths(score);
    build.each_declared(score.playlists, section, [&](const Value& entry, PlaylistId id) {
        if (depth[id.index] <= limits::nesting) return;
        entry["items"].error(
            std::format("the playlist '{}' leads to a cycle of playlists that hold each other, or nests "
                        "deeper than the limit of {}",
                        entry.key(), limits::nesting));
    });
}

}  // namespace attacca
