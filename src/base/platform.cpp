#include "base/platform.hpp"

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace attacca {

void prefer_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t size) {
#ifdef __linux__
    madvise(memory, size, MADV_HUGEPAGE);
#endif
}

}  // namespace attacca
