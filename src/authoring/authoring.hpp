#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostics.hpp"
#include "base/paths.hpp"
#include "base/result.hpp"

// What a composer's tools do. A game links none of it. An error's message is whole lines, ready to print.
namespace attacca::authoring {

// Told how much is done, from 0 to 1, on the calling thread. It may throw to give up.
using Progress = std::function<void(double)>;

// A draft's first line points to this file beside it.
inline constexpr std::string_view schema_file = "attacca.schema.json";

struct Draft {
    std::string text;
    // What was found, and what was left out or needs a look.
    std::vector<std::string> summary;
    std::vector<std::string> caveats;
    // The compiler's errors and warnings, if it has any.
    std::string diagnostics;
    bool loads = false;
};

// A score for the audio in a folder, to be saved there as `path`.
Result<Draft> draft_for_folder(const std::string& folder, const std::string& path, const Progress& progress);
// A score, to be saved as `path`, from a Godot resource or an OAML project.
Result<Draft> import_score(const std::string& source, const std::string& path);

struct PackOptions {
    enum class Codec : std::uint8_t { keep, flac, vorbis, light };
    enum class Streaming : std::uint8_t { automatic, always, never };
    Codec codec = Codec::keep;
    // From 0 to 10.
    std::optional<double> quality;
    Streaming streaming = Streaming::automatic;
    bool permissive = false;
};

struct Packed {
    std::size_t files = 0;
    std::size_t streams = 0;
    std::size_t bytes_held = 0;
};

using Write = std::function<void(std::string_view)>;
// `guard` is shown the path of each file that was read, before anything is written.
Result<Packed> pack(const std::string& path, const PackOptions& options,
                    const std::function<void(const std::string&)>& guard, const Write& write, const Progress& progress);

// A few seconds of interleaved stereo.
struct Excerpt {
    std::vector<float> samples;
    int rate = 0;
    // Where in it to listen, in seconds.
    double mark = 0;

    [[nodiscard]] std::string as_ogg() const;
};

enum class Severity : std::uint8_t { error, warning, note };
const char* name_of(Severity severity);

struct Finding {
    std::string kind;
    Severity severity = Severity::warning;
    // Where and how much; and what to do.
    std::string message;
    std::string advice;
    Place line{};
    // Empty if there is nothing to hear.
    std::function<Excerpt()> excerpt{};
};

struct Loudness {
    std::string state;
    // LUFS and dBTP; none for silence.
    std::optional<double> loudness{};
    std::optional<double> true_peak{};
};

struct Wait {
    std::string from;
    std::string to;
    double seconds = 0;
    Place line{};
};

struct Audit {
    std::string path;
    // The paths of the score and all that it names.
    std::vector<std::string> inputs;
    // The gravest first.
    std::vector<Finding> findings;
    std::vector<Loudness> states;
    // Those that are not at once, the longest first.
    std::vector<Wait> waits;
    std::size_t seams = 0;
    std::size_t changes = 0;
    std::size_t stingers = 0;
    // The score and the files that it includes, by the numbers that places give them.
    std::vector<std::string> files;

    [[nodiscard]] const std::string& file_of(Place place) const {
        return files.at(static_cast<std::size_t>(place.file));
    }
    [[nodiscard]] std::size_t count(Severity severity) const;
    [[nodiscard]] std::string json() const;
    [[nodiscard]] std::string html() const;
};

Result<Audit> audit(const std::string& path, const Progress& progress);

std::string base64(std::string_view bytes);

}  // namespace attacca::authoring
