#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "authoring/authoring.hpp"
#include "codec/storage.hpp"
#include "engine/cue.hpp"

namespace attacca {
class AssetStore;
}

namespace attacca::authoring {

// A short performance on the real engine, of a score that may have been altered to show one thing.
struct Scene {
    std::shared_ptr<const Score> score;
    double seconds = 0;
    int rate = 48000;
    std::vector<Cue> cues{};
    // As in an engine's settings.
    std::shared_ptr<AssetStore> store{};

    void cue(double at, Cue given);
    // Starts in a state, with the parameters and tags that make it loudest, at a position in its first segment.
    void open_in(StateId state, double position);
    void render(const std::function<void(std::span<const float>)>& listener) const;
    [[nodiscard]] std::vector<float> render() const;
    // Renders a few seconds round `mark`, when it is called.
    [[nodiscard]] std::function<Excerpt()> excerpt(double mark) const;
    [[nodiscard]] std::int64_t frame_at(double at) const { return Clock{rate}.frames(at).count; }
};

Samples samples_of(std::span<const float> audio);
float peak_of(std::span<const float> audio);

// The score with nothing in it that changes the state by itself, or leaves a stem out by chance.
Score at_rest(Score score);
// A scene whose state plays just this segment, with every stem at its own level and nothing on the buses.
// With a `sequel`, that follows it.
Scene scene_of_segments(const Score& score, const Segment& first, const Segment* sequel, bool joined_as_playlist);

// The level of each stem when the state is at its loudest.
std::vector<float> fullest_levels(const Score& score, StateId state);

}  // namespace attacca::authoring
