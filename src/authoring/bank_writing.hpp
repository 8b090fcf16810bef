#pragma once

#include <functional>
#include "assets/bank.hpp"

namespace attacca {

// Each clip must be in packets, and in memory. `chunks_held` says how many of its chunks a game is to keep there.
void write_bank(const Bank& bank, const std::function<std::size_t(const Clip&)>& chunks_held,
                const std::function<void(Bytes)>& write);

}  // namespace attacca
