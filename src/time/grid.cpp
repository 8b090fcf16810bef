#include "time/grid.hpp"

#include <algorithm>
#include <cmath>

namespace attacca {
namespace {

// A time this close below a beat is on it: far less than a frame, far more than a rounding error.
constexpr double hair = 1e-9;

int beats_in(const Section& section) { return static_cast<int>(section.meter.groups.size()); }

double notes_in(const Section& section, int beat) {
    const auto index = static_cast<std::size_t>(beat);
    return section.meter.groups[index] * (section.stretches.empty() ? 1 : section.stretches[index]);
}

double notes_before(const Section& section, int beat) {
    double notes = 0;
    for (int each = 0; each < beat; ++each) notes += notes_in(section, each);
    return notes;
}

template <class Range, class Value, class Key = std::identity>
std::size_t last_at_or_before(const Range& range, Value value, Key key = {}) {
    const auto after = std::ranges::upper_bound(range, value, {}, key);
    return static_cast<std::size_t>(std::max<std::ptrdiff_t>(after - range.begin() - 1, 0));
}

}  // namespace

double Section::bar_seconds() const { return notes_before(*this, beats_in(*this)) * note_seconds(); }

Grid::Grid(std::vector<Section> sections) : sections_(std::move(sections)), start_seconds_{0}, start_beats_{0} {
    for (std::size_t index = 1; index < sections_.size(); ++index) {
        const Section& before = sections_[index - 1];
        const int bars = sections_[index].bar - before.bar;
        start_seconds_.push_back(start_seconds_.back() + (bars * before.bar_seconds()));
        start_beats_.push_back(start_beats_.back() + (bars * beats_in(before)));
    }
}

std::size_t Grid::section_of_bar(int bar) const { return last_at_or_before(sections_, bar, &Section::bar); }

std::size_t Grid::section_at(double seconds) const { return last_at_or_before(start_seconds_, seconds + hair); }

int Grid::beats_before(Count count) const {
    const std::size_t index = section_of_bar(count.bar);
    return start_beats_[index] + ((count.bar - sections_[index].bar) * beats_in(sections_[index])) + count.beat;
}

Count Grid::beat_number(int beats) const {
    const std::size_t index = last_at_or_before(start_beats_, beats);
    const int into = beats - start_beats_[index];
    const int each = beats_in(sections_[index]);
    const int bars = (into / each) - (into % each < 0 ? 1 : 0);
    return {sections_[index].bar + bars, into - (bars * each)};
}

Count Grid::next_beat(Count count) const { return beat_number(beats_before(count) + 1); }

double Grid::seconds_of(Count count) const {
    const Count beat = beat_number(beats_before(count));
    const std::size_t index = section_of_bar(beat.bar);
    const Section& section = sections_[index];
    const double notes = notes_before(section, beat.beat) + (count.fraction * notes_in(section, beat.beat));
    return start_seconds_[index] + ((beat.bar - section.bar) * section.bar_seconds()) +
           (notes * section.note_seconds());
}

double Grid::seconds_of(const Position& position, double sample) const {
    const Duration& more = position.more;
    const double plain = more.musical() ? 0 : more.seconds({.sample = sample});
    if (!position.musical()) return plain;

    const double bars = position.bars + (more.unit == Unit::bars ? more.amount : 0);
    const double beats = more.unit == Unit::beats ? more.amount : 0;
    const auto bar = static_cast<int>(bars);
    const auto beat = static_cast<int>(beats);
    return seconds_of({bar, beat, beats - beat}) + ((bars - bar) * sections_[section_of_bar(bar)].bar_seconds()) +
           plain;
}

Count Grid::count_at(double seconds) const {
    const std::size_t index = section_at(seconds);
    const Section& section = sections_[index];
    const double into = seconds - start_seconds_[index];
    const double bars = std::floor((into + hair) / section.bar_seconds());
    double rest = into - (bars * section.bar_seconds());
    Count count{section.bar + static_cast<int>(bars)};
    while (true) {
        const double length = notes_in(section, count.beat) * section.note_seconds();
        count.fraction = rest > hair ? rest / length : 0;
        if (rest + hair < length || count.beat + 1 == beats_in(section)) break;
        rest -= length;
        ++count.beat;
    }
    return count;
}

Count Grid::beat_from(double seconds) const {
    const Count count = count_at(seconds);
    return count.fraction > 0 ? next_beat(count) : count;
}

Tempo Grid::tempo_at(double seconds, Tempo otherwise) const {
    if (sections_.empty()) return otherwise;
    const Section& section = sections_[section_at(seconds)];
    return {section.bar_seconds() / beats_in(section), section.bar_seconds(), otherwise.sample};
}

}  // namespace attacca
