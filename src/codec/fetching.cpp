#include "codec/fetching.hpp"

#include <algorithm>
#include <ranges>

#include "codec/packets.hpp"

namespace attacca {
namespace {

constexpr const char* changed = "it has been changed since the score was loaded";

}  // namespace

Result<std::unique_ptr<File>> open_again(const LooseFile& loose) {
    auto file = loose.open(loose.path);
    if (file && ((*file)->size() != loose.size || (*file)->written() != loose.written)) return fail(changed);
    return file;
}

// A backup or a version control tool may touch a file, or put the same one in its place.
bool ChunkFetcher::starts_the_same() {
    std::vector<std::byte> room(clip_.loose->chunk_room);
    const auto is_the_same = [&](std::size_t index) {
        return text_of(Bytes{room}.first(gather(index, room.data()).value_or(0))) == text_of(clip_.held_chunk(index));
    };
    return !clip_.chunks.empty() &&
           std::ranges::all_of(std::views::iota(std::size_t{0}, clip_.chunks.size()), is_the_same);
}

Result<> ChunkFetcher::open() {
    // Looking for a file that has gone is slow, and each of its chunks is asked for again and again.
    if (std::chrono::steady_clock::now() < next_attempt_) return refusal_;
    const LooseFile& loose = *clip_.loose;
    refusal_ = loose.open(loose.path)
                   .and_then([&](std::unique_ptr<File> file) -> OpenedDemuxer {
                       file_ = std::move(file);
                       written_ = file_->written();
                       return file_->size() == loose.size ? open_demuxer(*file_) : fail(changed);
                   })
                   .and_then([&](std::unique_ptr<Demuxer> demuxer) -> Result<> {
                       demuxer_ = std::move(demuxer);
                       demuxer_->landmarks() = loose.landmarks;
                       next_ = 0;
                       if (written_ != loose.written && !starts_the_same()) return fail(changed);
                       return {};
                   });
    if (refusal_) return {};
    close();
    next_attempt_ = std::chrono::steady_clock::now() + std::chrono::milliseconds{250};
    return refusal_;
}

void ChunkFetcher::close() {
    packet_.reset();
    demuxer_.reset();
    file_.reset();
}

// Asking costs as much as reading a chunk, so once serves for those that are read together.
bool ChunkFetcher::has_changed() {
    const auto now = std::chrono::steady_clock::now();
    if (now - checked_ < std::chrono::milliseconds{1}) return false;
    if (file_->written() != written_) return true;
    checked_ = now;
    return false;
}

Result<std::size_t> ChunkFetcher::gather(std::size_t index, std::byte* into) {
    const LooseFile& loose = *clip_.loose;
    const std::int64_t nominal = (static_cast<std::int64_t>(index) * loose.chunk_frames) + loose.skipped;
    const std::int64_t begin = index > 0 ? nominal : 0;
    if (std::exchange(next_, SIZE_MAX) != index) {
        // From a little before it, because a packet of no frames may start where the next does.
        demuxer_->seek(std::max<std::int64_t>(begin - (loose.overhang > 0 ? 1 : 0), 0));
        packet_.reset();
    }
    std::byte* const packets = into + LooseFile::start_field;
    std::byte* end = packets;
    std::int64_t start = nominal;
    std::int64_t reached = -1;
    while (reached < nominal + loose.chunk_frames) {
        if (!packet_) {
            const auto read = demuxer_->next();
            if (!read) return pass_on(read);
            packet_ = *read;
        }
        if (!packet_ || packet_->start >= nominal + loose.chunk_frames) break;
        if (packet_->start >= begin) {
            if (static_cast<std::size_t>(end - into) + size_in_chunk(*packet_) > loose.chunk_room)
                return fail("it is damaged, or its bit rate is higher than any encoder's");
            if (end == packets) start = packet_->start;
            end = write_packet(*packet_, end);
        }
        reached = packet_->start + packet_->frames;
        packet_.reset();
    }
    // The last packet may have started in the chunk before.
    if (end == packets) end = write_packet({}, end);
    ByteWriter header;
    header.number(start - nominal + LooseFile::bias, LooseFile::start_field);
    std::ranges::copy(bytes_of(header.bytes), into);
    next_ = index + 1;
    return static_cast<std::size_t>(end - into);
}

Result<std::size_t> ChunkFetcher::fetch(std::size_t index, std::byte* into) {
    if (!clip_.loose) {
        const Chunk& chunk = clip_.chunks[index];
        const std::span room{into, chunk.size};
        if (clip_.file->read(clip_.file_offset + chunk.offset, room) && checksum_of(room) == chunk.checksum)
            return chunk.size;
        return fail("the bank is damaged, or could not be read; copy it or pack it again");
    }
    if (const Result<> opened = demuxer_ ? Result<>{} : open(); !opened) return pass_on(opened);
    const Result<std::size_t> size = gather(index, into);
    if (!has_changed()) return size;
    close();
    return open().and_then([&] { return gather(index, into); });
}

Bytes FetchedChunks::chunk(std::size_t index) {
    if (std::exchange(index_, index) == index) return bytes_;
    room_.resize(std::max(room_.size(), clip_.chunk_room(index)));
    const Result<std::size_t> size = fetcher_.fetch(index, room_.data());
    if (!size) error_ = size.error();
    return bytes_ = Bytes{room_}.first(size.value_or(0));
}

Result<> verify(const Clip& clip) {
    return clip.streams() ? each_packet(clip, [](const Packet&) {}) : Result<>{};
}

Result<> each_packet(const Clip& clip, const std::function<void(const Packet&)>& visit) {
    FetchedChunks chunks{clip};
    for (std::size_t index = 0; index < clip.chunk_count(); ++index) {
        const Bytes held = clip.held_chunk(index);
        const Bytes bytes = held.empty() ? chunks.chunk(index) : held;
        if (bytes.empty()) return std::unexpected{chunks.error()};
        for (PacketCursor cursor = PacketCursor::into(clip, index, bytes); !cursor.rest.empty();) {
            if (const Packet packet = cursor.take(); !packet.bytes.empty() || packet.frames > 0) visit(packet);
        }
    }
    return {};
}

Result<> each_batch(const Clip& clip, std::int64_t frames, const std::function<bool(const Samples&)>& visit) {
    const Storage storage = clip.facts.storage;
    const Buffer decoded{bytes_in(frames, storage)};
    FetchedChunks chunks{clip};
    std::optional<Reader> reader;
    if (clip.codec) reader.emplace(*clip.codec);
    for (std::int64_t at = 0; at < clip.facts.frames; at += frames) {
        const std::int64_t count = std::min(frames, clip.facts.frames - at);
        if (reader && !reader->read(clip, chunks, at, count, decoded.data())) return std::unexpected{chunks.error()};
        if (!visit({reader ? decoded.data() : clip.held.data() + bytes_in(at, storage), count, storage})) break;
    }
    return {};
}

}  // namespace attacca
