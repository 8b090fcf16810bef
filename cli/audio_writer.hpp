#pragma once

#include <sndfile.h>

#include <cstdint>
#include <span>
#include <string>

#include "staged_file.hpp"

namespace cli {

// Throws if the path's ending names no format.
int audio_format_of(const std::string& path);

class AudioWriter {
public:
    AudioWriter(const std::string& path, std::uint32_t rate, std::int64_t frames);
    AudioWriter(const AudioWriter&) = delete;
    AudioWriter& operator=(const AudioWriter&) = delete;
    ~AudioWriter();

    void write(std::span<const float> samples);
    void commit();

private:
    int format_;
    StagedFile file_;
    SNDFILE* sound_ = nullptr;
    float peak_ = 0;
};

}  // namespace cli
