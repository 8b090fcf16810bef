#include <print>

#include "device.hpp"
#include "studio_server.hpp"
#include "system.hpp"

namespace cli {

void studio(const Options& options) {
    if (interrupted()) return;
    StudioServer server{options};
    const std::string address = server.start();
    std::println("The studio is at {}\nPress Ctrl-C to close it.", address);
    std::fflush(stdout);
    if (!options.no_browser) open_in_browser(address);
    server.run(interrupted);
}

}  // namespace cli
