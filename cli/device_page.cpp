// Under Node.js, and in Godot's editor, the studio's page is the only sound device.
#include "device.hpp"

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

}  // namespace cli
