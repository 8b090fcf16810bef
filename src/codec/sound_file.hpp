#pragma once

#include <sndfile.h>

#include <cstdint>
#include <memory>
#include <string>

#include "base/files.hpp"

namespace attacca {

// libsndfile, reading one of our files or writing to memory.
class SoundFile {
public:
    SoundFile(File& file, SF_INFO& info);
    SoundFile(std::string& into, SF_INFO& info);
    SoundFile(const SoundFile&) = delete;
    SoundFile& operator=(const SoundFile&) = delete;
    ~SoundFile();

    // Null if it could not be opened.
    [[nodiscard]] SNDFILE* get() const { return handle_; }
    [[nodiscard]] const std::string& cause() const { return cause_; }

private:
    void open(int mode, SF_INFO& info);
    [[nodiscard]] std::int64_t size() const { return file_ != nullptr ? file_->size() : std::ssize(*written_); }

    File* file_ = nullptr;
    std::string* written_ = nullptr;
    std::int64_t position_ = 0;
    SNDFILE* handle_ = nullptr;
    std::string cause_;
};

}  // namespace attacca
