// Plays one workload on one mixer, and prints what that cost as JSON. run.py makes the tables.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <ctime>
#include <fstream>
#include <map>
#include <numeric>
#include <thread>

#include "player.hpp"

namespace {

double cpu_seconds() {
    timespec time{};
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) + (static_cast<double>(time.tv_nsec) / 1e9);
}

double peak_megabytes() {
    std::ifstream status{"/proc/self/status"};
    for (std::string line; std::getline(status, line);) {
        if (line.starts_with("VmHWM:")) return std::stod(line.substr(6)) / 1024;
    }
    return NAN;
}

void measure(const std::string& mixer, const bench::Workload& workload, int seconds) {
    const std::map makers{std::pair{std::string{"attacca"}, &bench::attacca_player},
                          std::pair{std::string{"miniaudio"}, &bench::miniaudio_player},
                          std::pair{std::string{"openal"}, &bench::openal_player}};
    std::vector<float> samples(2 * static_cast<std::size_t>(workload.block));
    double energy = 0;
    int probes = 0;

    const double began = cpu_seconds();
    const auto player = makers.at(mixer)(workload);
    const double loaded = cpu_seconds();
    for (long frame = 0, second = 0; frame < long{seconds} * bench::rate; frame += workload.block, ++probes) {
        if (frame >= second * bench::rate) player->fade(second++ % 2 != 0);
        player->render(samples);
        energy += samples[0] * samples[0];
    }
    const double ended = cpu_seconds();
    // The level shows that each mixer has played the same music.
    fmt::print(R"({{"version": "{}", "cpu": {}, "load": {}, "megabytes": {}, "level": {}}})"
               "\n",
               player->version(), (ended - began) / seconds * 1e6, (loaded - began) / seconds * 1e6, peak_megabytes(),
               10 * std::log10(energy / probes));
}

}  // namespace

int main(int count, char** arguments) {
    try {
        const std::vector<std::string> words(arguments + 1, arguments + count);
        if (words.size() < 6)
            throw std::runtime_error{"usage: attacca_bench MIXER OPTION SECONDS BLOCK AUDIBLE FILE..."};
        measure(words[0], {{words.begin() + 5, words.end()}, std::stoul(words[4]), words[1], std::stoi(words[3])},
                std::stoi(words[2]));
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
