#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// Paths are kept as UTF-8. On Windows, std::filesystem would take a plain string for another encoding.
namespace attacca {

inline std::filesystem::path native_path(std::string_view utf8) { return std::u8string(utf8.begin(), utf8.end()); }

inline std::string utf8_path(const std::filesystem::path& path) {
    const std::u8string text = path.generic_u8string();
    return {text.begin(), text.end()};
}

}  // namespace attacca
