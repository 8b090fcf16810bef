#include "engine/tag_budget.hpp"

#include <algorithm>

namespace attacca {

bool TagBudget::has_room(Link& link, const Cue& cue) {
    if (set_.size() + unknown_ < limits::tags_set) return true;
    set_.clear();
    for (const std::string_view tag : link.predicted().conductor.director().tags().all()) set_.emplace(tag);
    std::multimap<Frame, const Cue*> changes;
    unknown_ = 0;
    for (const auto& [number, letter] : link.outstanding()) {
        if (link.is_due(*letter) || letter->change) continue;
        unknown_ += letter->state ? limits::tags_set : letter->cue.type == CommandType::tag ? 1 : 0;
        if (spec_of(letter->cue.type).subject() == Subject::tag) changes.emplace(*letter->cue.at, &letter->cue);
    }
    changes.emplace(cue.at.value_or(Frame{}), &cue);
    std::set<std::string_view> set(set_.begin(), set_.end());
    return std::ranges::all_of(changes | std::views::values, [&](const Cue* change) {
        if (change->type == CommandType::tag) {
            set.insert(change->name);
        } else {
            set.erase(change->name);
        }
        return set.size() <= limits::tags_set;
    });
}

void TagBudget::note(const Cue& cue) {
    if (cue.type == CommandType::restore) unknown_ = limits::tags_set;
    if (cue.type == CommandType::tag) set_.insert(cue.name);
    if (cue.type == CommandType::untag && !cue.at) set_.erase(cue.name);
    if (cue.type == CommandType::tag && cue.at) ++unknown_;
}

}  // namespace attacca
