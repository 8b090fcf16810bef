#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "base/result.hpp"

namespace attacca {

// How decoded audio is held. All three are interleaved stereo.
enum class Storage : std::uint8_t {
    shorts,
    // Lossy audio decodes to peaks above full scale, so it gets 6 dB of headroom.
    roomy_shorts,
    floats,
};

constexpr std::size_t frame_bytes(Storage storage) { return storage == Storage::floats ? 8 : 4; }

// What a stored value is multiplied by to give a sample.
constexpr float sample_scale(Storage storage) {
    if (storage == Storage::floats) return 1;
    return storage == Storage::shorts ? 0x1p-15F : 0x1p-14F;
}

struct LoopPoints {
    std::int64_t start = 0;
    std::int64_t end = 0;  // exclusive
    bool operator==(const LoopPoints&) const = default;
};

struct ClipFacts {
    int rate = 0;
    std::int64_t frames = 0;
    Storage storage = Storage::shorts;
    std::optional<LoopPoints> loop;
    std::optional<double> tempo;
    // True when starting in the middle costs milliseconds.
    bool slow_to_wake = false;
    std::vector<std::string> warnings;
    bool operator==(const ClipFacts&) const = default;
};

class Decoder;

// One audio file in memory. It never changes, so threads and engines share it.
class Clip {
public:
    Clip() = default;
    Clip(const Clip&) = delete;
    Clip& operator=(const Clip&) = delete;
    virtual ~Clip() = default;

    [[nodiscard]] const ClipFacts& facts() const { return facts_; }
    // The samples themselves if the clip is not compressed.
    [[nodiscard]] virtual std::span<const std::byte> bytes() const = 0;
    [[nodiscard]] virtual bool compressed() const { return true; }
    // A decoder that is warmed up: it will not allocate. Null if the clip is not compressed.
    [[nodiscard]] virtual std::unique_ptr<Decoder> decoder() const = 0;

protected:
    ClipFacts facts_;
};

// Tells the format from the contents, whatever the file is called.
Result<std::shared_ptr<const Clip>> load_clip(File& file);
bool same_audio(const Clip& one, const Clip& other);

}  // namespace attacca
