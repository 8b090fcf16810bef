#include "authoring/bank_writing.hpp"
#include "assets/bank_layout.hpp"

namespace attacca {
namespace {

void write_facts(ByteWriter& index, const ClipFacts& facts) {
    index.number(facts.rate, 3);
    index.number(facts.frames, 6);
    index.number(facts.storage, 1);
    index.number(facts.loop.value_or(LoopPoints{}).start, 6);
    index.number(facts.loop.value_or(LoopPoints{}).end, 6);
    index.number(std::bit_cast<std::uint64_t>(facts.tempo.value_or(0)), 8);
    index.number(facts.markers.size(), 2);
    for (const FileMarker& marker : facts.markers) {
        index.text(marker.name);
        index.number(marker.frame, 6);
    }
}

void write_chunks(ByteWriter& index, const Clip& clip) {
    index.number(-clip.chunks.front().first, 3);
    index.number(clip.chunks.size(), 4);
    for (std::size_t number = 0; number < clip.chunks.size(); ++number) {
        const Chunk& chunk = clip.chunks[number];
        const std::int64_t end =
            number + 1 < clip.chunks.size() ? clip.chunks[number + 1].first : std::max(chunk.first, clip.facts.frames);
        index.number(chunk.size, 3);
        index.number(end - chunk.first, 4);
        index.number(checksum_of(clip.held_chunk(number)), 8);
    }
}

}  // namespace

void write_bank(const Bank& bank, const std::function<std::size_t(const Clip&)>& chunks_held,
                const std::function<void(Bytes)>& write) {
    ByteWriter index;
    index.text(bank.score);
    index.number(bank.other_files.size(), 4);
    for (const auto& [path, contents] : bank.other_files) {
        index.text(path);
        index.text(contents);
    }

    std::map<std::pair<Format, std::string>, std::size_t> codecs;
    for (const auto& [path, clip] : bank.clips) codecs[{clip->codec->format, clip->codec->setup}] = 0;
    index.number(codecs.size(), 4);
    for (std::size_t next = 0; auto& [codec, number] : codecs) {
        number = next++;
        index.number(codec.first, 1);
        index.text(codec.second);
    }

    std::uint64_t audio_size = 0;
    index.number(bank.clips.size(), 4);
    for (const auto& [path, clip] : bank.clips) {
        index.text(path);
        index.number(codecs[{clip->codec->format, clip->codec->setup}], 4);
        index.number(chunks_held(*clip), 4);
        write_facts(index, clip->facts);
        write_chunks(index, *clip);
        audio_size += clip->held.size();
    }

    ByteWriter header{std::string{bank_layout::magic}};
    header.number(bank_format, 4);
    header.number(index.bytes.size(), 4);
    header.number(bank_layout::header_size + index.bytes.size() + audio_size, 8);
    header.number(checksum_of(bytes_of(index.bytes)), 8);
    write(bytes_of(header.bytes));
    write(bytes_of(index.bytes));
    for (const auto& [path, clip] : bank.clips) write(clip->held);
}

}  // namespace attacca
