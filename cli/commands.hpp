#pragma once

#include <attacca/attacca.h>

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "authoring/authoring.hpp"

namespace cli {

using attacca::native_path;
using attacca::utf8_path;

inline constexpr int faulty_input = 1;
inline constexpr int wrong_call = 2;

// Ends the command. An empty message means that the cause has been printed already.
struct Failure : std::runtime_error {
    explicit Failure(const std::string& message, int exit_status = faulty_input)
        : std::runtime_error(message), status(exit_status) {}
    int status;
};

struct Options {
    std::string score;
    std::string cues;
    // Null reads from disk.
    const attacca_files* files = nullptr;
    std::optional<double> seconds;
    std::uint32_t rate = 48000;
    std::uint32_t block = 512;
    std::uint64_t seed = 0;
    std::uint32_t cache = 64;

    std::string output;
    std::string events;
    std::string record;

    bool json = false;
    std::string state;
    std::vector<std::string> settings;
    std::vector<std::string> tags;

    attacca::authoring::PackOptions packing;

    int port = 0;
    bool no_browser = false;
};

void render(const Options& options);
void play(const Options& options);
void demo(Options options);
void check(const Options& options);
void layers(const Options& options);
void init(const Options& options);
void import_score(const Options& options);
void schema(const Options& options);
void audit(const Options& options);
void pack(const Options& options);
void studio(const Options& options);
void share(const Options& options);

}  // namespace cli
