#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>

#include "base/buffer.hpp"
#include "base/bytes.hpp"
#include "base/paths.hpp"
#include "base/result.hpp"

namespace attacca {

class File {
public:
    File() = default;
    File(const File&) = delete;
    File& operator=(const File&) = delete;
    virtual ~File() = default;

    [[nodiscard]] virtual std::int64_t size() const = 0;
    // Fills all of `into`, or returns false.
    virtual bool read(std::int64_t offset, std::span<std::byte> into) = 0;
    // Equal only for the same file with the same contents. Empty if that cannot be told without reading it.
    [[nodiscard]] virtual std::string version() const { return {}; }
    // When the file of this name was last written, as of now. 0 if that cannot be told.
    [[nodiscard]] virtual std::int64_t written() const { return 0; }
    // For the path that it was opened by, one that will find it when the working folder has changed.
    [[nodiscard]] virtual std::string lasting_path(const std::string& path) const { return path; }
};

// The bytes must outlive it.
class MemoryFile final : public File {
public:
    explicit MemoryFile(Bytes bytes) : bytes_(bytes) {}

    void replace(Bytes bytes) { bytes_ = bytes; }
    [[nodiscard]] std::int64_t size() const override { return std::ssize(bytes_); }
    bool read(std::int64_t offset, std::span<std::byte> into) override;

private:
    Bytes bytes_;
};

// Reads a file from a position on, for the libraries that pull their input.
struct FileCursor {
    File* file = nullptr;
    std::int64_t position = 0;
    bool failed = false;

    // Returns how many bytes it has read, which is 0 at the end or on a failure.
    std::size_t read(void* into, std::size_t most) {
        const auto count = std::min<std::int64_t>(static_cast<std::int64_t>(most), file->size() - position);
        if (count <= 0) return 0;
        if (!file->read(position, {static_cast<std::byte*>(into), static_cast<std::size_t>(count)})) {
            failed = true;
            return 0;
        }
        position += count;
        return static_cast<std::size_t>(count);
    }
};

// A file that several threads read.
class SharedFile {
public:
    explicit SharedFile(std::unique_ptr<File> file) : file_(std::move(file)) {}

    bool read(std::int64_t offset, std::span<std::byte> into) {
        const std::scoped_lock lock{lock_};
        return file_->read(offset, into);
    }

private:
    std::unique_ptr<File> file_;
    std::mutex lock_;
};

// Opens a UTF-8 path. Errors give the cause alone; the caller names the file.
using OpenFile = std::function<Result<std::unique_ptr<File>>(const std::string& path)>;

Result<std::unique_ptr<File>> open_on_disk(const std::string& path);
// The cause of an error in opening, with any path that it suggests made relative to `folder`.
std::string cause_seen_from(const std::string& folder, std::string cause);
// The bytes must outlive it.
std::unique_ptr<File> file_in_memory(Bytes bytes);
Result<Buffer> read_whole(File& file);
Result<std::string> read_text(File& file);
Result<std::string> read_text(const OpenFile& open, const std::string& path);
// `path` as seen from the folder that holds `owner`. Either kind of slash separates folders.
std::string path_beside(std::string_view owner, std::string_view path);

}  // namespace attacca
