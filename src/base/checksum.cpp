#include "base/checksum.hpp"

// For WebAssembly, xxHash would take its vectors from a library that Emscripten does not bring.
#undef __wasm_simd128__
#include <xxhash.h>

namespace attacca {

std::uint64_t checksum_of(Bytes bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

}  // namespace attacca
