#include <algorithm>
#include <format>
#include <set>

#include "authoring/auditing/subject.hpp"
#include "authoring/file_names.hpp"
#include "authoring/listening/edges.hpp"
#include "authoring/workers.hpp"

// Where a pass ends and the next begins.
namespace attacca::authoring {
namespace {

constexpr double seam_lead_seconds = 4;

struct Seam {
    SegmentId from;
    SegmentId to;
    bool in_playlist = false;
    auto operator<=>(const Seam&) const = default;

    [[nodiscard]] bool loops() const { return from == to && !in_playlist; }
};

// The segments that an item can start with, or end with.
std::vector<SegmentId> edges_of(const Score& score, Music music, bool first) {
    if (!music.playlist) return music.segment ? std::vector{music.segment} : std::vector<SegmentId>{};
    const Playlist& playlist = score.playlists[music.playlist];
    if (playlist.order != Order::sequence) return score.segments_of(music);
    return edges_of(score, (first ? playlist.items.front() : playlist.items.back()).music, first);
}

void add_seams(const Score& score, const Playlist& playlist, std::set<Seam>& seams) {
    // Of a long shuffled list, each item is heard into this many others.
    constexpr std::size_t most_sequels = 8;
    const auto join = [&](const Item& one, const Item& other) {
        for (const SegmentId from : edges_of(score, one.music, false)) {
            for (const SegmentId to : edges_of(score, other.music, true)) seams.insert({from, to, true});
        }
    };
    const std::size_t count = playlist.items.size();
    for (std::size_t index = 0; index < count; ++index) {
        const Item& item = playlist.items[index];
        if (item.repeat != 1 && item.music.segment) seams.insert({item.music.segment, item.music.segment});
        if (playlist.crossfade.amount > 0 || item.repeat == Item::forever) continue;
        const bool in_order = playlist.order == Order::sequence;
        if (in_order && index + 1 == count && !playlist.loops) continue;
        const std::size_t sequels = in_order ? 1 : std::clamp<std::size_t>(count - 1, 1, most_sequels);
        for (std::size_t step = 1; step <= sequels; ++step) join(item, playlist.items[(index + step) % count]);
    }
}

std::vector<Seam> seams_of(const Score& score) {
    std::set<Seam> seams;
    for (const StateId state : score.states.ids()) {
        const Music music = score.states[state].music;
        for (const SegmentId id : music.segment ? score.segments_of(music) : std::vector<SegmentId>{}) {
            if (score.segments[id].plain_loop()) seams.insert({id, id});
            for (const Successor& next : score.segments[id].successors) seams.insert({id, next.segment});
        }
    }
    for (const PlaylistId id : score.playlists.ids()) add_seams(score, score.playlists[id], seams);
    return {seams.begin(), seams.end()};
}

// A seam, rendered.
struct Join {
    Scene scene;
    double at = 0;
    std::vector<float> audio;

    Join(const Score& score, Segment first, const Segment* sequel, bool in_playlist) {
        first.loops = first.loops || sequel == nullptr;
        scene = scene_of_segments(score, first, sequel, in_playlist);
        const double position = std::max(0.0, first.length - seam_lead_seconds);
        at = position > 0 ? seam_lead_seconds : first.pickup + first.length;
        scene.seconds = at + 2;
        scene.open_in(StateId{0}, position);
        audio = scene.render();
    }

