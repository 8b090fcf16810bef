#pragma once

#include <cstdint>
#include <span>

#include "base/bounded.hpp"
#include "base/platform.hpp"
#include "engine/stage.hpp"
#include "engine/wires.hpp"

namespace attacca {

// Where one bus's audio goes: interleaved into `first`, or in planes into both.
struct Output {
    // Null for the master bus.
    const char* bus = nullptr;
    float* first = nullptr;
    float* second = nullptr;
};

// The audio thread's half of an engine. It owns everything that is playing.
class Renderer {
public:
    Renderer(Wires& wires, Stage& stage, const Settings& settings);

    // False if an output names no bus, or one that another has named; that output is silent.
    bool render(std::span<const Output> outputs, Frames frames) noexcept ATTACCA_REALTIME;
    // Waits for the disk rather than leave a hole. False if it could not be read.
    bool render_offline(const Output& output, Frames frames);

private:
    [[nodiscard]] Frame music_now() const { return now_ - offset_; }
    [[nodiscard]] bool frozen() const { return now_ >= gate_.silent_from(); }
    [[nodiscard]] bool nothing_heard() const { return !stage_->conductor.performance().started; }

    bool run(std::span<const Output> outputs, Frames frames, bool waits_for_disk);
    [[nodiscard]] Mishaps mishaps() const { return mishaps_before_ + stage_->store->mishaps(); }
    void receive();
    void obey_due_commands();
    void obey(const Dispatch& dispatch);
    void move_gate(float to, double seconds);
    void swap(Stage& next);
    void finish_reloading();
    void finish_restoring();
    void finish_stopping();
    void cancel_scheduled(std::uint64_t before);
    void acknowledge(const Dispatch& dispatch);
    // Returns the frame on which there is next something to decide.
    Frame conduct();
    bool mix(std::span<const Output> outputs, Frames done, Frame stop);
    // True if the worker has been given work.
    bool look_ahead();
    void publish();

    Wires& wires_;
    Stage* stage_;
    Clock clock_;
    Kernels kernels_;
    bool rings_bell_;

    Frame now_;
    // How far the frames rendered are ahead of the music's own clock.
    Frames offset_;
    // Closes for a pause or a restore. While it is shut, the music's clock stands still.
    Fader gate_;
    bool paused_ = false;
    bool stopping_ = false;
    std::optional<Dispatch> restoring_;
    std::optional<Dispatch> reloading_;
    Frame reloads_at_ = never;

    // A heap, with the earliest on top.
    Bounded<Dispatch> waiting_;
    std::uint64_t received_ = 0;
    std::uint64_t receipts_ = 0;
    std::uint64_t lost_events_ = 0;
    Mishaps mishaps_before_;
    std::uint64_t edition_ = 1;
    Frame next_look_ahead_;
};

}  // namespace attacca
