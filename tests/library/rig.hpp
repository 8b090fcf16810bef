#pragma once

#include <gmock/gmock.h>

#include <attacca/attacca.hpp>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

// Probe signals, a way to play them through the public API, and measurements of what comes out.
// A steady level in one channel shows a gain frame by frame. Noise shows a position.
namespace rig {

inline constexpr int rate = 48000;
// At the 120 BPM of most tests.
inline constexpr std::int64_t beat = rate / 2;
inline constexpr std::int64_t bar = 4 * beat;
inline constexpr std::int64_t second = rate;
inline constexpr std::int64_t cut = 192;
inline constexpr float level = 0.25F;
inline constexpr int left = 0;
inline constexpr int right = 1;

// Interleaved stereo.
using Audio = std::vector<float>;

Audio noise(std::int64_t frames, std::uint32_t seed = 1);
Audio steady(std::int64_t frames, int channel, float height = level);
Audio sine(std::int64_t frames, double hertz, float height = level, int sample_rate = rate);
// Something that a lossy codec keeps, and that never repeats.
Audio tones(std::int64_t frames);
Audio slice(const Audio& audio, std::int64_t from, std::int64_t to);
Audio joined(const std::vector<Audio>& pieces);
Audio summed(Audio one, const Audio& other);
Audio scaled(Audio audio, float gain);

float largest_difference(const Audio& one, const Audio& other);
float largest_step(const Audio& audio);
float peak(const Audio& audio);
double rms(const Audio& audio);
double db(double gain);
// One channel in both.
Audio side(const Audio& audio, int channel);
// What is left of the left channel once a sine of this pitch has been taken out, in dB below that sine.
double impurity(const Audio& audio, double hertz);

// Only glibc tells. Elsewhere it is 0.
std::size_t heap_in_use();

// How many seeds the laws are tried on: ATTACCA_ROUNDS, or 40.
int rounds();

struct Heard {
    std::string type;
    std::string name;
    std::int64_t frame = 0;
    std::string player = "main";
    bool operator==(const Heard&) const = default;
};

using Story = std::vector<std::pair<std::string, std::int64_t>>;
using Names = std::vector<std::string>;

struct Take {
    Audio audio;
    std::vector<Heard> events;

    [[nodiscard]] float gain(std::int64_t frame, int channel) const { return audio.at((2 * frame) + channel) / level; }
    [[nodiscard]] std::vector<std::int64_t> frames(const std::string& type) const;
    [[nodiscard]] std::vector<std::string> names(const std::string& type) const;
    [[nodiscard]] Story story(const std::string& type = "state") const;
    // Whether `piece` is all that sounds from `frame` on.
    [[nodiscard]] testing::AssertionResult plays(std::int64_t frame, const Audio& piece, float tolerance = 1e-6F) const;
};

// Renders the next frames. A block of 0 stands for blocks of random sizes.
Take listen(const attacca::v1::Engine& engine, std::int64_t frames, int block = 512);

// Likewise, and gives the worker its turn after each block.
Take listen_live(const attacca::v1::Engine& engine, std::int64_t frames, std::int64_t block = 500);

// A folder in memory.
class Rig : public testing::Test {
public:
    Rig();

    // The ending picks the format. A .wav holds floats unless `format` is given.
    void write(const std::string& name, const Audio& audio, int sample_rate = rate, int format = 0);
    // A WAV with a loop of its own.
    void write_looped(const std::string& name, const Audio& audio, std::uint32_t start, std::uint32_t end);
    std::string& file(const std::string& name) { return files_[name]; }
    [[nodiscard]] const attacca_files* files() const { return &callbacks_; }

    // The same, with leave to stream.
    [[nodiscard]] const attacca_files* lasting_files() const { return &lasting_callbacks_; }
    // Lines for the top of a score. Their audio makes it too large to be held, and takes the room for small pieces.
    std::string write_ballast();
    void copy_to(const std::string& folder) const;

    // Fails the test if the score is refused.
    attacca::v1::Score compile(const std::string& text, bool streams = false);
    // Its errors and warnings.
    std::string complaints(const std::string& text);
    // An engine with no thread, to which the cues have been sent.
    attacca::v1::Engine start(const attacca::v1::Score& score, const std::string& cues = "",
                              attacca_config config = {});
    Take perform(const std::string& text, const std::string& cues, std::int64_t frames, attacca_config config = {});

private:
    std::map<std::string, std::string> files_;
    attacca_files callbacks_{};
    attacca_files lasting_callbacks_{};
};

// Two segments a and b with a state each, at 120 BPM, starting in a.
std::string two_pieces(const std::string& rest, const std::string& a_keys = "", const std::string& b_keys = "");

}  // namespace rig
