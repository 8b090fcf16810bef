#pragma once

#include <deque>
#include <list>
#include <map>
#include <mutex>
#include "engine/cue.hpp"
#include "engine/queues.hpp"
#include "engine/recorder.hpp"

namespace attacca {

using SharedBinding = std::shared_ptr<const Binding>;

// A message with all that it points to.
struct Letter {
    Cue cue{};
    Command command{};
    std::vector<SharedBinding> files{};
    std::unique_ptr<const EngineState> state{};
    std::shared_ptr<ScoreChange> change{};
    ScoreSlot slot{nullptr};
    // It is for a later frame than the next.
    bool scheduled = false;
};

// The game's end of the queues. It keeps whatever the audio thread may still use alive, and knows what that thread has
// done and has yet to do. Any thread may use it, through an `Access`.
class Link {
public:
    Link(Queues& queues, const Settings& settings, AssetStore& store, std::shared_ptr<ScoreChange> first);

    // Holds the lock, and is up to date with the audio thread. What that has let go of is freed after the lock.
    class Access {
    public:
        explicit Access(Link& link) : garbage_{link.store_}, lock_(link.lock_), link_(link) { link.catch_up(garbage_); }
        Link* operator->() const { return &link_; }
        Link& operator*() const { return link_; }

    private:
        friend Link;

        struct Garbage {
            AssetStore& store;
            std::vector<std::shared_ptr<const void>> things{};

            ~Garbage() {
                if (things.empty()) return;
                things.clear();
                store.sweep();
            }
        };

        Garbage garbage_;
        std::scoped_lock<std::mutex> lock_;
        Link& link_;
    };

    [[nodiscard]] const EngineStatus& status() const { return *status_; }
    // The score that the status is of, and the one that commands are for.
    [[nodiscard]] const ScoreChange& playing() const { return *changes_.front(); }
    [[nodiscard]] const std::shared_ptr<ScoreChange>& newest() const { return changes_.back(); }
    // What the audio thread has not been seen to obey, in the order of sending.
    [[nodiscard]] const std::map<std::uint64_t, std::unique_ptr<Letter>>& outstanding() const { return outstanding_; }
    // Whether one will be obeyed on the next frame.
    [[nodiscard]] bool is_due(const Letter& letter) const { return letter.cue.at <= status_->rendered; }
    // That of a score or a file that is in use or on its way. Null if there is none.
    [[nodiscard]] SharedBinding binding_of(const Score* score) const;
    [[nodiscard]] SharedBinding binding_of_file(std::string_view state) const;
    Recorder& recorder() { return recorder_; }

    // They share a frame. After a failure none has been sent.
    Result<> post(std::span<std::unique_ptr<Letter>> letters);
    // Sends a new score. It takes the place of one that the audio thread has not yet taken, if it can.
    Result<> post_score(const SharedBinding& binding, bool on_the_bar);

    // The music as it will be once the commands for the next frame have been obeyed.
    const EngineState& predicted();
    // The same, or as good for telling which states are requested.
    const Conductor& predicted_requests() { return steering_ > 0 ? predicted().conductor : status_->state.conductor; }

private:
    void catch_up(Access::Garbage& garbage);
    void hold(const SharedBinding& binding);
    bool replace_score(const SharedBinding& binding, bool on_the_bar);

    Queues& queues_;
    const Settings& settings_;
    AssetStore& store_;
    std::mutex lock_;

    // From the one that is playing to the newest.
    std::deque<std::shared_ptr<ScoreChange>> changes_;
    const EngineStatus* status_;
    std::map<const Score*, SharedBinding> bindings_;
    std::map<std::string, SharedBinding, std::less<>> files_;

    std::map<std::uint64_t, std::unique_ptr<Letter>> outstanding_;
    std::size_t scheduled_ = 0;
    std::size_t steering_ = 0;
    std::uint64_t sent_ = 0;
    std::uint64_t receipts_ = 0;
    Recorder recorder_;

    // It holds for the block that ended on `predicted_at_`, and the messages before `predicted_until_`.
    std::optional<EngineState> predicted_;
    Frame predicted_at_ = never;
    std::uint64_t predicted_until_ = 0;
};

}  // namespace attacca
