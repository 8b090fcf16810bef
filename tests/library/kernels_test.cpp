#include <hwy/targets.h>

#include "rig.hpp"

namespace rig {
namespace {

class InstructionSets : public Rig {};

TEST_F(InstructionSets, AllGiveTheSameBits) {
    write("a.flac", noise(30011, 1));
    write("b.wav", noise(30011, 2), 44100);
    write("c.wav", noise(30011, 3), 35467);
    write("d.wav", noise(30011, 4), 96000);
    write("e.ogg", scaled(noise(30011, 5), 2));
    const auto score = compile(R"(start = "x"
        segments.s.stems = { a = "a.flac", b = "b.wav", c = "c.wav", d = "d.wav", e = "e.ogg" }
        states.x = { play = "s", mix = { a = -1, b = -7, e = -5 } }
        states.y = { play = "s", mix = { a = -9, c = -2, d = -3 } }
        buses.music.gain = -1.5)");
    const auto render = [&] { return listen(start(score, "0.1 state y\n0.9 volume music -4"), 2 * second, 0).audio; };
    const Audio expected = render();
    ASSERT_GT(rms(expected), 0.01);
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        hwy::GetChosenTarget().Update(target);
        EXPECT_EQ(largest_difference(render(), expected), 0) << hwy::TargetName(target);
    }
    hwy::SetSupportedTargetsForTest(0);
    hwy::GetChosenTarget().DeInit();
}

}  // namespace
}  // namespace rig
