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
        // While it has files open, it looks now and then whether they are still needed.
        constexpr std::int64_t microseconds = 1000000;
        for (bool has_files = false; queues_.bell.wait(has_files ? microseconds : -1), !quitting_;) has_files = step();
    }};
    queues_.has_worker = true;
}

bool Worker::step() {
    queues_.has_worker = true;
    const bool has_files = store_.work();
    if (queues_.has_garbage.exchange(false)) const Link::Access tidying{link_};
    return has_files;
}

}  // namespace attacca
