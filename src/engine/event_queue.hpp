#pragma once

#include "base/limits.hpp"
#include "base/overwriting_queue.hpp"
#include "conductor/command.hpp"

namespace attacca {

// Events on their way to the game. Beats and bars wait apart, so that they never push out anything else.
class EventQueue {
public:
    // [audio thread] False if an old event was dropped to make room.
    bool push(const Event& event) {
        const bool is_beat = event.kind == Event::Kind::beat || event.kind == Event::Kind::bar;
        return (is_beat ? beats_ : others_).push({event, count_++});
    }

    // [one game thread at a time]
    std::optional<Event> pop() {
        while (true) {
            // In this order: whatever precedes a beat that has been seen is then seen too.
            auto beat = beats_.front();
            const auto other = others_.front();
            if (!beat && other) beat = beats_.front();
            if (!beat && !other) return std::nullopt;
            const bool takes_beat = beat && (!other || beat->item.number < other->item.number);
            if (takes_beat && beats_.pop(*beat)) return beat->item.event;
            if (!takes_beat && other && others_.pop(*other)) return other->item.event;
        }
    }

private:
    struct Numbered {
        Event event;
        std::uint64_t number = 0;
    };

    OverwritingQueue<Numbered> beats_{limits::events_waiting};
    OverwritingQueue<Numbered> others_{limits::events_waiting};
    std::uint64_t count_ = 0;
};

}  // namespace attacca
