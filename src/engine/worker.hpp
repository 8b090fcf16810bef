#pragma once

#include <atomic>
#include <mutex>
#include <thread>
#include "engine/link.hpp"

namespace attacca {

// Reads and decodes ahead, and frees what the audio thread has let go of. `step` is all of its work; the engine's own
// thread is only one of its callers.
class Worker {
public:
    Worker(Queues& queues, Link& link, AssetStore& store, bool own_thread)
        : queues_(queues), link_(link), store_(store), own_thread_(own_thread) {}
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;
    ~Worker();

    // Starts the thread, once there is audio to decode.
    void start_if_needed();
    // True if it has left files open.
    bool step();

private:
    Queues& queues_;
    Link& link_;
    AssetStore& store_;
    bool own_thread_;
    std::mutex starting_;
    std::atomic<bool> quitting_{false};
    std::thread thread_;
};

}  // namespace attacca
