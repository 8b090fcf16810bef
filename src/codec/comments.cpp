#include <cmath>
#include <format>
#include <map>
#include <string>

#include <algorithm>
#include <array>
#include "base/limits.hpp"
#include "base/text.hpp"
#include "codec/formats.hpp"

namespace attacca {
namespace {

enum class LoopTag : std::uint8_t { start, end, length };

struct Spelling {
    std::string_view key;
    LoopTag tag;
    bool in_milliseconds = false;
};

constexpr std::array loop_tags{
    Spelling{"loopstart", LoopTag::start}, Spelling{"loopbegin", LoopTag::start},
    Spelling{"looppoint", LoopTag::start}, Spelling{"loopms", LoopTag::start, true},
    Spelling{"loopend", LoopTag::end},     Spelling{"looplength", LoopTag::length},
};

// A whole number is frames. One with a point or a colon is a time, unless only frames would fit the file.
std::optional<std::int64_t> frames_in(std::string_view text, bool milliseconds, const ClipFacts& facts) {
    const auto number = text.contains(':') ? parse_clock_time(text) : parse_number(text);
    if (!number || std::abs(*number) > 1e12) return std::nullopt;
    const double as_time = *number * facts.rate / (milliseconds ? 1000 : 1);
    const bool whole = *number == std::floor(*number) && !text.contains(':') && !milliseconds;
    const bool is_frames = whole && (!text.contains('.') || as_time > static_cast<double>(facts.frames + 1));
    return std::llround(is_frames ? *number : as_time);
}

}  // namespace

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
    std::map<LoopTag, std::int64_t> points;
    bool readable = true;
    for (const std::string_view comment : comments) {
        const std::size_t equals = comment.find('=');
        if (equals == std::string_view::npos) continue;
        std::string key = lower_case(comment.substr(0, equals));
        std::erase_if(key, [](char letter) { return letter == '_' || letter == '-' || letter == ' '; });
        const std::string_view value = trimmed(comment.substr(equals + 1));
        if (const auto tempo = parse_number(value); tempo && key == "bpm") adopt_tempo(facts, *tempo);
        if (!key.starts_with("loop")) continue;
        const auto known = std::ranges::find(loop_tags, key, &Spelling::key);
        if (known == loop_tags.end()) {
            facts.warnings.push_back(std::format("its comment '{}' is not a loop tag that Attacca knows", comment));
        } else if (const auto frames = frames_in(value, known->in_milliseconds, facts)) {
            points[known->tag] = *frames;
        } else {
            facts.warnings.push_back(std::format(
                "its comment '{}' is not a number of frames or a time, so its loop points are ignored", comment));
            readable = false;
        }
    }
    if (points.empty() || !readable) return;
    LoopPoints loop{points[LoopTag::start], facts.frames};
    if (points[LoopTag::end] != 0) loop.end = points[LoopTag::end];
    if (points[LoopTag::length] != 0) loop.end = loop.start + points[LoopTag::length];
    adopt_loop(facts, loop);
}

}  // namespace attacca
