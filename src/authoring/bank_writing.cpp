#include "authoring/bank_writing.hpp"

#include <cstring>
#include <format>

#include "assets/bank_layout.hpp"
#include "codec/fetching.hpp"
#include "codec/formats.hpp"
#include "codec/packets.hpp"

namespace attacca {
namespace {

constexpr float scale_24 = 0x1p23F;

Result<RawLayout> narrowest_layout(const Clip& clip) {
    const bool wide = clip.facts.storage == Storage::floats;
    RawLayout layout{1, wide ? 3U : 2U};
    const std::size_t widest = clip.codec && clip.codec->setup.back() == 3 ? 3 : layout.width + (wide ? 1 : 0);
    return each_batch(clip, RawLayout::packet_frames,
                      [&](const Samples& samples) {
                          for (std::size_t index = 0; index < 2 * static_cast<std::size_t>(samples.frames); ++index) {
                              const float whole = samples[index] * scale_24;
                              if (samples[index] != samples[index ^ 1U]) layout.channels = 2;
                              if (wide && (whole < -scale_24 || whole >= scale_24 ||
                                           whole != static_cast<float>(static_cast<int>(whole))))
                                  layout.width = 4;
                          }
                          return layout.channels < 2 || layout.width < widest;
                      })
        .transform([&] { return layout; });
}

Result<> each_raw_packet(const Clip& clip, RawLayout layout, const std::function<void(const Packet&)>& visit) {
    std::vector<std::byte> bytes(bytes_in(RawLayout::packet_frames, Storage::floats));
    std::int64_t start = 0;
    return each_batch(clip, RawLayout::packet_frames, [&](const Samples& samples) {
        std::size_t size = 0;
        for (std::size_t index = 0; index < 2 * static_cast<std::size_t>(samples.frames);
             index += 3 - layout.channels) {
            if (layout.width == 3) {
                const auto whole = static_cast<std::int32_t>(samples[index] * scale_24);
                std::memcpy(&bytes[size], &whole, 3);
            } else {
                std::memcpy(&bytes[size], samples.data + (index * layout.width), layout.width);
            }
            size += layout.width;
        }
        visit({Bytes{bytes}.first(size), std::exchange(start, start + samples.frames), samples.frames});
        return true;
    });
}

Result<> each_chunk(const PackedClip& packed, const ChunkWriter::Sink& sink) {
    const Clip& clip = *packed.clip;
    const std::string& setup = packed.codec->setup;
    ChunkWriter writer{clip.facts.rate, sink};
    const auto add = [&](const Packet& packet) { writer.add(packet); };
    const bool as_it_is = clip.codec && clip.codec->setup == setup;
    return (as_it_is
                ? each_packet(clip, add)
                : each_raw_packet(clip, {static_cast<std::size_t>(setup[0]), static_cast<std::size_t>(setup[1])}, add))
        .transform([&] { writer.finish(); });
}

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

void write_chunks(ByteWriter& index, const std::vector<Chunk>& chunks, std::int64_t frames) {
    index.number(-chunks.front().first, 3);
    index.number(chunks.size(), 4);
    for (std::size_t number = 0; number < chunks.size(); ++number) {
        const Chunk& chunk = chunks[number];
        const std::int64_t end = number + 1 < chunks.size() ? chunks[number + 1].first : std::max(chunk.first, frames);
        index.number(chunk.size, 3);
        index.number(end - chunk.first, 4);
        index.number(chunk.checksum, 8);
    }
}

}  // namespace

Result<PackedClip> plan_packing(const std::shared_ptr<const Clip>& clip) {
    const auto open = [](RawLayout layout) { return open_codec(Format::raw, layout.setup()); };
    const OpenedCodec codec = clip->format() == Format::raw ? narrowest_layout(*clip).and_then(open) : clip->codec;
    if (!codec) return pass_on(codec);
    PackedClip packed{clip, *codec};
    return each_chunk(packed,
                      [&](Chunk chunk, Bytes bytes) {
                          chunk.checksum = checksum_of(bytes);
                          packed.chunks.push_back(chunk);
                      })
        .transform([&] { return std::move(packed); });
}

Result<> write_bank(const std::string& score, const std::map<std::string, PackedClip>& clips,
                    const std::map<std::string, std::string>& other_files, const std::function<void(Bytes)>& write) {
    ByteWriter index;
    index.text(score);
    index.number(other_files.size(), 4);
    for (const auto& [path, contents] : other_files) {
        index.text(path);
        index.text(contents);
    }

    std::map<std::pair<Format, std::string>, std::size_t> codecs;
    for (const auto& [path, clip] : clips) codecs[{clip.codec->format, clip.codec->setup}] = 0;
    index.number(codecs.size(), 4);
    for (std::size_t next = 0; auto& [codec, number] : codecs) {
        number = next++;
        index.number(codec.first, 1);
        index.text(codec.second);
    }

    std::uint64_t audio_size = 0;
    index.number(clips.size(), 4);
    for (const auto& [path, clip] : clips) {
        index.text(path);
        index.number(codecs[{clip.codec->format, clip.codec->setup}], 4);
        index.number(clip.chunks_held, 4);
        write_facts(index, clip.clip->facts);
        write_chunks(index, clip.chunks, clip.clip->facts.frames);
        audio_size += clip.size();
    }

    ByteWriter header{std::string{bank_layout::magic}};
    header.number(bank_format, 4);
    header.number(index.bytes.size(), 4);
    header.number(bank_layout::header_size + index.bytes.size() + audio_size, 8);
    header.number(checksum_of(bytes_of(index.bytes)), 8);
    write(bytes_of(header.bytes));
    write(bytes_of(index.bytes));
    for (const auto& [path, clip] : clips) {
        std::vector<Chunk> written;
        const Result<> read = each_chunk(clip, [&](Chunk chunk, Bytes bytes) {
            chunk.checksum = checksum_of(bytes);
            written.push_back(chunk);
            write(bytes);
        });
        if (!read || written != clip.chunks)
            return fail(std::format("'{}' was changed while it was being packed", path));
    }
    return {};
}

}  // namespace attacca
