#pragma once

#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace cli {

// Refuses to write over an input.
void protect(const std::string& input, const std::string& output);
// For a temporary file.
std::string unique_name();

// An output that takes its name only when it is complete, so a failure leaves any existing file as it was.
// "-" is standard output, and a pipe or a device is written to directly.
class StagedFile {
public:
    explicit StagedFile(const std::string& path);
    StagedFile(const StagedFile&) = delete;
    StagedFile& operator=(const StagedFile&) = delete;
    ~StagedFile();

    [[nodiscard]] int descriptor() const { return fileno(file_); }
    void write(std::string_view bytes);
    // Makes sure that everything has been written.
    void finish();
    void commit();
    [[noreturn]] void fail(std::string_view cause) const;

private:
    [[noreturn]] void fail_with_errno() const;

    std::string name_;
    std::filesystem::path target_;
    std::filesystem::path temporary_;
    // Under Node.js each write passes to another thread.
    std::vector<char> buffer_ = std::vector<char>(1 << 18);
    std::FILE* file_ = stdout;
};

}  // namespace cli
