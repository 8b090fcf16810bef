#include "codec/reader.hpp"

#include <algorithm>

namespace attacca {

Bytes FetchedChunks::chunk(std::size_t index) {
    if (std::exchange(index_, index) != index) {
        bytes_.resize(clip_.chunks[index].size);
        if (!clip_.fetch_chunk(index, bytes_.data())) bytes_.clear();
    }
    return bytes_;
}

Bytes Reader::rest(ChunkSource& source) const {
    Bytes chunk = clip_->held_chunk(chunk_);
    if (chunk.empty()) chunk = source.chunk(chunk_);
    return chunk.empty() ? chunk : chunk.subspan(offset_);
}

Reader::Packet Reader::take_packet(Bytes rest) {
    ByteReader reader{rest};
    const std::int64_t size = reader.number(Chunk::size_field);
    const std::int64_t frames = reader.number(Chunk::frames_field);
    const Bytes bytes = reader.take(static_cast<std::uint64_t>(size));
    offset_ += rest.size() - reader.rest().size();
    frame_ += frames;
    if (reader.rest().empty()) {
        ++chunk_;
        offset_ = 0;
    }
    return {bytes, frames};
}

bool Reader::seek(ChunkSource& source, std::int64_t frame) {
    const std::int64_t wanted = frame - clip_->codec->pre_roll();
    chunk_ = clip_->chunk_holding(wanted);
    offset_ = 0;
    frame_ = clip_->chunks[chunk_].first;
    decoded_ = {};
    const std::size_t chunk = chunk_;
    const Bytes bytes = rest(source);
    while (!bytes.empty()) {
        const auto before = std::pair{offset_, frame_};
        take_packet(bytes.subspan(offset_));
        if (frame_ <= wanted && chunk_ == chunk) continue;
        chunk_ = chunk;
        std::tie(offset_, frame_) = before;
        break;
    }
    decoder_->restart(frame_);
    return !bytes.empty();
}

bool Reader::read(const Clip& clip, ChunkSource& source, std::int64_t first, std::int64_t frames, std::byte* into) {
    const Storage storage = clip.facts.storage;
    const std::int64_t end = first + frames;
    bool whole = goes_on_at(clip, first);
    clip_ = &clip;
    identity_ = clip.identity;
    resumes_at_ = end;
    whole = whole || seek(source, first);
    for (std::int64_t at = first; at < end;) {
        if (whole && at >= frame_ && chunk_ < clip.chunks.size()) {
            const Bytes bytes = rest(source);
            whole = !bytes.empty();
            if (whole) decoded_ = decoder_->decode(take_packet(bytes).bytes);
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
