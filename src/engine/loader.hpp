#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <mutex>
#include <thread>

#include "engine/stage.hpp"
#include "engine/wires.hpp"

namespace attacca {

// The worker's half of an engine: it reads and decodes ahead, and frees the stages that the audio thread has left.
// `step` is all of its work; the engine's own thread is only one of its callers.
class Loader {
public:
    Loader(Wires& wires, bool own_thread) : wires_(wires), own_thread_(own_thread) {}
    Loader(const Loader&) = delete;
    Loader& operator=(const Loader&) = delete;
    ~Loader();

    // Keeps the stage alive until the audio thread is past it. Starts the thread when there is first audio to decode.
    void add(std::shared_ptr<Stage> stage);
    // The stage that the audio thread has last published from.
    std::shared_ptr<Stage> playing();
    void step();

private:
    Wires& wires_;
    bool own_thread_;
    std::mutex stages_lock_;
    std::deque<std::shared_ptr<Stage>> stages_;

    std::atomic<bool> quitting_{false};
    std::thread thread_;
};

}  // namespace attacca
