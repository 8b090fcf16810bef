// Node.js has no sound device.
#include "device.hpp"

extern "C" void node_open_in_browser(const char* address);

namespace cli {

Device::Device(const attacca::Engine& engine, std::uint32_t /*rate*/, std::uint32_t /*block*/, Kind kind)
    : engine_(engine.get()) {
    if (kind == Kind::usual)
        throw NoDevice{
            "Node.js has no sound device; 'attacca studio' plays in the browser, and 'attacca render' writes a file"};
}

Device::~Device() = default;

void Device::pull_from(const attacca::Engine& engine) { engine_ = engine.get(); }

bool Device::lost() const { return false; }

bool page_is_the_device() { return true; }

void open_in_browser(const std::string& address) { node_open_in_browser(address.c_str()); }

}  // namespace cli
