#include <format>
#include <utility>
#include "base/checksum.hpp"
#include "base/random.hpp"
#include "compiler/build.hpp"

namespace attacca {
namespace {

std::uint64_t hash_of(const std::string& text) { return checksum_of(bytes_of(text)); }

template <class T>
std::string_view label(const Catalog<T>& catalog, Id<T> id) {
    return id ? std::string_view{catalog.name(id)} : "";
}

std::string duration_facts(Duration duration) {
    return std::format("{} {}", duration.amount, std::to_underlying(duration.unit));
}

// Of the segment alone. Markers, chords and endings are left out, because no place in the music depends on them.
Signature own_signature(const Score& score, SegmentId id) {
    const Segment& it = score.segments[id];
    std::string layout = std::format("{}|{} {} {} {} {} {}", score.segments.name(id), it.pickup, it.length,
                                     it.loop_start, it.crossfade, it.tail.value_or(-1), it.loops);
    std::string audio;
    for (const Section& section : it.grid.sections())
        layout += std::format("|{} {} {} {} {}", section.bar, section.tempo, section.meter.groups, section.meter.note,
                              section.stretches);
    for (const Successor& next : it.successors) layout += std::format("|{}", score.segments.name(next.segment));
    for (const Part& part : it.parts) {
        layout += std::format("|{} {} {} {}", score.stems.name(part.stem), label(score.buses, part.bus), part.gain,
                              part.offset);
        for (const Take& take : part.takes) {
            const Recording& recording = score.recordings[take.clip];
            layout += std::format("|{} {} {} {} {}", score.recordings.name(take.clip), recording.rate, recording.frames,
                                  std::to_underlying(take.fit), take.repeats);
            audio += std::format(" {}", recording.identity);
        }
    }
    return {hash_of(layout), hash_of(layout + audio)};
}

void absorb(Signature& whole, Signature part) {
    whole = {Random::scramble(whole.layout) + part.layout, Random::scramble(whole.sound) + part.sound};
}

// Segments that `next` links, in either direction, change together.
void sign_segments(Score& score) {
    std::vector<SegmentId> group = score.segments.ids();
    const auto root = [&](SegmentId id) {
        while (group[id.index] != id) id = group[id.index] = group[group[id.index].index];
        return id;
    };
    for (const SegmentId id : score.segments.ids()) {
        for (const Successor& next : score.segments[id].successors) group[root(id).index] = root(next.segment);
    }
    std::vector<Signature> sums(group.size());
    for (const SegmentId id : score.segments.ids()) {
        const Signature own = score.segments[id].signature = own_signature(score, id);
        Signature& sum = sums[root(id).index];
        sum = {sum.layout + own.layout, sum.sound + own.sound};
    }
    for (const SegmentId id : score.segments.ids()) absorb(score.segments[id].signature, sums[root(id).index]);
}

Signature sign_playlist(Score& score, PlaylistId id) {
    Playlist& it = score.playlists[id];
    if (it.signature.layout != 0) return it.signature;
    std::string layout = std::format("{}|{} {} {}", score.playlists.name(id), std::to_underlying(it.order),
                                     duration_facts(it.crossfade), it.loops);
    for (const Item& item : it.items) layout += std::format("|{} {}", duration_facts(item.rest), item.repeat);
    Signature whole{hash_of(layout), hash_of(layout)};
    for (const Item& item : it.items) {
        const PlaylistId inner = item.music.playlist;
        absorb(whole, inner ? sign_playlist(score, inner) : score.signature_of(item.music));
        it.conditional |= !item.when.asks_nothing() || (inner && score.playlists[inner].conditional);
    }
    return it.signature = whole;
}

}  // namespace

void sign_music(Score& score) {
    sign_segments(score);
    for (const PlaylistId id : score.playlists.ids()) sign_playlist(score, id);
}

}  // namespace attacca
