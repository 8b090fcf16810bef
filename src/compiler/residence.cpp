#include "compiler/residence.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "codec/fetching.hpp"
#include "codec/shared_clips.hpp"

namespace attacca {
namespace {

constexpr std::int64_t bytes_of_small_score = 8 << 20;
// So little music comes round so often that reading it again and again would cost more than mixing it.
constexpr double seconds_of_short_score = 64;
constexpr std::int64_t bytes_of_short_score = 256 << 20;
constexpr std::int64_t bytes_of_stingers = 8 << 20;
constexpr std::int64_t bytes_of_small_pieces = 2 << 20;
constexpr std::int64_t bytes_of_heads = 8 << 20;

std::int64_t size_in_memory(const Clip& clip) {
    if (!clip.loose) return std::ssize(clip.held);
    return clip.format() == Format::raw ? static_cast<std::int64_t>(bytes_in(clip.facts.frames, clip.facts.storage))
                                        : clip.loose->size;
}

bool is_small(const Score& score) {
    std::int64_t bytes = 0;
    double longest = 0;
    double seconds = 0;
    for (const Recording& recording : score.recordings.all()) {
        bytes += size_in_memory(*recording.clip);
        longest = std::max(longest, recording.seconds());
    }
    for (const Segment& segment : score.segments.all()) seconds += segment.length;
    return bytes <=
           (std::max(seconds, longest) <= seconds_of_short_score ? bytes_of_short_score : bytes_of_small_score);
}

std::size_t head_chunks(const Clip& clip) {
    return clip.chunk_holding(std::llround(head_seconds * clip.facts.rate)) + 1;
}

std::int64_t usual_chunk_size(const Clip& clip) {
    return clip.loose->size / static_cast<std::int64_t>(clip.chunk_count());
}

std::string cannot_play(const Score& score, ClipId id, const Error& error) {
    return std::format("cannot play '{}': {}", score.recordings.name(id), error.message);
}

}  // namespace

void report_unplayable(const Score& score, ClipId id, const Error& error, Diagnostics& diagnostics) {
    diagnostics.error(score.recordings[id].place, cannot_play(score, id, error));
}

void choose_residence(Score& score, ScoreSource& source, Diagnostics& diagnostics) {
    const auto size_of = [&](ClipId id) { return size_in_memory(*score.recordings[id].clip); };
    const auto keep = [&](ClipId id, const LoadedClip& clip) {
        Recording& recording = score.recordings[id];
        if (!clip) return report_unplayable(score, id, clip.error(), diagnostics);
        source.clips[score.recordings.name(id)] = recording.clip = *clip;
        recording.identity = recording.clip->identity;
    };
    const auto hold_smallest = [&](std::vector<ClipId> ids, std::int64_t room) {
        std::ranges::stable_sort(ids, {}, size_of);
        for (const ClipId id : ids) {
            room -= size_of(id);
            if (room >= 0 && diagnostics.errors() == 0) keep(id, held_whole(score.recordings[id].clip));
        }
    };
    std::vector<ClipId> stingers;
    for (const Stinger& stinger : score.stingers.all()) stingers.append_range(stinger.every_clip());
    std::vector<ClipId> pieces = score.recordings.ids();
    if (is_small(score)) {
        for (const ClipId id : pieces) keep(id, held_whole(score.recordings[id].clip));
        return;
    }
    hold_smallest(stingers, bytes_of_stingers);
    hold_smallest(pieces, bytes_of_small_pieces);

    std::erase_if(pieces, [&](ClipId id) { return !score.recordings[id].clip->loose; });
    std::int64_t room = diagnostics.errors() == 0 ? bytes_of_heads : 0;
    for (std::int64_t left = std::ssize(pieces); const ClipId id : pieces) {
        const Clip& clip = *score.recordings[id].clip;
        const std::int64_t each = std::max<std::int64_t>(usual_chunk_size(clip), 1);
        const std::int64_t share = std::max<std::int64_t>(room / left-- / each, room >= each ? 1 : 0);
        const std::size_t chunks = std::min(head_chunks(clip), static_cast<std::size_t>(share));
        room -= static_cast<std::int64_t>(chunks) * each;
        keep(id, with_head(score.recordings[id].clip, chunks));
    }
}

LoadedClip choose_residence(const std::shared_ptr<const Clip>& clip) {
    return size_in_memory(*clip) <= bytes_of_small_score ? held_whole(clip) : with_head(clip, head_chunks(*clip));
}

Result<std::shared_ptr<const Score>> with_all_in_memory(const std::shared_ptr<const Score>& score) {
    if (std::ranges::none_of(score->recordings.all(),
                             [](const Recording& each) { return each.clip->loose != nullptr; }))
        return score;
    auto whole = std::make_shared<Score>(*score);
    for (const ClipId id : score->recordings.ids()) {
        const LoadedClip clip = held_whole(score->recordings[id].clip);
        if (!clip) return fail(cannot_play(*score, id, clip.error()));
        whole->recordings[id].clip = *clip;
    }
    return whole;
}

void check_streams(const Score& score, Diagnostics& diagnostics) {
    for (const ClipId id : score.recordings.ids()) {
        if (const Result<> read = verify(*score.recordings[id].clip); !read)
            report_unplayable(score, id, read.error(), diagnostics);
    }
}

}  // namespace attacca
