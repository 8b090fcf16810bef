#pragma once

#include <attacca/attacca.hpp>
#include <cstdint>

#include "commands.hpp"

namespace cli {

struct NoDevice : Failure {
    using Failure::Failure;
};

// The default sound device, pulling from an engine for as long as it lives.
class Device {
public:
    Device(const attacca::Engine& engine, std::uint32_t rate, std::uint32_t block);
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    ~Device();

    [[nodiscard]] bool lost() const;

private:
    std::uint32_t id_ = 0;
};

}  // namespace cli
