#include "engine/link.hpp"

#include <algorithm>
#include <format>

namespace attacca {
namespace {

bool steers(const Letter& letter) { return letter.change || spec_of(letter.cue.type).steers; }

}  // namespace

Link::Link(Queues& queues, const Settings& settings, AssetStore& store, std::shared_ptr<ScoreChange> first)
    : queues_(queues),
      settings_(settings),
      store_(store),
      changes_{std::move(first)},
      status_(&changes_.front()->statuses.latest()),
      recorder_(settings) {
    hold(changes_.front()->binding);
}

// Takes only the receipts that the status reflects, so that it and what is outstanding together are the whole story.
void Link::catch_up(Access::Garbage& garbage) {
    for (const std::uint64_t playing = queues_.generation.load(std::memory_order_acquire);
         changes_.front()->generation < playing;) {
        garbage.things.push_back(std::move(changes_.front()));
        changes_.pop_front();
        predicted_at_ = never;
    }
    status_ = &changes_.front()->statuses.latest();
    for (Receipt receipt; receipts_ < status_->receipts && queues_.receipts.try_dequeue(receipt); ++receipts_) {
        std::unique_ptr<Letter> letter = std::move(outstanding_.extract(receipt.number).mapped());
        scheduled_ -= letter->scheduled ? 1 : 0;
        steering_ -= steers(*letter) ? 1 : 0;
        predicted_at_ = never;
        if (letter->change) garbage.things.emplace_back(std::move(letter->change->room));
        if (!letter->change && receipt.frame != never) recorder_.note(letter->cue, receipt.frame);
        if (letter->state) garbage.things.emplace_back(std::move(letter));
    }
    if (bindings_.size() <= status_->bindings.size() || (bindings_.size() == 1 && changes_.size() == 1)) return;
    std::erase_if(bindings_, [&](const auto& entry) {
        const SharedBinding& binding = entry.second;
        const Score& score = *binding->score;
        if (std::ranges::contains(status_->bindings, binding.get()) || binding.use_count() > (score.loose ? 2 : 1))
            return false;
        if (score.loose) files_.erase(score.states.name(StateId{0}));
        garbage.things.push_back(binding);
        predicted_at_ = never;
        return true;
    });
}

void Link::hold(const SharedBinding& binding) {
    bindings_.emplace(binding->score.get(), binding);
    if (binding->score->loose) files_.emplace(binding->score->states.name(StateId{0}), binding);
}

SharedBinding Link::binding_of(const Score* score) const {
    const auto found = bindings_.find(score);
    return found != bindings_.end() ? found->second : nullptr;
}

SharedBinding Link::binding_of_file(std::string_view state) const {
    const auto found = files_.find(state);
    return found != files_.end() ? found->second : nullptr;
}

Result<> Link::post(std::span<std::unique_ptr<Letter>> letters) {
    const auto scheduled =
        static_cast<std::size_t>(std::ranges::count_if(letters, [&](const auto& each) { return !is_due(*each); }));
    if (scheduled_ + scheduled > limits::commands_waiting)
        return fail(std::format("{} commands are already scheduled for later frames", scheduled_), Fault::queue_full);
    if (const std::size_t live = outstanding_.size() - scheduled_;
        live + letters.size() - scheduled > limits::commands_waiting)
        return fail(std::format("{} commands are already waiting to be rendered", live), Fault::queue_full);
    for (std::unique_ptr<Letter>& each : letters) {
        for (const SharedBinding& file : each->files) hold(file);
        Letter& letter = *outstanding_.emplace_hint(outstanding_.end(), sent_, std::move(each))->second;
        letter.scheduled = !is_due(letter);
        scheduled_ += letter.scheduled ? 1 : 0;
        steering_ += steers(letter) ? 1 : 0;
        queues_.messages.try_enqueue({letter.command, letter.cue.at, sent_++, letter.files, letter.state.get(),
                                      letter.change ? &letter.slot : nullptr});
    }
    queues_.messages_sent.store(sent_, std::memory_order_release);
    return {};
}

bool Link::replace_score(const SharedBinding& binding, bool on_the_bar) {
    // A restore that was made for the waiting score needs that very score.
    const auto latest_first = outstanding_ | std::views::values | std::views::reverse;
    const auto waiting =
        std::ranges::find_if(latest_first, [](const auto& each) { return each->change || each->state; });
    if (waiting == latest_first.end() || !(*waiting)->change || changes_.size() < 2) return false;
    Letter& letter = **waiting;
    const ScoreChange& before = *changes_[changes_.size() - 2];
    auto change = std::make_shared<ScoreChange>(binding, settings_, &before,
                                                changes_.size() == 2 ? &status_->state.conductor : nullptr);
    change->on_the_bar = on_the_bar && letter.change->on_the_bar;
    if (ScoreChange* old = letter.change.get(); !letter.slot.compare_exchange_strong(old, change.get())) return false;
    changes_.back() = letter.change = std::move(change);
    predicted_at_ = never;
    return true;
}

Result<> Link::post_score(const SharedBinding& binding, bool on_the_bar) {
    if (std::ranges::any_of(outstanding_,
                            [&](const auto& each) { return each.second->state && !is_due(*each.second); }))
        return fail("a restore is waiting for its frame, and belongs to the score that is playing",
                    Fault::bad_argument);
    hold(binding);
    if (replace_score(binding, on_the_bar)) return {};
    const auto change = std::make_shared<ScoreChange>(binding, settings_, newest().get(),
                                                      changes_.size() == 1 ? &status_->state.conductor : nullptr);
    change->on_the_bar = on_the_bar;
    auto letter = std::make_unique<Letter>();
    letter->change = change;
    letter->slot = change.get();
    return post({&letter, 1}).transform([&] { changes_.push_back(change); });
}

const EngineState& Link::predicted() {
    if (outstanding_.empty()) return status_->state;
    if (std::exchange(predicted_at_, status_->rendered) != status_->rendered) {
        predicted_.emplace(status_->state);
        predicted_until_ = 0;
    }
    EngineState& state = *predicted_;
    for (auto each = outstanding_.lower_bound(std::exchange(predicted_until_, sent_)); each != outstanding_.end();
         ++each) {
        const Letter& letter = *each->second;
        if (!is_due(letter)) continue;
        if (letter.change) {
            EngineState room = letter.change->blank_state();
            state.memory.adopt({state.conductor.score(), room.conductor.score()}, room.memory);
            state.conductor.adopt(room.conductor, state.now);
        } else if (letter.state) {
            state = EngineState{*letter.state};
        } else if (spec_of(letter.command.type).receiver == Receiver::music) {
            state.conductor.apply(letter.command, state.now);
        }
    }
    return state;
}

}  // namespace attacca
