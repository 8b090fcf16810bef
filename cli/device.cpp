#include "device.hpp"

#include <thread>

namespace cli {

void bow_out(const attacca::Engine& engine, const Options& options) {
    engine.pause(farewell_seconds);
    std::this_thread::sleep_for(
        std::chrono::duration<double>{(2 * farewell_seconds) + (3.0 * options.block / options.rate)} +
        std::chrono::milliseconds{least_milliseconds_held});
}

}  // namespace cli
