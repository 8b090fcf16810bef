#include <algorithm>
#include <format>
#include <map>

#include "authoring/auditing/subject.hpp"
#include "authoring/project.hpp"
#include "authoring/workers.hpp"
#include "compiler/residence.hpp"

namespace attacca::authoring {
namespace {

// A score with up to this much audio is decoded once, rather than for each scene.
constexpr std::size_t most_decoded = std::size_t{192} << 20;

void listen_to_recordings(Score& score, Subject& subject, Diagnostics& diagnostics, const Progress& progress) {
    std::size_t size = 0;
    for (const Recording& recording : score.recordings.all())
        size += bytes_in(recording.frames, recording.clip->facts.storage);
    auto heard = for_each_index(score.recordings.size(), progress, [&](std::size_t index) {
        std::shared_ptr<const Clip>& clip = score.recordings[ClipId::at(index)].clip;
        if (clip->codec && size <= most_decoded) clip = decoded_whole(*clip).value_or(clip);
        return features_of(*clip);
    });
    for (const ClipId id : score.recordings.ids()) {
        if (!heard[id.index]) report_unplayable(score, id, heard[id.index].error(), diagnostics);
        subject.features.push_back(std::move(heard[id.index]).value_or(Features{}));
    }
}

void compare_states(Subject& subject) {
    const Score& score = *subject.score;
    std::map<std::tuple<PlayerId, SegmentId, PlaylistId, StingerId, std::vector<float>>, StateId> seen;
    for (std::size_t index = 0; index < score.states.size(); ++index) {
        const StateId id = StateId::at(index);
        const State& state = score.states[id];
        subject.levels.push_back(fullest_levels(score, id));
        const std::tuple sound{state.player, state.music.segment, state.music.playlist, state.stinger,
                               subject.levels.back()};
        subject.twins.push_back(seen.try_emplace(sound, id).first->second);
    }
}

}  // namespace

const char* name_of(Severity severity) {
    return std::array{"error", "warning", "note"}[static_cast<std::size_t>(severity)];
}

std::size_t Audit::count(Severity severity) const {
    return static_cast<std::size_t>(std::ranges::count(findings, severity, &Finding::severity));
}

Place Subject::line_of(std::string_view section, std::string_view name) const {
    const Node* table = document.find(section);
    const Node* entry = table != nullptr ? table->find(name) : nullptr;
    return entry != nullptr ? entry->key_place : Place{};
}

std::string Subject::file_of(ClipId clip) const {
    const std::string& path = score->recordings[clip].path;
    return path.starts_with(folder) ? path.substr(folder.size()) : path;
}

void Overs::add(std::span<const float> samples) {
    const bool news = peak_of(samples) > std::min(peak, 1.0F);
    for (std::size_t index = 0; news && index < samples.size(); ++index) {
        const float height = std::abs(samples[index]);
        count += height > 1 ? 1 : 0;
        if (height <= peak) continue;
        peak = height;
        peak_at = frames + static_cast<std::int64_t>(index / 2);
    }
    frames += std::ssize(samples) / 2;
}

std::optional<Finding> Overs::finding(const std::string& where, Place line, const Scene& scene) const {
    // Lossy audio overshoots by a little, for a few samples, which no one hears.
    const double over = decibels_of(peak);
    if (over < 0.05) return std::nullopt;
    const double share = static_cast<double>(count) / static_cast<double>(2 * frames);
    const double at = static_cast<double>(peak_at) / scene.rate;
    return Finding{
        "clipping",
        share > 0.01 || over > 6 ? Severity::error : Severity::warning,
        std::format("{} peaks {:.1f} dB over full scale, with {} samples over", where, over, count),
        std::format("Lower the music bus's 'gain' by {:.0f} dB, or give the bus a 'limit'.", std::ceil(over + 0.5)),
        line,
        scene.excerpt(at)};
}

Finding click_finding(double height, const std::string& where, std::string advice, Place line, const Scene& scene,
                      double at) {
    return {
        "seam-click",
        height > 0.3 ? Severity::error : Severity::warning,
        std::format("{} clicks: the wave jumps by {:.2f}, which is {:.0f} dBFS", where, height, decibels_of(height)),
        std::move(advice),
        line,
        scene.excerpt(at)};
}

void gather(Audit& audit, std::vector<Findings> lists) {
    for (Findings& list : lists) std::ranges::move(list, std::back_inserter(audit.findings));
}

Result<Audit> audit(const std::string& path, const Progress& progress) {
    auto project = open_project(path);
    if (!project) return pass_on(project);
    Audit audit{path, project->inputs()};
    check_expectations(*project->score, project->diagnostics);
    for (const Diagnostic& each : project->diagnostics.list()) {
        audit.findings.push_back({"score", each.is_error ? Severity::error : Severity::warning, each.message,
                                  "'attacca check' says this too.", each.place});
    }

    Diagnostics again{path};
    Subject subject{nullptr, project->score, whole_document(project->source, again).value_or(Node{})};
    audit.files = again.files();
    subject.folder = path_beside(path, "");
    listen_to_recordings(*project->score, subject, again, part_of(progress, 0, 0.4));
    if (again.errors() > 0) return fail(again.text());
    subject.score = std::make_shared<const Score>(at_rest(*project->score));
    if (!subject.score->recordings.empty())
        subject.rate = std::clamp(subject.score->recordings.all().front().rate, 16000, 96000);
    compare_states(subject);

    audit_stems(subject, audit, part_of(progress, 0.4, 0.45));
    audit_seams(subject, audit, part_of(progress, 0.45, 0.5));
    audit_states(subject, audit, part_of(progress, 0.5, 0.75));
    audit_changes(subject, audit, part_of(progress, 0.75, 0.97));
    audit_stingers(subject, audit, part_of(progress, 0.97, 1));
    audit_ducks(subject, audit);
    std::ranges::stable_sort(audit.findings, {},
                             [](const Finding& each) { return std::pair{each.severity, each.line}; });
    return audit;
}

}  // namespace attacca::authoring
