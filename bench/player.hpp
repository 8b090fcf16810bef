#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace bench {

inline constexpr int rate = 48000;
inline constexpr int fade_frames = rate / 2;
// The audible stems alternate between these, -12 and -18 dB.
inline constexpr float loud = 0.251189F;
inline constexpr float soft = 0.125893F;

struct Workload {
    std::vector<std::string> files;
    // The first so many. The rest are silent, but must stay in phase.
    std::size_t audible = 0;
    // The player's own variation on its defaults.
    std::string option;
    int block = 0;
    // In real time.
    bool paced = false;
    double speed = 1;
};

// Loops the files together.
class Player {
public:
    Player() = default;
    Player(const Player&) = delete;
    Player& operator=(const Player&) = delete;
    virtual ~Player() = default;

    [[nodiscard]] virtual std::string version() const = 0;
    // Has the audible stems fade to the other level over `fade_frames`.
    virtual void fade(bool to_loud) = 0;
    // What a game would do away from the audio thread.
    virtual void feed() {}
    virtual void render(std::span<float> samples) = 0;
};

std::unique_ptr<Player> attacca_player(const Workload& workload);
std::unique_ptr<Player> miniaudio_player(const Workload& workload);
std::unique_ptr<Player> openal_player(const Workload& workload);

}  // namespace bench
