#pragma once

// All that the library knows of particular compilers and systems. Each is a hint, and elsewhere does nothing.

#include <cstddef>

// Marks the entry to the audio thread's code, so that RealtimeSanitizer watches everything that it calls.
#ifdef ATTACCA_REALTIME_SANITIZER
#define ATTACCA_REALTIME [[clang::nonblocking]]
#else
#define ATTACCA_REALTIME
#endif

// Unrolls the loop that follows, if it has no more than 16 turns.
#ifdef __GNUC__
#define ATTACCA_UNROLL _Pragma("GCC unroll 16")
#else
#define ATTACCA_UNROLL
#endif

namespace attacca {

enum class CacheLevel { second = 2, first = 3 };

template <CacheLevel level = CacheLevel::first>
inline void prefetch([[maybe_unused]] const void* address) {
#ifdef __GNUC__
    __builtin_prefetch(address, 0, static_cast<int>(level));
#endif
}

void prefer_huge_pages(void* memory, std::size_t size);
// Lets the system have the memory until it is next written to. What it held is lost.
void give_back(void* memory, std::size_t size);

}  // namespace attacca
