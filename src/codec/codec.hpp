#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "base/bytes.hpp"
#include "base/result.hpp"
#include "codec/storage.hpp"

namespace attacca {

// Banks hold these numbers.
enum class Format : std::uint8_t { raw = 0, flac = 1, vorbis = 2, opus = 3, mp3 = 4 };

// Turns packets into stored stereo frames. It is made warm, so that it never allocates.
class PacketDecoder {
public:
    PacketDecoder() = default;
    PacketDecoder(const PacketDecoder&) = delete;
    PacketDecoder& operator=(const PacketDecoder&) = delete;
    virtual ~PacketDecoder() = default;

    // Forgets its past. The next packet starts on this frame of its clip.
    virtual void restart(std::int64_t frame) = 0;
    // The frames that end where the packet does, valid until the next call and while the packet is. None if it cannot
    // be decoded.
    virtual Bytes decode(Bytes packet) = 0;
};

// A format with its settings. Clips that were encoded alike can share one, and so share decoders.
class Codec {
public:
    Codec(Format its_format, std::string its_setup) : format(its_format), setup(std::move(its_setup)) {}
    Codec(const Codec&) = delete;
    Codec& operator=(const Codec&) = delete;
    virtual ~Codec() = default;

    [[nodiscard]] virtual std::unique_ptr<PacketDecoder> decoder() const = 0;
    [[nodiscard]] virtual Storage storage() const { return Storage::roomy_shorts; }
    // After decoding this many frames, a restarted decoder gives the same bits as one that never stopped.
    [[nodiscard]] virtual std::int64_t pre_roll() const { return 0; }

    const Format format;
    const std::string setup;
};

using OpenedCodec = Result<std::shared_ptr<const Codec>>;

// It is the one that is already open, if there is one.
OpenedCodec open_codec(Format format, std::string setup);

}  // namespace attacca
