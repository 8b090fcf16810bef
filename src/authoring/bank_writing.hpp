#pragma once

#include <functional>
#include "assets/bank.hpp"

namespace attacca {

// A clip as it will lie in a bank. Its audio stays where it is, and is read again to be written.
struct PackedClip {
    std::shared_ptr<const Clip> clip;
    std::shared_ptr<const Codec> codec;
    std::vector<Chunk> chunks{};
    // How many of them a game is to keep in memory.
    std::size_t chunks_held = 0;

    [[nodiscard]] std::size_t size_of_first(std::size_t count) const {
        return count > 0 ? static_cast<std::size_t>(chunks[count - 1].offset) + chunks[count - 1].size : 0;
    }
    [[nodiscard]] std::size_t size() const { return size_of_first(chunks.size()); }
};

// Uncompressed audio gets the fewest channels and bits that keep it exact.
Result<PackedClip> plan_packing(const std::shared_ptr<const Clip>& clip);
Result<> write_bank(const std::string& score, const std::map<std::string, PackedClip>& clips,
                    const std::map<std::string, std::string>& other_files, const std::function<void(Bytes)>& write);

}  // namespace attacca
