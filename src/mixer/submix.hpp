#pragma once

#include <memory>
#include <span>
#include "dsp/resampler.hpp"
#include "mixer/bus_channel.hpp"
#include "time/tape.hpp"

namespace attacca {

// The sum, for one player and one bus, of all the voices of one source rate. They are mixed at that rate and converted
// once, for the output's rate and the player's speed together.
//
// The converter reads a little way ahead. When the plan changes, that look-ahead is simply mixed again, so a change
// is on time at every rate and the same at every block size. Every `Frame` that is passed in is the engine's.
class Submix {
public:
    // The resampler is null at the output's own rate.
    Submix(const char* player, BusChannel& bus, int rate, Clock clock, std::shared_ptr<const Resampler> resampler);

    [[nodiscard]] const char* player() const { return player_; }
    [[nodiscard]] BusChannel& bus() const { return bus_; }
    [[nodiscard]] int rate() const { return rate_; }

    // The cleared source frames that are still to be mixed for a slice.
    struct Room {
        float* samples = nullptr;
        Frame begin;
        Frame end;
    };

    // Voices that need no converting are mixed straight into the bus, unless they must be kept `apart` from it.
    void open(const Tape& tape, Frame begin, Frame end, bool apart);
    // Leaves no room, for a slice in which its player is paused.
    void close() { room_ = {nullptr, long_ago, long_ago}; }
    [[nodiscard]] const Room& room() const { return room_; }
    void mark_heard() { heard_until_ = mixed_until_; }
    // Whether what has been mixed still has to be added to the bus.
    [[nodiscard]] bool rings() const { return mode_ != Mode::direct && heard_until_ > first_; }
    // `travel` holds the tape's for each frame of the slice, if it is not in step.
    void add_to(float* sum, const Kernels& kernels, const VarispeedFilters& filters, const Tape& tape,
                const double* travel, Frame begin, Frame end) const;

    void forget_look_ahead(const Tape& tape, Frame now);
    // Has it mix its past again too.
    void restart() { mode_ = Mode::direct; }

    // What is already past, and still rings in the filter.
    [[nodiscard]] std::span<const float> history(const Tape& tape, Frame now) const;
    void recall(const Tape& tape, Frame now, std::span<const float> history);
    [[nodiscard]] std::size_t longest_history() const { return static_cast<std::size_t>(4 * reach_); }

    // The mixer's: its player's place in the list of feeds while it has voices or rings, and the next such submix.
    std::optional<std::size_t> feed;
    Submix* next = nullptr;
    bool has_tracks = false;

private:
    enum class Mode : std::uint8_t { direct, apart, fixed, varispeed };

    [[nodiscard]] Mode mode_for(const Tape& tape, Frame now, bool apart) const;
    [[nodiscard]] Frame first_needed(const Tape& tape, Frame frame) const;
    [[nodiscard]] Frame under_head(const Tape& tape, Frame frame) const;
    [[nodiscard]] Frame settled_until(const Tape& tape, Frame now) const;
    [[nodiscard]] float* at(Frame frame) const { return samples_.as<float>() + (2 * (frame - first_).count); }

    const char* player_;
    BusChannel& bus_;
    int rate_;
    Clock clock_;
    std::shared_ptr<const Resampler> resampler_;
    // Source frames to each of the player's, and how many the filter reads to each side at the highest speed.
    double scale_;
    std::int64_t reach_;
    Buffer samples_;

    Mode mode_ = Mode::direct;
    Room room_;
    Frame first_;
    Frame mixed_until_;
    Frame heard_until_ = long_ago;
};

}  // namespace attacca
