#include "base/files.hpp"

#include <algorithm>
#include <filesystem>
#include <format>
#include <fstream>
#include <vector>

#include <chrono>
#include "base/limits.hpp"
#include "base/text.hpp"

namespace attacca {
namespace {

namespace fs = std::filesystem;

constexpr const char* unreadable = "it could not be read to its end";
constexpr std::string_view misspelt = "there is no such file; did you mean '";

// The standard library's own buffer serves, unless the build asks for a larger one.
#ifdef ATTACCA_FILE_BUFFER
constexpr std::size_t buffer_size = ATTACCA_FILE_BUFFER;
#else
constexpr std::size_t buffer_size = 0;
#endif

class DiskFile final : public File {
public:
    DiskFile(fs::path path, std::int64_t size) : path_(std::move(path)), buffer_(buffer_size), size_(size) {
        if (!buffer_.empty()) stream_.rdbuf()->pubsetbuf(buffer_.data(), std::ssize(buffer_));
        stream_.open(path_, std::ios::binary);
    }

    [[nodiscard]] bool is_open() const { return stream_.is_open(); }

    // A file that has only just been written could be written again without its time changing.
    [[nodiscard]] std::string version() const override {
        constexpr std::chrono::seconds coarsest_clock{2};
        std::error_code error;
        const auto written = fs::last_write_time(path_, error);
        if (error || written + coarsest_clock > fs::file_time_type::clock::now()) return {};
        const auto time = std::chrono::duration_cast<std::chrono::microseconds>(written.time_since_epoch());
        return std::format("{} {} {}", utf8_path(fs::canonical(path_, error)), size_,
                           static_cast<std::int64_t>(time.count()));
    }

    [[nodiscard]] std::string lasting_path(const std::string& path) const override {
        std::error_code error;
        const fs::path absolute = fs::absolute(path_, error);
        return error ? path : utf8_path(absolute);
    }

    [[nodiscard]] std::int64_t written() const override {
        std::error_code error;
        const auto time = fs::last_write_time(path_, error).time_since_epoch();
        return error ? 0 : static_cast<std::int64_t>(time.count());
    }

    [[nodiscard]] std::int64_t size() const override { return size_; }

    bool read(std::int64_t offset, std::span<std::byte> into) override {
        if (offset != position_) {
            stream_.clear();
            stream_.seekg(offset);
        }
        const bool whole = stream_.read(reinterpret_cast<char*>(into.data()), std::ssize(into)).good();
        position_ = whole ? offset + std::ssize(into) : -1;
        return whole;
    }

private:
    fs::path path_;
    std::vector<char> buffer_;
    std::ifstream stream_;
    std::int64_t size_;
    std::int64_t position_ = 0;
};

// The file whose ending `name` lacks or gets wrong, or that has it twice because a file manager hides endings.
std::optional<std::string_view> with_other_ending(const fs::path& name, std::span<const std::string_view> names) {
    for (const fs::path& wanted : {name, name.stem()}) {
        for (const std::string_view each : names) {
            if (lower_case(utf8_path(native_path(each).stem())) == lower_case(utf8_path(wanted))) return each;
        }
    }
    return std::nullopt;
}

// Follows `path` folder by folder, taking the nearest name wherever one is missing.
std::optional<fs::path> respelt(const fs::path& path) {
    fs::path found;
    std::error_code ignored;
    for (const fs::path& part : path) {
        if (fs::exists(found / part, ignored)) {
            found /= part;
            continue;
        }
        std::vector<std::string> names;
        for (const auto& entry : fs::directory_iterator(found.empty() ? "." : found, ignored)) {
            names.push_back(utf8_path(entry.path().filename()));
        }
        std::ranges::sort(names);
        const std::vector<std::string_view> views(names.begin(), names.end());
        auto nearest = with_other_ending(part, views);
        if (!nearest) nearest = nearest_name(utf8_path(part), views);
        if (!nearest) return std::nullopt;
        found /= native_path(*nearest);
    }
    return found;
}

}  // namespace

Result<std::unique_ptr<File>> open_on_disk(const std::string& path) {
    const fs::path native = native_path(path);
    std::error_code error;
    const auto size = static_cast<std::int64_t>(fs::file_size(native, error));
    if (error == std::errc::no_such_file_or_directory) {
        const auto other = respelt(native);
        return fail(other ? std::format("{}{}'?", misspelt, utf8_path(*other)) : "there is no such file");
    }
    if (error == std::errc::not_supported) return fail("it is not an ordinary file");
    if (error) return fail(lower_case(error.message()));
    auto file = std::make_unique<DiskFile>(native, size);
    if (!file->is_open()) return fail(lower_case(std::generic_category().message(errno)));
    return file;
}

std::string cause_seen_from(const std::string& folder, std::string cause) {
    if (cause.starts_with(std::string{misspelt} + folder)) cause.erase(misspelt.size(), folder.size());
    return cause;
}

Result<Buffer> read_whole(File& file) {
    Buffer buffer{static_cast<std::size_t>(file.size())};
    if (!file.read(0, {buffer.data(), buffer.size()})) return fail(unreadable);
    return buffer;
}

bool MemoryFile::read(std::int64_t offset, std::span<std::byte> into) {
    if (offset > size() - std::ssize(into)) return false;
    std::ranges::copy(bytes_.subspan(static_cast<std::size_t>(offset), into.size()), into.begin());
    return true;
}

std::unique_ptr<File> file_in_memory(Bytes bytes) { return std::make_unique<MemoryFile>(bytes); }

Result<std::string> read_text(const OpenFile& open, const std::string& path) {
    return open(path).and_then([](const std::unique_ptr<File>& file) { return read_text(*file); });
}

Result<std::string> read_text(File& file) {
    if (file.size() > limits::text_bytes) {
        return fail(std::format("it is larger than the limit of {} MB for a text file", limits::text_bytes >> 20));
    }
    return read_whole(file).transform([](const Buffer& bytes) { return std::string(bytes.as<char>(), bytes.size()); });
}

std::string path_beside(std::string_view owner, std::string_view path) {
    std::string result{path};
    std::ranges::replace(result, '\\', '/');
    const bool absolute = result.starts_with('/') || result.contains(":/");
    const std::size_t folder_end = owner.find_last_of("/\\");
    if (absolute || folder_end == std::string_view::npos) return result;
    return std::string{owner.substr(0, folder_end + 1)} + result;
}

}  // namespace attacca
