#include "live.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "device.hpp"
#include "keys.hpp"
#include "terminal.hpp"
#include "watcher.hpp"

namespace cli {
namespace {

using namespace std::chrono_literals;

constexpr double meter_floor_db = -60;
constexpr int meter_cells = 30;

std::string place_line(const attacca_position& place) {
    std::string line = *place.state != '\0' ? place.state : "(no state)";
    if (*place.segment != '\0') line += std::format("  ·  {}", place.segment);
    if (place.beat > 0) {
        line += std::format("  ·  bar {} beat {}  ", place.bar, place.beat);
        for (int beat = 1; beat <= place.beats_in_bar; ++beat) line += beat == place.beat ? "●" : "○";
        line += std::format("  {:g} BPM", place.tempo);
    } else if (*place.segment != '\0') {
        line += std::format("  ·  {:.1f} s", place.seconds);
    }
    if (place.speed != 1) line += std::format("  ×{:.2f}", place.speed);
    return line + (place.paused != 0 ? "  (paused)" : "");
}

std::string pending_line(const attacca_position& place, std::uint32_t rate) {
    if (place.pending_frame < 0) return "";
    std::string line = std::format("→ {} lands in {:.1f} s", place.pending_state,
                                   static_cast<double>(place.pending_frame - place.frame) / rate);
    if (place.rule_line > 0) line += std::format(", by the rule on line {}", place.rule_line);
    if (place.transition_line > 0) line += std::format(", through the transition on line {}", place.transition_line);
    return line;
}

// With more stems than fit on a screen, those that are sounding.
void add_meters(std::vector<std::string>& lines, const attacca_snapshot& snapshot) {
    constexpr std::uint32_t most_listed = 12;
    const auto stems = attacca::items(snapshot.stems);
    const auto parameters = attacca::items(snapshot.parameters);
    std::size_t width = 0;
    for (const auto& names : {stems, parameters}) {
        for (const char* name : names) width = std::max(width, std::min<std::size_t>(width_of(name), 30) + 2);
    }
    for (std::size_t index = 0; index < stems.size(); ++index) {
        const double db = 20 * std::log10(std::max<double>(snapshot.stem_peaks[index], 1e-9));
        if (db <= meter_floor_db && stems.size() > most_listed) continue;
        lines.push_back(padded(stems[index], width) + gauge(1 - (db / meter_floor_db), meter_cells) +
                        (db > meter_floor_db ? std::format(" {:3.0f} dB", db) : ""));
    }
    for (std::size_t index = 0; index < parameters.size(); ++index) {
        lines.push_back(std::format("{}{:.3g}", padded(parameters[index], width), snapshot.parameter_values[index]));
    }
}

std::vector<std::string> picture(const attacca_snapshot& snapshot, std::uint32_t rate,
                                 const std::vector<std::string>& legend) {
    std::vector<std::string> lines{""};
    for (const attacca_position* place : std::span{snapshot.players, snapshot.player_count}) {
        lines.push_back((snapshot.player_count > 1 ? std::format("{}: ", place->player) : "") + place_line(*place));
        if (place == snapshot.position || place->pending_frame >= 0) lines.push_back(pending_line(*place, rate));
    }
    if (snapshot.pushed.count > 0) {
        lines.emplace_back("pushed:");
        for (const char* name : attacca::items(snapshot.pushed)) lines.back() += std::format("  {}", name);
    }
    add_meters(lines, snapshot);
    if (!legend.empty()) lines.emplace_back();
    lines.insert(lines.end(), legend.begin(), legend.end());
    return lines;
}

void tell_of_events(const attacca::Engine& engine, std::uint32_t rate, Panel& panel) {
    while (const auto event = engine.poll_event()) {
        if (event->type != ATTACCA_EVENT_STATE && event->type != ATTACCA_EVENT_STINGER) continue;
        panel.say(timed_line(static_cast<double>(event->frame) / rate,
                             std::format("  ♪ {} {}", attacca_event_type_name(event->type), event->name)));
    }
}

void follow_edits(Watcher& watcher, const attacca::Engine& engine, Keys& keys, Panel& panel) {
    const auto news = watcher.poll(engine);
    if (!news) return;
    const bool refused = news->score.get() == nullptr;
    std::string report = news->report;
    if (!report.empty() && !report.ends_with('\n')) report += '\n';
    panel.say(report + (refused ? "The old music plays on." : "Reloaded, from the next bar."));
    if (!refused) keys.bind(news->score);
}

}  // namespace

std::string timed_line(double seconds, const std::string& text) {
    const auto tenths = std::llround(seconds * 10);
    return std::format("{}:{:02}.{}  {}", tenths / 600, tenths / 10 % 60, tenths % 10, text);
}

void perform(const Options& options, Session& session, std::optional<std::int64_t> length,
             const std::vector<Remark>& remarks) {
    const attacca::Engine& engine = session.engine();
    if (length) require(engine.send({.type = ATTACCA_DO_PAUSE, .fade_out = farewell_seconds, .frame = *length}));
    const std::int64_t end = length.value_or(INT64_MAX);
    session.send_cues(0, end);
    Keys keys;
    keys.bind(session.score());
    // A cue file cannot say that the score changed.
    std::optional<Watcher> watcher;
    if (options.files == nullptr && options.record.empty()) watcher.emplace(options.score, session.score());
    const Device device{engine, options.rate, options.block};
    const Keyboard keyboard;
    Panel panel;

    auto remark = remarks.begin();
    for (bool going = true; going && !interrupted();) {
        if (device.lost()) throw Failure{"the sound device has gone away"};
        const attacca::Snapshot snapshot = engine.snapshot();
        const std::int64_t now = snapshot->position->frame;
        session.send_cues(now, end);
        for (; remark != remarks.end() && remark->seconds * options.rate <= static_cast<double>(now); ++remark) {
            panel.say(timed_line(remark->seconds, remark->text));
        }
        tell_of_events(engine, options.rate, panel);
        if (watcher) follow_edits(*watcher, engine, keys, panel);
        // A tour steers itself.
        const bool steered = keyboard.present() && remarks.empty();
        panel.draw(picture(*snapshot, options.rate, steered ? keys.legend() : std::vector<std::string>{}));
        going = now < end;
        for (const char key : keyboard.read(40ms)) {
            if (key == 'q' || key == 'Q') going = false;
            if (steered) keys.press(key, engine);
        }
    }
    bow_out(engine, options);
}

}  // namespace cli
