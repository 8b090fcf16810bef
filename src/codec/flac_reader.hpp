#pragma once

#include <FLAC/stream_decoder.h>

#include <functional>

#include "base/files.hpp"
#include "codec/flac_layout.hpp"

namespace attacca {

// libFLAC, a frame at a time.
class FlacReader {
public:
    struct Listener {
        std::function<void(const FLAC__Frame&, const FLAC__int32* const*)> frame;
        std::function<void(const FLAC__StreamMetadata&)> metadata;
    };

    FlacReader(File& file, Listener listener)
        : input_{&file}, listener_(std::move(listener)), state_(FLAC__stream_decoder_new()) {
        if (state_ == nullptr) throw std::bad_alloc{};
        FLAC__stream_decoder_set_metadata_respond(state_, FLAC__METADATA_TYPE_VORBIS_COMMENT);
        faulty_ = FLAC__stream_decoder_init_stream(state_, on_read, on_seek, on_tell, on_length, on_eof, on_frame,
                                                   on_metadata, on_error, this) != FLAC__STREAM_DECODER_INIT_STATUS_OK;
    }
    FlacReader(const FlacReader&) = delete;
    FlacReader& operator=(const FlacReader&) = delete;
    ~FlacReader() { FLAC__stream_decoder_delete(state_); }

    bool read_metadata() { return !faulty_ && FLAC__stream_decoder_process_until_end_of_metadata(state_) != 0; }

    void read_frame() { FLAC__stream_decoder_process_single(state_); }

    // Parses a frame and verifies its checksum, at half the cost of decoding it. Returns its length, or 0 at the end.
    std::size_t skip_frame() {
        const bool found = FLAC__stream_decoder_skip_single_frame(state_) != 0 &&
                           FLAC__stream_decoder_get_state(state_) != FLAC__STREAM_DECODER_END_OF_STREAM;
        return found ? FLAC__stream_decoder_get_blocksize(state_) : 0;
    }

    [[nodiscard]] bool last_frame_fits(const FlacLayout& layout) const {
        return FLAC__stream_decoder_get_channels(state_) == layout.channels &&
               FLAC__stream_decoder_get_sample_rate(state_) == layout.rate &&
               FLAC__stream_decoder_get_bits_per_sample(state_) == layout.bits;
    }

    [[nodiscard]] std::int64_t offset() const {
        FLAC__uint64 position = 0;
        FLAC__stream_decoder_get_decode_position(state_, &position);
        return static_cast<std::int64_t>(position);
    }

    // Flushing also stops libFLAC from making up the frames between two that are not neighbours.
    void go_on_at(std::int64_t offset) {
        FLAC__stream_decoder_flush(state_);
        input_.position = offset;
        faulty_ = false;
    }

    // The listener is given the rest of the frame that holds the sample.
    bool seek(std::int64_t sample) {
        const bool found = FLAC__stream_decoder_seek_absolute(state_, static_cast<FLAC__uint64>(sample)) != 0;
        faulty_ = !found;
        return found;
    }

    [[nodiscard]] bool faulty() const { return faulty_; }

private:
    static FlacReader& self(void* user) { return *static_cast<FlacReader*>(user); }

    static FLAC__StreamDecoderReadStatus on_read(const FLAC__StreamDecoder*, FLAC__byte* into, std::size_t* size,
                                                 void* user) {
        *size = self(user).input_.read(into, *size);
        return *size > 0 ? FLAC__STREAM_DECODER_READ_STATUS_CONTINUE : FLAC__STREAM_DECODER_READ_STATUS_END_OF_STREAM;
    }

    static FLAC__StreamDecoderSeekStatus on_seek(const FLAC__StreamDecoder*, FLAC__uint64 offset, void* user) {
        self(user).input_.position = static_cast<std::int64_t>(std::min<FLAC__uint64>(offset, INT64_MAX));
        return FLAC__STREAM_DECODER_SEEK_STATUS_OK;
    }

    static FLAC__StreamDecoderLengthStatus on_length(const FLAC__StreamDecoder*, FLAC__uint64* size, void* user) {
        *size = static_cast<FLAC__uint64>(self(user).input_.file->size());
        return FLAC__STREAM_DECODER_LENGTH_STATUS_OK;
    }

    static FLAC__bool on_eof(const FLAC__StreamDecoder*, void* user) {
        return self(user).input_.position >= self(user).input_.file->size() ? 1 : 0;
    }

    static FLAC__StreamDecoderTellStatus on_tell(const FLAC__StreamDecoder*, FLAC__uint64* offset, void* user) {
        *offset = static_cast<FLAC__uint64>(self(user).input_.position);
        return FLAC__STREAM_DECODER_TELL_STATUS_OK;
    }

    static FLAC__StreamDecoderWriteStatus on_frame(const FLAC__StreamDecoder*, const FLAC__Frame* frame,
                                                   const FLAC__int32* const* planes, void* user) {
        self(user).listener_.frame(*frame, planes);
        return FLAC__STREAM_DECODER_WRITE_STATUS_CONTINUE;
    }

    static void on_metadata(const FLAC__StreamDecoder*, const FLAC__StreamMetadata* block, void* user) {
        if (self(user).listener_.metadata) self(user).listener_.metadata(*block);
    }

    static void on_error(const FLAC__StreamDecoder*, FLAC__StreamDecoderErrorStatus, void* user) {
        self(user).faulty_ = true;
    }

    FileCursor input_;
    Listener listener_;
    FLAC__StreamDecoder* state_;
    bool faulty_ = false;
};

}  // namespace attacca
