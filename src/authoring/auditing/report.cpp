#include <algorithm>
#include <cmath>
#include <format>
#include <nlohmann/json.hpp>
#include <pugixml.hpp>
#include <sstream>

#include "authoring/workers.hpp"
#include "base/text.hpp"

namespace attacca::authoring {
namespace {

constexpr std::size_t most_excerpts = 100;
constexpr std::size_t most_waits_shown = 40;

constexpr const char* style = R"(
:root { color-scheme: light dark; --faint: #8884; --error: #d9483b; --warning: #c98a12; --note: #4d8fd1 }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 860px; margin: 2em auto; padding: 0 1em }
h1 { font-size: 1.5em; margin-bottom: 0; overflow-wrap: anywhere } h2 { font-size: 1.15em; margin-top: 2em }
article { border: 1px solid var(--faint); border-left: 4px solid var(--tone); border-radius: 4px; margin: 1em 0; padding: .6em 1em }
.error { --tone: var(--error) } .warning { --tone: var(--warning) } .note { --tone: var(--note) }
article h3 { color: var(--tone); font-size: .85em; margin: 0 } article p { margin: .3em 0; overflow-wrap: anywhere }
.aside { opacity: .75 } audio { width: 100%; height: 32px }
svg { display: block; width: 100%; height: 84px; margin: .5em 0; background: #8881 }
.wave { fill: #7d8ea3 } .mark { stroke: var(--tone); stroke-width: 2; vector-effect: non-scaling-stroke }
table { border-collapse: collapse } td, th { border-bottom: 1px solid var(--faint); padding: .25em 2em .25em 0; text-align: left }
td { font-variant-numeric: tabular-nums })";

// Built as a tree, so that a name from the score can only ever be text.
pugi::xml_node add(pugi::xml_node parent, const char* tag, const std::string& text = "",
                   const char* style_class = nullptr) {
    pugi::xml_node node = parent.append_child(tag);
    if (style_class != nullptr) node.append_attribute("class") = style_class;
    if (!text.empty()) node.text() = as_utf8(text).c_str();
    return node;
}

void add_row(pugi::xml_node table, const char* cell, std::initializer_list<std::string> texts) {
    const pugi::xml_node row = add(table, "tr");
    for (const std::string& text : texts) add(row, cell, text);
}

struct Exhibit {
    std::string outline;
    std::string audio;
    double mark = 0;
};

Exhibit exhibit_of(const Excerpt& excerpt) {
    constexpr std::size_t columns = 800;
    const std::span samples{excerpt.samples};
    float peak = 1e-3F;
    for (const float sample : samples) peak = std::max(peak, std::abs(sample));
    std::string top;
    std::string bottom;
    for (std::size_t column = 0; column < columns && samples.size() >= columns; ++column) {
        const auto [low, high] =
            std::ranges::minmax(samples.subspan(column * samples.size() / columns, samples.size() / columns));
        top += std::format("{},{:.1f} ", column, 49.6 - (48 * high / peak));
        bottom.insert(0, std::format("{},{:.1f} ", column, 50.4 - (48 * low / peak)));
    }
    return {top + bottom, base64(excerpt.as_ogg()),
            excerpt.mark * excerpt.rate * 2 * columns / static_cast<double>(samples.size())};
}

void add_finding(pugi::xml_node body, const Audit& audit, const Finding& finding, const Exhibit& exhibit) {
    const std::string file = finding.line.file > 0 ? " of " + audit.file_of(finding.line) : "";
    const pugi::xml_node article = add(body, "article", "", name_of(finding.severity));
    add(article, "h3",
        std::format("{} · {}{}", name_of(finding.severity), finding.kind,
                    finding.line.line > 0 ? std::format(" · line {}{}", finding.line.line, file) : ""));
    std::string sentence = finding.message + '.';
    if (sentence[0] >= 'a' && sentence[0] <= 'z') sentence[0] = static_cast<char>(sentence[0] - 'a' + 'A');
    add(article, "p", sentence);
    add(article, "p", finding.advice, "aside");
    if (exhibit.audio.empty()) return;
    pugi::xml_node picture = add(article, "svg");
    picture.append_attribute("viewBox") = "0 0 800 100";
    picture.append_attribute("preserveAspectRatio") = "none";
    add(picture, "polygon", "", "wave").append_attribute("points") = exhibit.outline.c_str();
    add(picture, "path", "", "mark").append_attribute("d") = std::format("M{:.1f} 0v100", exhibit.mark).c_str();
    pugi::xml_node player = add(article, "audio");
    player.append_attribute("controls") = "";
    player.append_attribute("src") = ("data:audio/ogg;base64," + exhibit.audio).c_str();
}

nlohmann::ordered_json tenths(std::optional<double> value) {
    return value ? nlohmann::ordered_json(std::round(*value * 10) / 10) : nlohmann::ordered_json();
}

}  // namespace

std::string Audit::json() const {
    using Json = nlohmann::ordered_json;
    Json all{{"findings", Json::array()}, {"states", Json::array()}, {"waits", Json::array()}};
    for (const Finding& each : findings) {
        all["findings"].push_back({{"kind", each.kind},
                                   {"severity", name_of(each.severity)},
                                   {"message", each.message},
                                   {"advice", each.advice},
                                   {"file", file_of(each.line)},
                                   {"line", each.line.line},
                                   {"playable", static_cast<bool>(each.excerpt)}});
    }
    for (const Loudness& each : states)
        all["states"].push_back(
            {{"name", each.state}, {"lufs", tenths(each.loudness)}, {"true_peak", tenths(each.true_peak)}});
    for (const Wait& each : waits)
        all["waits"].push_back({{"from", each.from},
                                {"to", each.to},
                                {"seconds", std::round(each.seconds * 1000) / 1000},
                                {"file", file_of(each.line)},
                                {"line", each.line.line}});
    return all.dump(2, ' ', false, Json::error_handler_t::replace);
}

std::string Audit::html() const {
    pugi::xml_document page;
    page.append_child(pugi::node_doctype).set_value("html");
    pugi::xml_node root = page.append_child("html");
    root.append_attribute("lang") = "en";
    const pugi::xml_node head = add(root, "head");
    add(head, "meta").append_attribute("charset") = "utf-8";
    const std::string title = "Audit of " + path.substr(path.find_last_of("/\\") + 1);
    add(head, "title", title);
    add(head, "style", style);
    const pugi::xml_node body = add(root, "body");
    add(body, "h1", title);
    add(body, "p",
        std::format("Errors: {}. Warnings: {}. Heard: {} seams, {} changes of state, {} stingers.",
                    count(Severity::error), count(Severity::warning), seams, changes, stingers),
        "aside");

    const auto exhibits = for_each_index(
        findings.size(), [](double) {},
        [&](std::size_t index) {
            return findings[index].excerpt && index < most_excerpts ? exhibit_of(findings[index].excerpt()) : Exhibit{};
        });
    for (std::size_t index = 0; index < findings.size(); ++index)
        add_finding(body, *this, findings[index], exhibits[index]);
    if (findings.empty()) add(body, "p", "Nothing was found that a listener would object to.");

    add(body, "h2", "Loudness, with each state at its fullest");
    pugi::xml_node table = add(body, "table");
    add_row(table, "th", {"State", "LUFS", "True peak, dBTP"});
    const auto figure = [](std::optional<double> value) { return value ? std::format("{:.1f}", *value) : "silent"; };
    for (const Loudness& each : states)
        add_row(table, "td", {each.state, figure(each.loudness), figure(each.true_peak)});
    add(body, "h2", "The longest waits");
    if (waits.empty()) add(body, "p", "Every change is at once.");
    table = add(body, "table");
    if (!waits.empty()) add_row(table, "th", {"From", "To", "Seconds", "Line"});
    for (const Wait& each : std::span{waits}.first(std::min(waits.size(), most_waits_shown)))
        add_row(table, "td", {each.from, each.to, std::format("{:.2f}", each.seconds), std::to_string(each.line.line)});

    std::ostringstream text;
    page.save(text, "", pugi::format_raw | pugi::format_no_declaration | pugi::format_no_empty_element_tags);
    return text.str();
}

}  // namespace attacca::authoring
