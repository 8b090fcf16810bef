#include "authoring/listening/pulse.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <complex>
#include <numbers>

namespace attacca::authoring {
namespace {

constexpr double slowest = 60;
constexpr double fastest = 190;
// A coarse search needs steps as fine as the music is long, so it listens to this much, and a fine one to all.
constexpr double coarse_seconds = 40;

std::span<const Onset> opening_of(std::span<const Onset> onsets) {
    const auto end = std::ranges::upper_bound(onsets, onsets.front().seconds + coarse_seconds, {}, &Onset::seconds);
    return {onsets.begin(), end};
}

// A step in tempo that moves the last semiquaver by a small part of itself.
double step_for(std::span<const Onset> onsets) {
    return 2 / std::max(onsets.back().seconds - onsets.front().seconds, 2.0);
}

template <class Merit>
double best_between(double low, double high, double step, Merit merit) {
    std::pair best{-1.0, low};
    for (int count = 0; low + (count * step) <= high; ++count)
        best = std::max(best, {merit(low + (count * step)), low + (count * step)});
    return best.second;
}

template <class Merit>
double refined(std::span<const Onset> onsets, double tempo, Merit merit) {
    const double coarse = step_for(opening_of(onsets));
    const double fine = step_for(onsets);
    tempo = best_between(tempo - coarse, tempo + coarse, fine / 2, merit);
    return best_between(tempo - (fine / 2), tempo + (fine / 2), fine / 40, merit);
}

// How much of the music comes again after this long.
double recurrence(std::span<const Onset> onsets, double lag) {
    double matched = 0;
    double all = 1e-12;
    for (const Onset& onset : onsets) {
        if (onset.seconds + lag > onsets.back().seconds) break;
        all += onset.weight * onset.weight;
        auto other = std::ranges::lower_bound(onsets, onset.seconds + lag - 0.02, {}, &Onset::seconds);
        double strongest = 0;
        for (; other != onsets.end() && other->seconds < onset.seconds + lag + 0.02; ++other)
            strongest = std::max(strongest, other->weight);
        matched += onset.weight * std::min(onset.weight, strongest);
    }
    return matched / all;
}

// How closely onsets keep to a pulse of this period, up to 1.
double pulse_of(std::span<const Onset> onsets, double period) {
    std::complex<double> sum;
    double weight = 1e-12;
    for (const Onset& onset : onsets) {
        const double turns = onset.seconds / period;
        const auto angle = static_cast<float>(2 * std::numbers::pi * (turns - std::floor(turns)));
        sum += onset.weight * std::complex<double>{std::cos(angle), std::sin(angle)};
        weight += onset.weight;
    }
    return std::abs(sum / weight);
}

double beat_merit(std::span<const Onset> onsets, double tempo) {
    const auto at = [&](double times) { return pulse_of(onsets, 60 / tempo / times); };
    return at(1) + std::max((0.8 * at(2)) + (0.6 * at(4)), 0.9 * at(3));
}

struct Candidate {
    FoundTempo found;
    double merit = 0;
};

Candidate judged(const Features& music, double rough) {
    const std::span<const Onset> onsets = music.onsets;
    double tempo = refined(onsets, rough, [&](double each) { return beat_merit(onsets, each); });
    Candidate candidate{{}, beat_merit(onsets, tempo)};
    const double beat = 60 / tempo;
    candidate.merit *= 1 + (recurrence(onsets, beat) + recurrence(onsets, 2 * beat) + recurrence(onsets, 4 * beat)) / 3;
    candidate.merit *= std::exp(-std::pow(std::log2(tempo / 115), 2) / 2);

    // Another tempo will do as well if it drifts no more than this over the whole piece.
    const auto close_to = [&](double other) { return std::abs((other / tempo) - 1) * music.seconds < 0.03; };
    const auto beats = static_cast<unsigned>(std::lround(music.seconds / beat));
    if (const double exact = 60 * beats / music.seconds; (beats % 4 == 0 || beats % 3 == 0) && close_to(exact)) {
        tempo = exact;
        candidate.found.fits_length = true;
        candidate.merit *= std::has_single_bit(beats) ? 1.5 : 1.2;
    }
    const double round = std::round(tempo);
    if (candidate.found.fits_length ? std::abs((round / tempo) - 1) * music.seconds < 0.0001 : close_to(round)) {
        tempo = round;
        candidate.merit *= 1.2;
    }
    candidate.found.tempo = tempo;
    candidate.found.steadiness = steadiness(onsets, tempo);
    return candidate;
}

}  // namespace

double steadiness(std::span<const Onset> onsets, double tempo) {
    double best = 0;
    for (const double times : {1, 2, 3, 4}) best = std::max(best, pulse_of(onsets, 60 / tempo / times));
    return best;
}

double steadiest_tempo(std::span<const Onset> onsets, double low, double high) {
    const auto opening = opening_of(onsets);
    const double rough =
        best_between(low, high, step_for(opening), [&](double each) { return beat_merit(opening, each); });
    return refined(onsets, rough, [&](double each) { return beat_merit(onsets, each); });
}

double luck_of(std::span<const Onset> onsets) {
    double sum = 1e-12;
    double squares = 1e-12;
    for (const Onset& onset : onsets) {
        sum += onset.weight;
        squares += onset.weight * onset.weight;
    }
    return 3 * std::sqrt(squares) / sum;
}

std::optional<FoundTempo> find_tempo(const Features& music) {
    constexpr std::size_t most_candidates = 10;
    if (music.onsets.size() < 8) return std::nullopt;
    const auto opening = opening_of(music.onsets);
    const double step = step_for(opening);
    std::vector<double> merits;
    while (slowest + (static_cast<double>(merits.size()) * step) <= fastest + step)
        merits.push_back(beat_merit(opening, slowest + (static_cast<double>(merits.size()) * step) - step));
    std::vector<std::pair<double, double>> peaks;
    for (std::size_t index = 1; index + 1 < merits.size(); ++index) {
        if (merits[index] > merits[index - 1] && merits[index] >= merits[index + 1])
            peaks.emplace_back(merits[index], slowest + (static_cast<double>(index - 1) * step));
    }
    std::ranges::sort(peaks, std::greater{});
    peaks.resize(std::min(peaks.size(), most_candidates));
    Candidate best;
    for (const auto& [merit, rough] : peaks)
        best = std::max(best, judged(music, rough),
                        [](const Candidate& one, const Candidate& other) { return one.merit < other.merit; });
    if (best.found.steadiness < std::min(0.8, luck_of(music.onsets))) return std::nullopt;
    return best.found;
}

double first_beat(std::span<const Onset> onsets, double tempo) {
    constexpr double blur = 0.015;
    const double beat = 60 / tempo;
    return best_between(-blur, beat - blur, 0.002, [&](double phase) {
        double sum = 0;
        for (const Onset& onset : onsets)
            sum += onset.weight * onset.weight *
                   std::max(0.0, blur - std::abs(std::remainder(onset.seconds - phase, beat)));
        return sum;
    });
}

}  // namespace attacca::authoring
