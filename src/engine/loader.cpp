#include "engine/loader.hpp"

namespace attacca {

Loader::~Loader() {
    if (!thread_.joinable()) return;
    quitting_ = true;
    wires_.bell.signal();
    thread_.join();
}

void Loader::add(std::shared_ptr<Stage> stage) {
    const std::scoped_lock lock{stages_lock_};
    if (own_thread_ && stage->store->decodes() && !thread_.joinable()) {
        thread_ = std::thread{[this] {
            while (wires_.bell.wait() && !quitting_) step();
        }};
        wires_.has_worker = true;
    }
    stages_.push_back(std::move(stage));
}

std::shared_ptr<Stage> Loader::playing() {
    const std::scoped_lock lock{stages_lock_};
    const std::uint64_t generation = wires_.generation.load(std::memory_order_acquire);
    while (stages_.front()->generation < generation) stages_.pop_front();
    return stages_.front();
}

void Loader::step() {
    wires_.has_worker = true;
    const std::shared_ptr<Stage> current = playing();
    current->store->work();
    // One that is waiting for its bar is being kept warm.
    std::unique_lock lock{stages_lock_};
    const std::shared_ptr<Stage> newest = stages_.back();
    lock.unlock();
    if (newest != current) newest->store->work();
}

}  // namespace attacca
