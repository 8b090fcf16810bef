#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "authoring/listening/features.hpp"
#include "authoring/scene.hpp"
#include "compiler/document.hpp"

// What the parts of an audit share.
namespace attacca::authoring {

using Findings = std::vector<Finding>;

struct Subject {
    // At rest, and as it was written.
    std::shared_ptr<const Score> score;
    std::shared_ptr<const Score> written;
    Node document;
    // For each recording.
    std::vector<Features> features{};
    // For each state: its stems' levels at its loudest, and the state before it that sounds the same, or itself.
    std::vector<std::vector<float>> levels{};
    std::vector<StateId> twins{};
    int rate = 48000;

    [[nodiscard]] Place line_of(std::string_view section, std::string_view name) const;
    // As the score writes it.
    [[nodiscard]] std::string file_of(ClipId clip) const;
    std::string folder{};
};

void audit_seams(const Subject& subject, Audit& audit, const Progress& progress);
void audit_stems(const Subject& subject, Audit& audit, const Progress& progress);
void audit_states(const Subject& subject, Audit& audit, const Progress& progress);
void audit_changes(const Subject& subject, Audit& audit, const Progress& progress);
void audit_stingers(const Subject& subject, Audit& audit, const Progress& progress);
// Needs the states' loudness.
void audit_ducks(const Subject& subject, Audit& audit);

// What rendered audio has over full scale.
struct Overs {
    float peak = 0;
    std::int64_t peak_at = 0;
    std::int64_t count = 0;
    std::int64_t frames = 0;

    void add(std::span<const float> samples);
    // `where` is such as "the state 'combat'".
    [[nodiscard]] std::optional<Finding> finding(const std::string& where, Place line, const Scene& scene) const;
};

Finding click_finding(double height, const std::string& where, std::string advice, Place line, const Scene& scene,
                      double at);
void gather(Audit& audit, std::vector<Findings> lists);

}  // namespace attacca::authoring
