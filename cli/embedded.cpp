#include "embedded.hpp"

#include <filesystem>

namespace cli {

const attacca_files* embedded_file_system() {
    static std::map<std::string_view, std::string_view> files = embedded_files();
    static const attacca_files callbacks{
        .size = sizeof(attacca_files),
        .user = nullptr,
        .open = [](void*, const char* path, std::uint64_t* size) -> void* {
            const auto found = files.find(std::filesystem::path{path}.lexically_normal().generic_string());
            if (found == files.end()) return nullptr;
            *size = found->second.size();
            return &found->second;
        },
        .read = [](void*, void* file, std::uint64_t offset, void* into, std::uint64_t size) -> std::uint64_t {
            return static_cast<std::string_view*>(file)->copy(static_cast<char*>(into), static_cast<std::size_t>(size),
                                                              static_cast<std::size_t>(offset));
        },
        .close = [](void*, void*) {},
    };
    return &callbacks;
}

}  // namespace cli
