#pragma once

#include <readerwriterqueue.h>
#include "assets/asset.hpp"

namespace attacca {

// Slots on their way to the worker to be filled, and back.
template <class Slot>
class WorkQueue {
public:
    static constexpr std::size_t capacity = 2047;

    [[nodiscard]] std::size_t busy() const { return busy_; }

    // [audio thread] There must be room.
    void order(Slot& slot) {
        slot.busy = true;
        ++busy_;
        slot.asset->orders.fetch_add(1, std::memory_order_relaxed);
        waiting_.try_enqueue({&slot, slot.asset, slot.number});
    }

    // [audio thread] Calls `back` with each slot that has come back, and whether it was filled.
    template <class Back>
    void collect(Back back) {
        for (Finished done; busy_ > 0 && finished_.try_dequeue(done); --busy_) {
            done.slot->busy = false;
            back(*done.slot, done.filled);
        }
    }

    // [worker] `fill` is given the slot, the asset and the number of its page or chunk.
    template <class Fill>
    void work(Fill fill) {
        for (Order order; waiting_.try_dequeue(order);) {
            finished_.try_enqueue({order.slot, fill(*order.slot, *order.asset, order.number)});
            order.asset->orders.fetch_sub(1, std::memory_order_release);
        }
    }

private:
    struct Order {
        Slot* slot = nullptr;
        Asset* asset = nullptr;
        std::size_t number = 0;
    };

    struct Finished {
        Slot* slot = nullptr;
        bool filled = false;
    };

    // One block, which the queue does not touch until it is used.
    moodycamel::ReaderWriterQueue<Order, capacity + 1> waiting_{capacity};
    moodycamel::ReaderWriterQueue<Finished, capacity + 1> finished_{capacity};
    std::size_t busy_ = 0;
};

}  // namespace attacca
