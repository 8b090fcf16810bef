#include <print>

#include "session.hpp"
#include "staged_file.hpp"
#include "tools.hpp"

namespace cli {

void pack(const Options& options) {
    check_quality(options.packing);
    std::optional<StagedFile> bank;
    std::size_t size = 0;
    const auto packed = with_progress([&](const auto& progress) {
        const auto write = [&](std::string_view bytes) {
            progress(1);
            (bank ? *bank : bank.emplace(options.output)).write(bytes);
            size += bytes.size();
        };
        return attacca::authoring::pack(
            options.score, options.packing, [&](const std::string& input) { protect(input, options.output); }, write,
            progress);
    });
    if (bank) bank->commit();
    if (options.output == "-") return;
    std::println("Wrote {}: {:.1f} MB. Of its {} audio files {} stream from disk, and {:.1f} MB stay in memory.",
                 printable(options.output), static_cast<double>(size) / 1e6, packed.files, packed.streams,
                 static_cast<double>(packed.bytes_held) / 1e6);
}

}  // namespace cli
