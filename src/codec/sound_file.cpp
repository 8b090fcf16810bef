#include "codec/sound_file.hpp"

#include <algorithm>
#include <mutex>

namespace attacca {

SoundFile::SoundFile(File& file, SF_INFO& info) : file_(&file) { open(SFM_READ, info); }

SoundFile::SoundFile(std::string& into, SF_INFO& info) : written_(&into) { open(SFM_WRITE, info); }

SoundFile::~SoundFile() {
    if (handle_ != nullptr) sf_close(handle_);
}

void SoundFile::open(int mode, SF_INFO& info) {
    static constexpr auto of = [](void* user) -> SoundFile& { return *static_cast<SoundFile*>(user); };
    SF_VIRTUAL_IO callbacks{
        .get_filelen = [](void* user) -> sf_count_t { return of(user).size(); },
        .seek = [](sf_count_t offset, int whence, void* user) -> sf_count_t {
            SoundFile& self = of(user);
            offset = std::clamp<std::int64_t>(offset, -self.size(), self.size());
            if (whence != SEEK_SET) offset += whence == SEEK_CUR ? self.position_ : self.size();
            return self.position_ = std::clamp<std::int64_t>(offset, 0, self.size());
        },
        .read = [](void* into, sf_count_t wanted, void* user) -> sf_count_t {
            SoundFile& self = of(user);
            const std::int64_t count = std::min<std::int64_t>(wanted, self.size() - self.position_);
            if (count <= 0 || self.file_ == nullptr ||
                !self.file_->read(self.position_, {static_cast<std::byte*>(into), static_cast<std::size_t>(count)})) {
                return 0;
            }
            self.position_ += count;
            return count;
        },
        .write = [](const void* from, sf_count_t count, void* user) -> sf_count_t {
            SoundFile& self = of(user);
            const auto size = static_cast<std::size_t>(count);
            self.written_->replace(static_cast<std::size_t>(self.position_), size, static_cast<const char*>(from),
                                   size);
            self.position_ += count;
            return count;
        },
        .tell = [](void* user) -> sf_count_t { return of(user).position_; },
    };
    // libsndfile keeps the outcome of opening in variables of its own that all threads share.
    static std::mutex opening;
    const std::scoped_lock lock{opening};
    handle_ = sf_open_virtual(&callbacks, mode, &info, this);
    if (handle_ == nullptr) cause_ = sf_strerror(nullptr);
}

}  // namespace attacca
