#include "compiler/build.hpp"

namespace attacca {

Result<std::shared_ptr<const Score>> score_of_file(const std::string& path, std::shared_ptr<const Clip> clip) {
    auto score = std::make_shared<Score>();
    const std::string name = std::string{loose_prefix} + path;
    score->loose = true;
    const SegmentId id = score->segments.declare(name);
    Segment& segment = score->segments[id];
    segment.sample = 1.0 / clip->facts.rate;
    if (const auto tempo = clip->facts.tempo) segment.grid = Grid{{{0, *tempo, {}}}};
    const ClipId recording = add_recording(*score, path, path, std::move(clip));
    segment.parts.push_back({score->stems.declare(name), {{recording}}, 1, Score::music_bus, {}});
    if (const Result<> laid = lay_out(*score, segment, {}); !laid) return pass_on(laid);
    score->states[score->states.declare(name)].music.segment = id;
    sign_music(*score);
    return score;
}

}  // namespace attacca
