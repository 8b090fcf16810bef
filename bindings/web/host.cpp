// What the engine needs in a browser beside the C API. Two instances open each bank: the worklet's plays it, and the
// worker's decodes for that one. Nothing here can wait, so what has not arrived is a failure, and is asked for again.
#include <map>

#include "api/boundary.hpp"
#include "codec/fetching.hpp"
#include "engine/source.hpp"

using namespace attacca;
using namespace attacca::api;

// Clips are known by where they lie in the bank. Doubles hold these numbers exactly, and are JavaScript's own.
extern "C" {
[[clang::import_module("host"), clang::import_name("read")]] bool host_read(double offset, std::size_t size,
                                                                            void* into);
[[clang::import_module("host"), clang::import_name("decoded")]] bool host_decoded(double clip, double first, int frames,
                                                                                  void* into);
}

namespace {

class HostFile final : public File {
public:
    explicit HostFile(double size) : size_(static_cast<std::int64_t>(size)) {}

    [[nodiscard]] std::int64_t size() const override { return size_; }
    bool read(std::int64_t offset, std::span<std::byte> into) override {
        return host_read(static_cast<double>(offset), into.size(), into.data());
    }

private:
    std::int64_t size_;
};

// For the clips that have been decoded lately.
Reader& reader_for(const Clip& clip) {
    constexpr std::size_t most_readers = 64;
    static std::map<std::int64_t, Reader> readers;
    if (readers.size() == most_readers && !readers.contains(clip.file_offset)) readers.clear();
    return readers.try_emplace(clip.file_offset, *clip.codec).first->second;
}

}  // namespace

extern "C" {

attacca_result attacca_web_open(double size, Holding holding, attacca_score** score) {
    return guarded({{"score", score}}, [&]() -> Result<> {
        auto file = std::make_unique<HostFile>(size);
        if (!is_bank(*file))
            return fail("this is not a bank; make one with 'attacca pack', and see that the server has it");
        const OpenFile none = [](const std::string&) { return fail("there are no files"); };
        return read_source(std::move(file), "bank", holding)
            .transform_error([](const Error& error) { return Error{error.fault, "bank: error: " + error.message}; })
            .and_then([&](ScoreSource source) { return load_score(std::move(source), none, score, nullptr); });
    });
}

void attacca_web_decode_elsewhere(attacca_engine* engine) {
    engine->store().decode_with([](const Clip& clip, std::int64_t first, std::int64_t frames, std::byte* into) {
        return host_decoded(static_cast<double>(clip.file_offset), static_cast<double>(first), static_cast<int>(frames),
                            into);
    });
}

// Returns how many bytes it has written, which is up to a page's, or 0.
std::size_t attacca_web_decode(const attacca_score* score, double place, double first, int frames, std::byte* into) {
    const auto& recordings = score->loaded.score->recordings.all();
    const auto found = std::ranges::find(recordings, static_cast<std::int64_t>(place),
                                         [](const Recording& each) { return each.clip->file_offset; });
    if (found == recordings.end()) return 0;
    const Clip& clip = *found->clip;
    FetchedChunks chunks{clip};
    return reader_for(clip).read(clip, chunks, static_cast<std::int64_t>(first), frames, into)
               ? bytes_in(frames, clip.facts.storage)
               : 0;
}
}
