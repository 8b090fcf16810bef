#include "base/buffer.hpp"

#include <new>

#include "base/platform.hpp"

namespace attacca {
namespace {
constexpr std::size_t huge_page = std::size_t{2} << 20;
constexpr std::size_t cache_line = 64;
}  // namespace

Buffer::Buffer(std::size_t size, Use use) : size_(size) {
    const bool huge = use == Use::dense && size >= huge_page;
    // A last huge page is worth having if it would be more than half used.
    if (huge && size % huge_page > huge_page / 2) size += huge_page - (size % huge_page);
    const std::size_t alignment = huge ? huge_page : cache_line;
    memory_ = {static_cast<std::byte*>(::operator new(size, std::align_val_t{alignment})), Release{alignment}};
    if (huge) prefer_huge_pages(data(), size);
}

void Buffer::Release::operator()(std::byte* memory) const { ::operator delete(memory, std::align_val_t{alignment}); }

}  // namespace attacca
