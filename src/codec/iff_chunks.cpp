#include <algorithm>
#include <cmath>
#include <format>
#include <map>
#include <set>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "codec/formats.hpp"

// libsndfile drops loops of unknown types, those of RF64 files and the names of cues, so these chunks are read here.
namespace attacca {
namespace {

constexpr std::int64_t header_size = 8;
constexpr std::int64_t largest_chunk = 4 << 20;
constexpr int most_chunks = 4096;
// Writers that cannot seek back leave a size at or near the largest.
constexpr std::int64_t unknown_size = 0x7F000000;

struct Notes {
    // By their ids in the file.
    std::map<std::int64_t, FileMarker> markers;
    std::map<std::int64_t, std::string> labels;
    std::optional<std::pair<std::int64_t, std::int64_t>> loop_markers;
    std::string id3;
};

std::uint32_t read_channel_mask(ByteReader chunk) {
    constexpr std::int64_t extensible = 0xFFFE;
    const bool has_one = chunk.number(2) == extensible;
    chunk.take(18);
    return has_one ? static_cast<std::uint32_t>(chunk.number(4)) : 0;
}

void read_sampler(ByteReader chunk, ClipFacts& facts) {
    chunk.take(28);
    const std::int64_t loops = chunk.number(4);
    chunk.take(12);
    // Its end is the last frame of the loop.
    const LoopPoints loop{chunk.number(4), chunk.number(4) + 1};
    if (chunk && loops > 0 && loop.end > 1) adopt_loop(facts, loop);
}

void read_cues(ByteReader chunk, Notes& notes) {
    for (std::int64_t left = chunk.number(4); left > 0; --left) {
        const std::int64_t id = chunk.number(4);
        chunk.take(16);
        const std::int64_t frame = chunk.number(4);
        if (!chunk) return;
        notes.markers[id].frame = frame;
    }
}

void read_labels(ByteReader list, std::endian order, Notes& notes) {
    if (text_of(list.take(4)) != "adtl") return;
    while (!list.rest().empty()) {
        const std::string_view id = text_of(list.take(4));
        const std::string_view body = list.text();
        list.take(body.size() % 2);
        ByteReader label{bytes_of(body), order};
        const std::int64_t cue = label.number(4);
        if (id == "labl" && label) notes.labels[cue] = text_of(label.rest());
    }
}

void read_acid(ByteReader chunk, ClipFacts& facts) {
    const bool one_shot = (chunk.number(4) % 2) != 0;
    chunk.take(16);
    const auto tempo = std::bit_cast<float>(static_cast<std::uint32_t>(chunk.number(4)));
    if (chunk && !one_shot) adopt_tempo(facts, std::round(double{tempo} * 1000) / 1000);
}

void read_aiff_markers(ByteReader chunk, Notes& notes) {
    for (std::int64_t left = chunk.number(2); left > 0; --left) {
        const std::int64_t id = chunk.number(2);
        const std::int64_t frame = chunk.number(4);
        const std::string_view name = chunk.text(1);
        if (!chunk) return;
        chunk.take(1 - (name.size() % 2));
        notes.markers[id].frame = frame;
        notes.labels[id] = name;
    }
}

void read_aiff_instrument(ByteReader chunk, Notes& notes) {
    chunk.take(8);
    const std::int64_t mode = chunk.number(2);
    const std::pair markers{chunk.number(2), chunk.number(2)};
    if (chunk && mode != 0) notes.loop_markers = markers;
}

void adopt_notes(ClipFacts& facts, Notes& notes) {
    if (const auto loop = notes.loop_markers;
        loop && notes.markers.contains(loop->first) && notes.markers.contains(loop->second)) {
        adopt_loop(facts, {notes.markers[loop->first].frame, notes.markers[loop->second].frame});
        notes.markers.erase(loop->first);
        notes.markers.erase(loop->second);
    }
    if (!notes.id3.empty()) {
        // The file's own chunks are the more exact.
        const ClipFacts own = facts;
        adopt_id3_tag(facts, bytes_of(notes.id3));
        if (own.tempo) facts.tempo = own.tempo;
        if (own.loop) facts.loop = own.loop;
    }
    for (const auto& [id, marker] : notes.markers) {
        if (marker.frame >= facts.frames || facts.markers.size() >= limits::markers_in_file) continue;
        const std::string& label = notes.labels[id];
        const std::string_view name = trimmed(std::string_view{label}.substr(0, label.find('\0')));
        facts.markers.push_back({name.empty() ? std::format("cue {}", id) : as_utf8(name), marker.frame});
    }
    std::ranges::stable_sort(facts.markers, {}, &FileMarker::frame);
}

}  // namespace

Result<> adopt_iff_chunks(ClipFacts& facts, std::uint32_t& channel_mask, File& file) {
    const auto read = [&](std::int64_t offset, std::int64_t size) {
        std::string bytes(static_cast<std::size_t>(size), '\0');
        return file.read(offset, std::as_writable_bytes(std::span{bytes})) ? bytes : "";
    };
    const std::set<std::string_view> wanted{"ds64", "smpl", "cue ", "LIST", "acid",
                                            "MARK", "INST", "fmt ", "id3 ", "ID3 "};
    const std::string kind = read(0, std::min<std::int64_t>(4, file.size()));
    const std::endian order = kind == "RIFX" || kind == "FORM" ? std::endian::big : std::endian::little;
    Notes notes;
    std::optional<std::int64_t> long_data_size;
    std::int64_t offset = 12;
    for (int count = 0; count < most_chunks && offset + header_size <= file.size(); ++count) {
        const std::string header = read(offset, header_size);
        ByteReader fields{bytes_of(header), order};
        const std::string_view id = text_of(fields.take(4));
        std::int64_t size = fields.number(4);
        offset += header_size;
        const bool audio = id == "data" || id == "SSND";
        if (audio) size = long_data_size.value_or(size);
        if (size > file.size() - offset) {
            // libsndfile would play what there is, and say so only in its log.
            if (audio && (long_data_size || size < unknown_size))
                return fail("it is cut short: its header promises more audio than it holds");
            break;
        }
        const std::string body = wanted.contains(id) && size <= largest_chunk ? read(offset, size) : "";
        ByteReader chunk{bytes_of(body), order};
        if (id == "ds64" && chunk.take(8).size() == 8) long_data_size = chunk.number(7);
        if (id == "fmt ") channel_mask = read_channel_mask(chunk);
        if (id == "id3 " || id == "ID3 ") notes.id3 = body;
        if (id == "smpl") read_sampler(chunk, facts);
        if (id == "cue ") read_cues(chunk, notes);
        if (id == "LIST") read_labels(chunk, order, notes);
        if (id == "acid") read_acid(chunk, facts);
        if (id == "MARK") read_aiff_markers(chunk, notes);
        if (id == "INST") read_aiff_instrument(chunk, notes);
        offset += size + (size % 2);
    }
    adopt_notes(facts, notes);
    return {};
}

}  // namespace attacca
