#pragma once

#include <cstdint>

#include "base/bytes.hpp"

namespace attacca {

std::uint64_t checksum_of(Bytes bytes);

}  // namespace attacca
