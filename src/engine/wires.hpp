#pragma once

#include <readerwriterqueue.h>

#include <atomic>
#include <cstdint>
#include <optional>
#include <tuple>

#include "base/limits.hpp"
#include "conductor/command.hpp"
#include "engine/event_queue.hpp"

namespace attacca {

struct Stage;
struct Still;

// A command on its way to the audio thread. The controller keeps what it points to alive until it has a receipt.
struct Dispatch {
    Command command;
    // Without it, the start of the next block.
    std::optional<Frame> at{};
    std::uint64_t number = 0;
    Stage* stage = nullptr;
    const Still* still = nullptr;
    // A new score that waits for the next bar.
    bool on_the_bar = false;
};

inline bool comes_later(const Dispatch& one, const Dispatch& other) {
    return std::tie(one.at, one.number) > std::tie(other.at, other.number);
}

struct Receipt {
    std::uint64_t number = 0;
    // `never` if it was cancelled.
    Frame frame;
};

// All that the threads of one engine share. The controller never has more commands out than the queues hold.
struct Wires {
    moodycamel::ReaderWriterQueue<Dispatch> commands{2 * limits::commands_waiting};
    // Raised once a whole batch is queued, so that its commands share a frame.
    std::atomic<std::uint64_t> commands_sent{0};
    moodycamel::ReaderWriterQueue<Receipt> receipts{2 * limits::commands_waiting};
    EventQueue events;
    // The stage that has published last. The audio thread is done with all before it.
    std::atomic<std::uint64_t> generation{0};
    // Whether anyone decodes ahead, and the bell that wakes the engine's own worker.
    std::atomic<bool> has_worker{false};
    moodycamel::spsc_sema::LightweightSemaphore bell;
};

}  // namespace attacca
