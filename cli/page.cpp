#include "page.hpp"

#include <cmath>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "session.hpp"

namespace cli {

nlohmann::ordered_json model_of(const attacca::Score& score, const Options& options) {
    const auto path = std::filesystem::absolute(native_path(options.score)).lexically_normal();
    const auto title = path.stem() == "score" ? path.parent_path().filename() : path.stem();
    return {{"title", utf8_path(title)}, {"rate", options.rate}, {"contract", contract_of(score)}};
}

// In hundredths of the file's own peak, so that a quiet stem can be read too.
nlohmann::ordered_json waveform_of(const attacca::Score& score, const std::string& file) {
    std::vector<float> peaks(1000);
    require(score.waveform(file.c_str(), peaks));
    const float loudest = std::max(std::ranges::max(peaks), 0.01F);
    auto heights = nlohmann::ordered_json::array();
    for (const float peak : peaks) heights.push_back(std::lround(100 * peak / loudest));
    return heights;
}

}  // namespace cli
