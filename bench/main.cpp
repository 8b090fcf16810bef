// Plays one workload on one mixer, and prints what that cost as JSON. mixers.py makes the tables.

#include <algorithm>
#include <chrono>
#include <cmath>
#include <fstream>
#include <map>
#include <numeric>
#include <print>
#include <thread>

#include "clocks.hpp"
#include "player.hpp"

namespace {

using bench::process_seconds;
using bench::thread_seconds;

double peak_megabytes() {
    std::ifstream status{"/proc/self/status"};
    for (std::string line; std::getline(status, line);) {
        if (line.starts_with("VmHWM:")) return std::stod(line.substr(6)) / 1024;
    }
    return NAN;
}

// Shows what the measuring itself costs.
class Nothing final : public bench::Player {
public:
    [[nodiscard]] std::string version() const override { return ""; }
    void fade(bool /*to_loud*/) override {}
    void render(std::span<float> samples) override { samples[0] = 1; }
};

std::unique_ptr<bench::Player> no_player(const bench::Workload& /*workload*/) { return std::make_unique<Nothing>(); }

// When it is paced, waiting for the next block is left out, because every mixer would pay the same for it.
void measure(const std::string& mixer, const bench::Workload& workload, int seconds) {
    const std::map makers{std::pair{std::string{"attacca"}, &bench::attacca_player},
                          std::pair{std::string{"nothing"}, &no_player},
                          std::pair{std::string{"miniaudio"}, &bench::miniaudio_player},
                          std::pair{std::string{"openal"}, &bench::openal_player}};
    std::vector<float> samples(2 * static_cast<std::size_t>(workload.block));
    std::vector<float> blocks(workload.paced ? static_cast<std::size_t>(seconds * bench::rate / workload.block) : 1);
    double energy = 0;
    double waiting = 0;
    std::size_t block = 0;

    const double began = process_seconds();
    const auto player = makers.at(mixer)(workload);
    const double loaded = process_seconds();
    const auto start = std::chrono::steady_clock::now();
    for (long frame = 0, second = 0; frame < long{seconds} * bench::rate; frame += workload.block, ++block) {
        if (frame >= second * bench::rate) player->fade(second++ % 2 != 0);
        player->feed();
        if (workload.paced) {
            const double asleep = thread_seconds();
            std::this_thread::sleep_until(start + std::chrono::nanoseconds{frame * 1000000000 / bench::rate});
            const double awake = thread_seconds();
            player->render(samples);
            blocks[block % blocks.size()] = static_cast<float>(thread_seconds() - awake);
            waiting += awake - asleep;
        } else {
            player->render(samples);
        }
        energy += samples[0] * samples[0];
    }
    const double ended = process_seconds();
    std::ranges::sort(blocks);
    // The level shows that each mixer has played the same music.
    std::print(R"({{"version": "{}", "cpu": {}, "load": {}, "megabytes": {}, "level": {}, "mean": {}, "tail": {}}})"
               "\n",
               player->version(), (ended - began - waiting) / seconds * 1e6, (loaded - began) / seconds * 1e6,
               peak_megabytes(), 10 * std::log10(energy / static_cast<double>(block)),
               1e6 * std::accumulate(blocks.begin(), blocks.end(), 0.0) / static_cast<double>(blocks.size()),
               1e6 * blocks[blocks.size() * 999 / 1000]);
}

}  // namespace

int main(int count, char** arguments) {
    try {
        const std::vector<std::string> words(arguments + 1, arguments + count);
        if (words.size() < 8)
            throw std::runtime_error{"usage: attacca_bench MIXER OPTION SECONDS BLOCK PACED AUDIBLE SPEED FILE..."};
        measure(words[0],
                {{words.begin() + 7, words.end()},
                 std::stoul(words[5]),
                 words[1],
                 std::stoi(words[3]),
                 words[4] == "1",
                 std::stod(words[6])},
                std::stoi(words[2]));
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
