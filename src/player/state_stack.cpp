#include "player/state_stack.hpp"

#include <algorithm>
#include <ranges>

namespace attacca {
namespace {

bool is_push(const StateStack::Entry& entry) { return entry.pushes > 0; }

}  // namespace

StateRef StateStack::winner_without(StateRef state) const {
    StateRef winner;
    for (const Entry& entry : entries_) {
        if (is_push(entry) && entry.state == state) continue;
        if (!winner || entry.state->priority >= winner->priority) winner = entry.state;
    }
    return winner;
}

StateRef StateStack::base() const {
    const auto found = std::ranges::find_if_not(entries_, is_push);
    return found != entries_.end() ? found->state : StateRef{};
}

bool StateStack::has_pushes() const { return std::ranges::any_of(entries_, is_push); }

bool StateStack::is_pushed(StateRef state) const {
    return std::ranges::any_of(entries_, [&](const Entry& entry) { return is_push(entry) && entry.state == state; });
}

bool StateStack::is_covered(StateRef state) const {
    return std::ranges::any_of(entries_, [&](const Entry& entry) { return entry.covered && entry.state == state; });
}

void StateStack::set_base(StateRef state) {
    const bool covered = is_covered(state);
    entries_.erase_if([](const Entry& entry) { return !is_push(entry); });
    if (state) entries_.push({.state = state, .covered = covered});
}

void StateStack::push(StateRef state) {
    if (Entry* last = entries_.empty() ? nullptr : &entries_.back();
        last != nullptr && is_push(*last) && last->state == state && !last->pushed_as) {
        last->pushes += last->pushes < INT32_MAX ? 1 : 0;
        return;
    }
    // Past the limit, the oldest push gives way.
    if (static_cast<std::size_t>(std::ranges::count_if(entries_, is_push)) >= limits::pushes) {
        const auto oldest = static_cast<std::size_t>(std::ranges::find_if(entries_, is_push) - entries_.begin());
        entries_.erase(oldest, oldest + 1);
    }
    entries_.push({.state = state, .pushes = 1});
}

void StateStack::pop(StateRef state) {
    for (std::size_t index = entries_.size(); index-- > 0;) {
        Entry& entry = entries_[index];
        if (!is_push(entry) || (state && entry.state != state && entry.pushed_as != state)) continue;
        if (--entry.pushes == 0) entries_.erase(index, index + 1);
        return;
    }
}

void StateStack::note_change(StateRef from, StateRef to) {
    for (Entry& entry : entries_) entry.covered = entry.state != to && (entry.covered || entry.state == from);
}

void StateStack::note_ending(StateRef from, StateRef to) {
    const auto ended = [&](const Entry& entry) { return is_push(entry) && entry.state == from; };
    if (!is_pushed(from)) return set_base(to);
    if (!to || to == winner_without(from)) {
        entries_.erase_if(ended);
        return;
    }
    for (Entry& entry : entries_) {
        if (ended(entry)) entry = {to, entry.pushed_as ? entry.pushed_as : from, entry.pushes};
    }
}

void StateStack::adopt(const ScoreMap& map) {
    for (Entry& entry : entries_) {
        entry.state = map(entry.state);
        entry.pushed_as = map(entry.pushed_as);
    }
}

}  // namespace attacca
