#pragma once

#include <cstddef>
#include <vector>

#include "time/duration.hpp"

namespace attacca {

struct Meter {
    // Notes in each beat: {1, 1, 1, 1} for 4/4, {2, 2, 3} for 2+2+3/8.
    std::vector<int> groups{1, 1, 1, 1};
    int note = 4;
    bool operator==(const Meter&) const = default;
};

// The tempo and meter from one bar on. Bars count from 0 here.
struct Section {
    int bar = 0;
    double tempo = 120;
    Meter meter;
    // For a bar in which the tempo changes: how much longer than at `tempo` each beat lasts.
    std::vector<double> stretches{};
    bool operator==(const Section&) const = default;

    [[nodiscard]] bool runs_like(const Section& other) const {
        return tempo == other.tempo && meter == other.meter && stretches == other.stretches;
    }

    [[nodiscard]] double note_seconds() const { return 240 / (tempo * meter.note); }
    [[nodiscard]] double bar_seconds() const;
};

// A beat and how far through it. Bars and beats count from 0 here.
struct Count {
    int bar = 0;
    int beat = 0;
    double fraction = 0;

    void fields(this auto& self, auto& visit) {
        visit("bar", self.bar);
        visit("beat", self.beat);
    }
};

// Tempo and meter over time. Times are seconds from the start of bar 1, and the last section goes on for ever.
class Grid {
public:
    Grid() = default;
    // The first section starts at bar 0, and the rest follow in order.
    explicit Grid(std::vector<Section> sections);
    bool operator==(const Grid&) const = default;

    [[nodiscard]] const std::vector<Section>& sections() const { return sections_; }
    // False for music with no tempo, where only `seconds_of` and `tempo_at` may be called.
    explicit operator bool() const { return !sections_.empty(); }
    [[nodiscard]] const Section& section_of(int bar) const { return sections_[section_of_bar(bar)]; }

    // A beat past the bar's last runs on into the next bar.
    [[nodiscard]] double seconds_of(Count count) const;
    [[nodiscard]] double seconds_of(const Position& position, double sample) const;
    [[nodiscard]] Count count_at(double seconds) const;
    [[nodiscard]] Count next_beat(Count count) const;
    // The first beat at or after `seconds`.
    [[nodiscard]] Count beat_from(double seconds) const;
    // Beats from the start of bar 1.
    [[nodiscard]] int beats_before(Count count) const;
    [[nodiscard]] Count beat_number(int beats) const;
    // `otherwise`, with the beat and the bar replaced if there is a tempo.
    [[nodiscard]] Tempo tempo_at(double seconds, Tempo otherwise) const;

private:
    [[nodiscard]] std::size_t section_of_bar(int bar) const;
    [[nodiscard]] std::size_t section_at(double seconds) const;

    std::vector<Section> sections_;
    std::vector<double> start_seconds_;
    std::vector<int> start_beats_;
};

}  // namespace attacca