    [[nodiscard]] std::optional<double> click() const {
        return click_at(samples_of(audio), scene.rate, scene.frame_at(at));
    }
    [[nodiscard]] std::optional<Hole> hole() const {
        return hole_at(samples_of(audio), scene.rate, scene.frame_at(at));
    }
};

// Whether a recording falls silent at a stroke anywhere but near its ends, as a gated or sampled part does.
bool has_sudden_rests(const Features& features) {
    const std::vector<float>& levels = features.levels;
    for (std::size_t index = 10; index + 50 < levels.size(); ++index) {
        if (decibels(levels[index]) > -50 && decibels(levels[index + 2]) < -68) {
            const auto rest = std::span{levels}.subspan(index + 2);
            if (std::ranges::any_of(rest, [](float level) { return decibels(level) > -50; })) return true;
        }
    }
    return false;
}

bool is_dropout(const std::optional<Hole>& hole) { return hole && hole->seconds >= 0.008 && hole->level_before > -45; }

Finding gap_finding(const Hole& hole, const std::string& where, Place line, const Join& join) {
    return {"gap",
            Severity::warning,
            std::format("{} has {:.0f} ms of silence", where, 1000 * hole.seconds),
            "Export it to the exact bar, with no padding or fade at either end; or set 'bars' and 'loop_start'.",
            line,
            join.scene.excerpt(join.at)};
}

void check_stems_of_loop(const Subject& subject, SegmentId id, Findings& findings) {
    const Score& score = *subject.score;
    const std::string& name = score.segments.name(id);
    const Place line = subject.line_of("segments", name);
    Segment solo = score.segments[id];
    for (const Part& part : score.segments[id].parts) {
        for (const Take& take : part.takes) {
            solo.parts = {part};
            solo.parts.front().takes = {take};
            const Join join{score, solo, nullptr, false};
            const std::string where =
                std::format("the loop seam of '{}' in the segment '{}'", subject.file_of(take.clip), name);
            if (const auto hole = join.hole();
                is_dropout(hole) && !has_sudden_rests(subject.features[take.clip.index])) {
                findings.push_back(gap_finding(hole.value_or(Hole{}), where, line, join));
            } else if (const auto height = join.click()) {
                findings.push_back(click_finding(
                    *height, where,
                    solo.loop_start > 0
                        ? "Give the segment a 'crossfade' of 10 ms, or export it with its tail and set 'bars'."
                        : "Export it with its tail and set 'bars', or export it twice over and set 'loop_start' to the "
                          "second time.",
                    line, join.scene, join.at));
            }
        }
    }
}

// Short, and dies away to nothing; or short, and named as a sting.
bool sounds_like_a_sting(const Subject& subject, SegmentId id) {
    const Segment& segment = subject.score->segments[id];
    if (segment.length > 15 || segment.loop_start > 0) return false;
    Features all;
    for (const Part& part : segment.parts) all.add(subject.features[part.takes.front().clip.index]);
    const double end = segment.pickup + segment.length;
    const double fall = all.level_between(0, end / 2) - all.level_between(end - std::max(0.5, end / 8), end);
    const bool named = std::ranges::any_of(subject.score->states.ids(),
                                           [&](StateId state) {
                                               return subject.score->states[state].music.segment == id &&
                                                      read_file_name(subject.score->states.name(state)).is_sting();
                                           }) ||
                       read_file_name(subject.score->segments.name(id)).is_sting();
    return (fall > 25 && segment.length < 10) || (named && (fall > 10 || segment.length < 8));
}

Findings check_seam(const Subject& subject, const Seam& seam) {
    const Score& score = *subject.score;
    const std::string& name = score.segments.name(seam.from);
    const Place line = subject.line_of("segments", name);
    const Join join{score, score.segments[seam.from], seam.loops() ? nullptr : &score.segments[seam.to],
                    seam.in_playlist};
    if (seam.loops() && sounds_like_a_sting(subject, seam.from)) {
        return {{"sting-loops", Severity::warning,
                 std::format("the segment '{}' sounds like a sting, but goes round every {:.1f} s", name,
                             score.segments[seam.from].length),
                 "Give it 'loop = false', or make it a stinger.", line, join.scene.excerpt(join.at)}};
    }
    Findings findings;
    if (seam.loops()) check_stems_of_loop(subject, seam.from, findings);
    const std::string where = seam.loops()
                                  ? std::format("the loop seam of the segment '{}'", name)
                                  : std::format("the join from '{}' to '{}'", name, score.segments.name(seam.to));
    const bool rests = std::ranges::any_of(score.segments[seam.from].parts, [&](const Part& part) {
        return has_sudden_rests(subject.features[part.takes.front().clip.index]);
    });
    const auto hole = join.hole();
    // Silence between the songs of a playlist is as it should be.
    if (hole && findings.empty() && (seam.loops() ? hole->seconds > 1.5 : is_dropout(hole) && !rests)) {
        findings.push_back(gap_finding(*hole, where, line, join));
    } else if (const auto height = seam.loops() ? std::nullopt : join.click()) {
        findings.push_back(click_finding(*height, where,
                                         "Export the first with its tail and set 'bars', or give the playlist a "
                                         "'crossfade' of 5 ms, which brings the next downbeat that much early.",
                                         line, join.scene, join.at));
    }
    return findings;
}

}  // namespace

void audit_seams(const Subject& subject, Audit& audit, const Progress& progress) {
    const std::vector<Seam> seams = seams_of(*subject.score);
    audit.seams = seams.size();
    gather(audit, for_each_index(seams.size(), progress,
                                 [&](std::size_t index) { return check_seam(subject, seams[index]); }));
}

}  // namespace attacca::authoring
