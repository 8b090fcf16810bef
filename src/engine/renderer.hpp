#pragma once

#include <span>
#include "base/platform.hpp"
#include "engine/queues.hpp"
#include "engine/transport.hpp"

namespace attacca {

// Where one bus's audio goes: interleaved into `first`, or in planes into both.
struct Output {
    // Null for the master bus.
    const char* bus = nullptr;
    float* first = nullptr;
    float* second = nullptr;
};

// The audio thread's half of an engine. It cuts each block wherever a command or a decision falls.
class Renderer {
public:
    Renderer(Queues& queues, AssetStore& store, const VarispeedFilters& filters, ScoreChange& first,
             const Settings& settings);

    // False if an output names no bus, or one that another has named; that output is silent.
    bool render(std::span<const Output> outputs, Frames frames) noexcept ATTACCA_REALTIME;
    // Waits for the disk rather than leave a hole. It fails if that cannot be read.
    Result<> render_offline(const Output& output, Frames frames);

private:
    [[nodiscard]] Frame music_now() const { return transport_.music_now(); }

    bool run(std::span<const Output> outputs, Frames frames, bool waits_for_disk);
    void receive();
    void obey_due_messages();
    bool awaits_disk(const Message& message);
    void obey(const Message& message);
    void acknowledge(const Message& message);
    void cancel_scheduled(std::uint64_t before);
    void take_score(const Message& message);
    void finish_reloading();
    void finish_restoring();
    void connect_players();

    // Returns the frame on which there is next something to decide.
    Frame conduct();
    void report_events(Player& player);
    void follow_music();
    void let_go_of_scores();
    bool mix(std::span<const Output> outputs, Frames done, Frame stop);
    void publish();

    Queues& queues_;
    AssetStore& store_;
    Clock clock_;
    Kernels kernels_;
    bool rings_bell_;

    ScoreChange* change_;
    Conductor conductor_;
    Mixer mixer_;
    Transport transport_;

    // A heap, with the earliest on top.
    FixedVector<Message> waiting_{2 * limits::commands_waiting};
    // A restore that waits for the old music to fade, and a score that waits for its bar.
    std::optional<Message> restoring_;
    std::optional<std::pair<Message, ScoreChange*>> reloading_;
    Frame reloads_at_ = never;
    // While a restore waits for the disk.
    Frame restore_gives_up_ = never;
    bool has_ordered_ = false;
    Frame block_end_;
    // The bindings that no player refers to, and that are let go once they cannot be heard.
    FixedVector<const Binding*> unused_{Mixer::most_bindings};

    std::uint64_t received_ = 0;
    std::uint64_t receipts_ = 0;
    std::uint64_t lost_events_ = 0;
    Frame last_event_;
    std::uint64_t edition_ = 1;
    std::uint64_t followed_edition_ = 0;
    Frame next_look_ahead_;
    bool has_garbage_ = false;
};

}  // namespace attacca
