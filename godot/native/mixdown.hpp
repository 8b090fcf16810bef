#pragma once

#include <attacca/attacca.hpp>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

// An engine, and the buses that it gives Godot apart from its master.
//
// Godot mixes its newest playbacks first, so in each of its steps the routes come before the master. Whichever is first
// renders them all, and the master ends the step.
class Mixdown {
public:
    attacca::Engine engine;
    // Its state before the first frame, to start again from.
    std::string beginning;

    // Each master that is made has a higher number, and so have its routes. The highest that Godot has mixed is heard.
    std::uint64_t newest_made = 0;
    std::uint64_t newest_mixed = 0;

    // Godot's mixer must be locked.
    void route(std::vector<std::string> buses);

    void mix_master(std::span<float> into);
    // `taken` counts the steps that this caller has had, so that it gets none twice while the master is paused.
    void mix_route(const std::string& bus, std::uint64_t& taken, std::span<float> into);

private:
    // Godot's step is 512 frames.
    static constexpr std::size_t most_samples = 2048;

    void render(std::size_t samples);

    std::vector<std::string> buses_;
    std::vector<float> samples_;
    // The master's is the first.
    std::vector<attacca_output> outputs_;
    std::uint64_t steps_ = 0;
    // How many samples each output holds for this step.
    std::size_t ready_ = 0;
};
