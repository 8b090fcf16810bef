#include "codec/reader.hpp"

#include <algorithm>

#include "codec/packets.hpp"

namespace attacca {

Bytes Reader::rest(ChunkSource& source) const {
    Bytes chunk = clip_->held_chunk(chunk_);
    if (chunk.empty()) chunk = source.chunk(chunk_);
    if (chunk.empty()) return {};
    const Bytes packets = PacketCursor::into(*clip_, chunk_, chunk).rest;
    return packets.subspan(std::min(offset_, packets.size()));
}

Bytes Reader::take_packet(Bytes rest) {
    PacketCursor cursor{rest, frame_};
    const Packet packet = cursor.take();
    offset_ += rest.size() - cursor.rest.size();
    frame_ = cursor.frame;
    if (cursor.rest.empty()) {
        ++chunk_;
        offset_ = 0;
    }
    return packet.bytes;
}

bool Reader::seek(ChunkSource& source, std::int64_t frame) {
    const std::int64_t wanted = frame - clip_->codec->pre_roll();
    chunk_ = clip_->chunk_to_start(frame);
    decoded_ = {};
    const Bytes held = clip_->held_chunk(chunk_);
    const Bytes bytes = held.empty() ? source.chunk(chunk_) : held;
    if (bytes.empty()) return false;
    const PacketCursor first = PacketCursor::into(*clip_, chunk_, bytes);
    PacketCursor reached = first;
    for (PacketCursor next = first; next.take(), next.frame <= wanted && !next.rest.empty();) reached = next;
    offset_ = first.rest.size() - reached.rest.size();
    frame_ = reached.frame;
    decoder_->restart(frame_);
    return true;
}

bool Reader::read(const Clip& clip, ChunkSource& source, std::int64_t first, std::int64_t frames, std::byte* into) {
    const Storage storage = clip.facts.storage;
    const std::int64_t end = first + frames;
    const std::size_t chunks = clip.chunk_count();
    // What is left of a raw packet lies in a chunk that may be gone.
    bool whole = goes_on_at(clip, first) && (clip.format() != Format::raw || first >= frame_);
    clip_ = &clip;
    identity_ = clip.identity;
    resumes_at_ = end;
    whole = whole || seek(source, first);
    for (std::int64_t at = first; at < end;) {
        if (whole && at >= frame_ && chunk_ < chunks) {
            const Bytes bytes = rest(source);
            whole = !bytes.empty();
            if (whole) decoded_ = decoder_->decode(take_packet(bytes));
            continue;
        }
        const std::int64_t decoded_from = frame_ - static_cast<std::int64_t>(decoded_.size() / frame_bytes(storage));
        const bool ended = !whole || at >= frame_;
        const std::int64_t stop = ended ? end : std::min(end, at < decoded_from ? decoded_from : frame_);
        const std::size_t size = bytes_in(stop - at, storage);
        into = ended || at < decoded_from
                   ? std::fill_n(into, size, std::byte{})
                   : std::copy_n(decoded_.data() + bytes_in(at - decoded_from, storage), size, into);
        at = stop;
    }
    if (!whole) clip_ = nullptr;
    return whole;
}

}  // namespace attacca
