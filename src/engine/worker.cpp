#include "engine/worker.hpp"

namespace attacca {

Worker::~Worker() {
    if (!thread_.joinable()) return;
    quitting_ = true;
    queues_.bell.signal();
    thread_.join();
}

void Worker::start_if_needed() {
    if (!own_thread_ || !store_.decodes()) return;
    const std::scoped_lock lock{starting_};
    if (thread_.joinable()) return;
    thread_ = std::thread{[this] {
        while (queues_.bell.wait() && !quitting_) step();
    }};
    queues_.has_worker = true;
}

void Worker::step() {
    queues_.has_worker = true;
    store_.work();
    if (queues_.has_garbage.exchange(false)) const Link::Access tidying{link_};
}

}  // namespace attacca
