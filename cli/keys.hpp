#pragma once

#include <attacca/attacca.hpp>
#include <string>
#include <vector>

namespace cli {

// A key for each state, event, stinger, tag and duck of a score, the arrows for its parameters, and keys that push,
// pop, skip and change the speed.
class Keys {
public:
    // A switch that the score before had too stays as it is.
    void bind(const attacca::Score& score);
    void press(char key, const attacca::Engine& engine);
    [[nodiscard]] std::vector<std::string> legend() const;

private:
    struct Binding {
        char key;
        const char* heading;
        std::string name;
        attacca_command_type command;
        // For a switch, what the next press but one sends.
        attacca_command_type opposite;
        bool on = false;
    };
    struct Slider {
        std::string name;
        double low;
        double high;
    };

    void nudge(int direction, const attacca::Engine& engine) const;

    bool move(char key, const attacca::Engine& engine);

    std::vector<Binding> bindings_;
    std::vector<Slider> sliders_;
    std::size_t chosen_ = 0;
    // The next state is pushed.
    bool pushing_ = false;
    // In semitones.
    int speed_ = 0;
};

}  // namespace cli
