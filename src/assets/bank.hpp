#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "codec/clip.hpp"

// One file that holds a score and all that it names. docs/banks.md has the layout.
namespace attacca {

inline constexpr int bank_format = 1;

// Files are known by their paths as the score writes them.
struct Bank {
    std::string score;
    std::map<std::string, std::shared_ptr<const Clip>> clips;
    std::map<std::string, std::string> other_files;
};

// How much of a bank is read into memory as it opens.
enum class Holding : std::uint8_t {
    as_packed,
    all,
    // For a bank that comes over a network: all of a small one, and of any other a little to start with.
    least,
    // Only the index, which is enough to follow the score without sound.
    none,
};

bool is_bank(File& file);
// Clips that stream keep the file open.
Result<Bank> read_bank(std::unique_ptr<File> file, Holding holding);

}  // namespace attacca
