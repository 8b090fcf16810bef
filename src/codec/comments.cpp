#include <cmath>
#include <format>
#include <map>
#include <string>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "codec/formats.hpp"

namespace attacca {

void adopt_loop(ClipFacts& facts, LoopPoints loop) {
    // Some editors write the end one frame late.
    if (loop.end == facts.frames + 1) loop.end = facts.frames;
    if (loop.start >= 0 && loop.start < loop.end && loop.end <= facts.frames) {
        facts.loop = loop;
        return;
    }
    facts.warnings.push_back(std::format("its loop points, {} to {}, do not fit its {} frames and are ignored",
                                         loop.start, loop.end, facts.frames));
}

void adopt_tempo(ClipFacts& facts, double tempo) {
    if (tempo >= limits::slowest_tempo && tempo <= limits::fastest_tempo) facts.tempo = tempo;
}

void adopt_comment_block(ClipFacts& facts, Bytes block) {
    ByteReader reader{block};
    // The encoder's name.
    reader.text();
    std::vector<std::string_view> comments;
    for (std::int64_t left = reader.number(4); left > 0 && reader; --left) comments.push_back(reader.text());
    adopt_comments(facts, comments);
}

void adopt_comments(ClipFacts& facts, std::span<const std::string_view> comments) {
    std::map<std::string, std::int64_t> points;
    for (const std::string_view comment : comments) {
        const std::size_t equals = comment.find('=');
        if (equals == std::string_view::npos) continue;
        std::string key = lower_case(comment.substr(0, equals));
        std::erase(key, '_');
        const auto value = parse_number(trimmed(comment.substr(equals + 1)));
        if (key == "bpm" && value) adopt_tempo(facts, *value);
        if (key != "loopstart" && key != "looplength" && key != "loopend") continue;
        if (!value || *value != std::floor(*value) || std::abs(*value) > 1e12) {
            facts.warnings.push_back(
                std::format("its comment '{}' is not a number of frames, so its loop points are ignored", comment));
            return;
        }
        points[key] = static_cast<std::int64_t>(*value);
    }
    if (points.empty()) return;
    LoopPoints loop{points["loopstart"], facts.frames};
    if (points["loopend"] != 0) loop.end = points["loopend"];
    if (points["looplength"] != 0) loop.end = loop.start + points["looplength"];
    adopt_loop(facts, loop);
}

}  // namespace attacca
