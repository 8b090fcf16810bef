#include "staged_file.hpp"

#include <cerrno>
#include <format>
#include <random>
#include <system_error>
#include <utility>

#include "commands.hpp"
#include "system.hpp"

namespace cli {

namespace fs = std::filesystem;

void protect(const std::string& input, const std::string& output) {
    std::error_code missing;
    if (fs::equivalent(native_path(input), native_path(output), missing))
        throw Failure{std::format("'{}' is one of this command's own inputs; write to another file", output),
                      wrong_call};
}

std::string unique_name() {
    std::random_device random;
    return std::format(".attacca-{:08x}{:08x}", random(), random());
}

StagedFile::StagedFile(const std::string& path) : name_(path), target_(native_path(path)) {
    if (path == "-") return;
    std::error_code ignored;
    const fs::file_status existing = fs::status(target_, ignored);
    if (fs::exists(existing) && !fs::is_regular_file(existing)) {
        file_ = open_for_writing(target_, false);
    } else {
        if (fs::exists(existing)) target_ = fs::canonical(target_);
        temporary_ = target_.parent_path() / (unique_name() + ".part");
        file_ = open_for_writing(temporary_, true);
    }
    if (file_ == nullptr) fail_with_errno();
    std::setvbuf(file_, buffer_.data(), _IOFBF, buffer_.size());
    if (fs::is_regular_file(existing)) fs::permissions(temporary_, existing.permissions(), ignored);
}

StagedFile::~StagedFile() {
    if (file_ != stdout) std::fclose(file_);
    std::error_code ignored;
    if (!temporary_.empty()) fs::remove(temporary_, ignored);
}

void StagedFile::fail(std::string_view cause) const {
    throw Failure{std::format("cannot write '{}': {}", name_, cause)};
}

void StagedFile::fail_with_errno() const { fail(std::generic_category().message(errno)); }

void StagedFile::write(std::string_view bytes) {
    if (std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) fail_with_errno();
}

void StagedFile::finish() {
    if (std::fflush(file_) != 0) fail_with_errno();
}

void StagedFile::commit() {
    finish();
    if (temporary_.empty()) return;
    std::error_code error;
    // A power cut must not leave an empty file where a good one was.
    if (fs::exists(target_, error) && !sync_to_disk(file_)) fail_with_errno();
    if (std::fclose(std::exchange(file_, stdout)) != 0) fail_with_errno();
    fs::rename(temporary_, target_, error);
    if (error) fail(error.message());
    temporary_.clear();
}

}  // namespace cli
