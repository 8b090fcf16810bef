#pragma once

#include "base/limits.hpp"
#include "base/overwriting_queue.hpp"
#include "commands/event.hpp"

namespace attacca {

// Its names last as long as the engine.
struct ReportedEvent {
    EventType type = EventType::state;
    std::int32_t bar = 0;
    std::int32_t beat = 0;
    Frame frame;
    const char* name = "";
    const char* player = "";
};

// Events on their way to the game. Beats and bars wait apart, so that they never push out anything else.
class EventQueue {
public:
    // [audio thread] False if an old event was dropped to make room.
    bool push(const ReportedEvent& event) {
        const bool is_beat = event.type == EventType::beat || event.type == EventType::bar;
        return (is_beat ? beats_ : others_).push({event, count_++});
    }

    // [one game thread at a time]
    std::optional<ReportedEvent> pop() {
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
        ReportedEvent event;
        std::uint64_t number = 0;
    };

    OverwritingQueue<Numbered> beats_{limits::events_waiting};
    OverwritingQueue<Numbered> others_{limits::events_waiting};
    std::uint64_t count_ = 0;
};

}  // namespace attacca
