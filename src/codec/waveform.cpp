#include "codec/waveform.hpp"

#include <algorithm>
#include <cmath>

#include "codec/reader.hpp"

namespace attacca {

Result<> draw_waveform(const Clip& clip, std::span<float> peaks) {
    constexpr std::int64_t batch = 4096;
    const Storage storage = clip.facts.storage;
    const Buffer decoded{bytes_in(batch, storage)};
    FetchedChunks chunks{clip};
    std::optional<Reader> reader;
    if (clip.codec) reader.emplace(*clip.codec);
    const double frames_in_part = static_cast<double>(clip.facts.frames) / static_cast<double>(peaks.size());
    std::int64_t at = 0;
    for (double parts = 1; float& peak : peaks) {
        peak = 0;
        for (const auto end = std::min<std::int64_t>(std::llround(parts++ * frames_in_part), clip.facts.frames);
             at < end;) {
            const std::int64_t frames = std::min(batch, end - at);
            if (reader && !reader->read(clip, chunks, at, frames, decoded.data()))
                return fail("it is damaged, or could not be read to its end");
            const Samples samples{reader ? decoded.data() : clip.held.data() + bytes_in(at, storage), frames, storage};
            for (std::size_t index = 0; index < 2 * static_cast<std::size_t>(frames); ++index)
                peak = std::max(peak, std::abs(samples[index]));
            at += frames;
        }
    }
    return {};
}

}  // namespace attacca
