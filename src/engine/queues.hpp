#pragma once

#include <atomicops.h>
#include <readerwriterqueue.h>
#include <atomic>
#include "commands/command.hpp"
#include "engine/event_queue.hpp"
#include "engine/score_change.hpp"

namespace attacca {

// A new score on its way. Until the audio thread has taken it, the game can put a newer one in its place.
using ScoreSlot = std::atomic<ScoreChange*>;

// What the game sends the audio thread. The sender keeps what it points to alive until it has a receipt.
struct Message {
    Command command{};
    // Without it, the start of the next block.
    std::optional<Frame> at{};
    std::uint64_t number = 0;
    // The files that the command plays.
    std::span<const std::shared_ptr<const Binding>> files{};
    // For a restore.
    const EngineState* state = nullptr;
    // In place of a command.
    ScoreSlot* score = nullptr;
};

inline bool comes_later(const Message& one, const Message& other) {
    return std::tie(one.at, one.number) > std::tie(other.at, other.number);
}

struct Receipt {
    std::uint64_t number = 0;
    // `never` if it was cancelled.
    Frame frame;
};

// All that the threads of one engine share. The game never has more messages out than the queues hold.
struct Queues {
    moodycamel::ReaderWriterQueue<Message> messages{2 * limits::commands_waiting};
    // Raised once a whole batch is queued, so that its commands share a frame.
    std::atomic<std::uint64_t> messages_sent{0};
    moodycamel::ReaderWriterQueue<Receipt> receipts{2 * limits::commands_waiting};
    EventQueue events;
    // The score change that has published last. The audio thread is done with all before it.
    std::atomic<std::uint64_t> generation{0};
    // The audio thread has let go of a score or a file.
    std::atomic<bool> has_garbage{false};
    // Whether anyone decodes ahead, and the bell that wakes the engine's own worker.
    std::atomic<bool> has_worker{false};
    moodycamel::spsc_sema::LightweightSemaphore bell;
};

}  // namespace attacca
