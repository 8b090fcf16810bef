#pragma once

#include <attacca/attacca.hpp>
#include <cstdint>

#include "commands.hpp"

namespace cli {

struct NoDevice : Failure {
    using Failure::Failure;
};

// device_sdl.cpp and device_page.cpp each define it.
//
// A sound device, pulling from an engine for as long as it lives.
class Device {
public:
    // A stand-in makes no sound, but keeps time.
    enum class Kind : std::uint8_t { usual, stand_in };

    Device(const attacca::Engine& engine, std::uint32_t rate, std::uint32_t block, Kind kind = Kind::usual);
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    ~Device();  // NOLINT(performance-trivially-destructible): only the page has nothing to close

    // When this returns, the engine before is no longer in use.
    void pull_from(const attacca::Engine& engine);
    [[nodiscard]] bool lost() const;

private:
    attacca_engine* engine_;
    [[maybe_unused]] std::uint32_t id_ = 0;
};

// Whether a stand-in leaves it to the studio's page to pull the music, and play it.
bool page_is_the_device();

// SDL would have PulseAudio hold only one block, which a busy machine does not always refill in time.
inline constexpr std::uint32_t least_milliseconds_held = 80;

// Ramps the music out, and waits until the device has played that.
void bow_out(const attacca::Engine& engine, const Options& options);
inline constexpr double farewell_seconds = 0.05;

void open_in_browser(const std::string& address);

}  // namespace cli
