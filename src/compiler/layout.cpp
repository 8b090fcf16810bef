#include <algorithm>
#include <cmath>
#include <format>

#include "compiler/build.hpp"

namespace attacca {
namespace {

// Audio that runs on for longer than this is the piece going on.
constexpr double longest_tail = 15;

struct FileLoop {
    double start = 0;
    double end = 0;
};

template <class Visit>
void each_take(const Score& score, Segment& segment, Visit visit) {
    for (Part& part : segment.parts) {
        for (Take& take : part.takes) visit(take, score.recordings[take.clip]);
    }
}

// The loop points that end last. A short file that loops whole says nothing about the longer stems beside it.
std::optional<FileLoop> own_loop(const Score& score, Segment& segment, double longest) {
    std::optional<FileLoop> found;
    each_take(score, segment, [&](const Take&, const Recording& recording) {
        const auto& points = recording.clip->facts.loop;
        if (!points) return;
        if (*points == LoopPoints{0, recording.frames} && recording.seconds() < longest - segment.slack()) return;
        const double rate = recording.rate;
        const FileLoop loop{static_cast<double>(points->start) / rate, static_cast<double>(points->end) / rate};
        if (!found || loop.end > found->end) found = loop;
    });
    return found;
}

std::optional<double> bar_line_near(const Segment& segment, double seconds) {
    if (!segment.grid) return std::nullopt;
    const double bar_line = segment.grid.seconds_of({segment.grid.count_at(seconds + segment.slack()).bar});
    return std::abs(bar_line - seconds) <= segment.slack() ? std::optional{bar_line} : std::nullopt;
}

void fit(const Segment& segment, bool at_own_loop_end, const Recording& recording, Take& take) {
    const double body = recording.seconds() - segment.pickup;
    const double slack = std::max(segment.slack(), 2.001 / recording.rate);
    const auto& own = recording.clip->facts.loop;
    const bool has_release =
        segment.loops && own && own->end < recording.frames &&
        (static_cast<double>(own->end) / recording.rate) - segment.pickup >= segment.length - slack;
    const bool goes_on = (segment.loops || segment.end) && body > segment.length + longest_tail;
    const bool rings = segment.tail ? *segment.tail > 0 : !at_own_loop_end && !has_release && !goes_on;
    take.fit = !rings && body > segment.length ? Fit::trimmed : Fit::free;
    for (int repeats = 1; repeats <= (segment.pickup > 0 ? 1 : limits::repeats); ++repeats) {
        if (std::abs(body - (segment.length / repeats)) > slack) continue;
        take = {take.clip, Fit::flush, repeats};
        return;
    }
}

}  // namespace

Result<> lay_out(const Score& score, Segment& segment, const Timing& timing) {
    double longest = 0;
    each_take(score, segment, [&](const Take&, const Recording& each) { longest = std::max(longest, each.seconds()); });
    if (segment.pickup >= longest) return fail(std::format("its pickup is longer than its {:.3f} s of audio", longest));

    const std::optional<FileLoop> loop = segment.loops ? own_loop(score, segment, longest) : std::nullopt;
    if (timing.length) {
        segment.length = segment.grid.seconds_of(*timing.length, segment.sample);
    } else {
        const double body = (loop ? loop->end : longest) - segment.pickup;
        segment.length = loop ? body : bar_line_near(segment, body).value_or(body);
    }
    if (timing.loop_start) {
        segment.loop_start = segment.grid.seconds_of(*timing.loop_start, segment.sample);
    } else if (loop && !timing.length) {
        segment.loop_start = std::max(0.0, loop->start - segment.pickup);
    }

    if (loop && !timing.length) {
        // Only a loop that is whole bars at both ends is evened out: any other is exact to its frame as it is.
        const auto start = bar_line_near(segment, segment.loop_start);
        const auto end = bar_line_near(segment, segment.length);
        if (start && end) std::tie(segment.loop_start, segment.length) = std::pair{*start, *end};
    }

    if (segment.length > limits::longest_seconds) return fail("it is longer than the limit of 24 hours");
    if (segment.loop_start > 0 && segment.loop_start >= segment.length) {
        return fail(std::format("its loop_start, at {:.3f} s, is not before its end, at {:.3f} s", segment.loop_start,
                                segment.length));
    }
    if (segment.length - segment.loop_start < limits::shortest_pass) {
        return fail(std::format("a pass lasts {:.3g} ms, which is under the limit of {} ms",
                                1000 * (segment.length - segment.loop_start), 1000 * limits::shortest_pass));
    }
    const bool at_own_loop_end = loop && std::abs(loop->end - segment.pickup - segment.length) <= segment.slack();
    each_take(score, segment, [&](Take& take, const Recording& each) { fit(segment, at_own_loop_end, each, take); });
    return {};
}

}  // namespace attacca
