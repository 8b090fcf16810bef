#include <nlohmann/json.hpp>

#include <format>
#include <print>

#include "embedded.hpp"
#include "page.hpp"
#include "session.hpp"
#include "staged_file.hpp"
#include "tools.hpp"

namespace cli {
namespace {

using namespace attacca::authoring;

// Browsers refuse a string of much more than this in base 64.
constexpr std::size_t largest_bank = std::size_t{300} << 20;

std::string bank_of(const Options& options) {
    PackOptions packing = options.packing;
    packing.permissive = true;
    packing.streaming = PackOptions::Streaming::never;
    std::string bank;
    const auto write = [&](std::string_view bytes) {
        if (bank.size() + bytes.size() > largest_bank)
            throw Failure{"a page holds up to 300 MB of music; try --codec vorbis, or a lower --quality"};
        bank += bytes;
    };
    const auto guard = [&](const std::string& input) { protect(input, options.output); };
    with_progress([&](const auto& progress) { return pack(options.score, packing, guard, write, progress); });
    return bank;
}

// Made from the bank, so that it holds none of the composer's own folders.
std::string description_of(const std::string& bank, const Options& options) {
    const auto score = attacca::Score::from_text(bank, "music.bank");
    require(score);
    nlohmann::ordered_json model = model_of(*score, options);
    nlohmann::ordered_json waveforms = nlohmann::ordered_json::object();
    for (const auto& segment : model["contract"]["segments"]) {
        for (const auto& part : segment["parts"]) {
            const std::string file = part["file"];
            if (!waveforms.contains(file)) waveforms[file] = waveform_of(*score, file);
        }
    }
    return json_text({{"model", model}, {"waveforms", waveforms}});
}

}  // namespace

void share(const Options& options) {
    check_quality(options.packing);
    const auto files = embedded_files();
    if (!files.contains("web/attacca.wasm"))
        throw Failure{"this build has no web engine; 'scripts/build web' adds it, and the released programs have it"};
    const std::string bank = bank_of(options);
    StagedFile page{options.output};
    page.write(std::format(R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>Attacca</title>
<link rel="icon" href="data:,"><style>{}</style><body>
<p id="loading" class="empty" role="status">Loading the music…</p>)",
                           files.at("studio/studio.css")));
    // In base 64, nothing from the score can be taken for markup.
    const auto hold = [&](const char* id, std::string_view bytes) {
        page.write(std::format(R"(<script type="application/octet-stream" id="{}">{}</script>)", id, base64(bytes)));
    };
    hold("description", description_of(bank, options));
    hold("bank", bank);
    hold("engine", files.at("web/attacca.wasm"));
    hold("worklet", files.at("studio/worklet.js"));
    page.write(std::format("<script>{}</script>\n<script type=\"text/plain\" id=\"notices\">\n{}</script>\n",
                           files.at("studio/shared.js"), files.at("web/NOTICES.txt")));
    page.commit();
    if (options.output != "-")
        std::println("Wrote {}. It opens in a browser, with no server.", printable(options.output));
}

}  // namespace cli
