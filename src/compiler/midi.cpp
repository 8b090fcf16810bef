#include "compiler/midi.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <map>

#include "base/text.hpp"

namespace attacca {
namespace {

constexpr const char* damaged = "it is cut short or damaged";

// Times are in quarter notes from the start of the file.
struct Conducting {
    std::map<double, double> tempos{{0, 120}};
    std::map<double, Meter> meters{{0, {}}};
    std::multimap<double, std::string> markers;
};

std::int64_t varying_number(ByteReader& reader) {
    std::int64_t value = 0;
    for (int count = 0; count < 4; ++count) {
        const std::int64_t byte = reader.number(1);
        value = (value * 128) + (byte % 128);
        if (byte < 128) break;
    }
    return value;
}

// The file holds whole microseconds, so 140 comes back as 140.00014, which would drift from the audio.
double tempo_of(std::int64_t microseconds) {
    const double exact = 6e7 / static_cast<double>(microseconds);
    const double typed = std::round(exact * 100) / 100;
    return std::abs((6e7 / typed) - static_cast<double>(microseconds)) < 1 ? typed : exact;
}

Result<> take_meta(std::int64_t type, Bytes data, double time, Conducting& notes) {
    ByteReader fields{data, std::endian::big};
    if (type == 0x51) {
        const double tempo = tempo_of(std::max<std::int64_t>(fields.number(3), 1));
        if (tempo > limits::fastest_tempo) return fail(std::format("its tempo of {:g} is past the limit", tempo));
        notes.tempos[time] = tempo;
    } else if (type == 0x58) {
        const std::int64_t count = fields.number(1);
        const std::int64_t power = fields.number(1);
        if (count < 1 || count > limits::notes_in_bar || power > 6)
            return fail("it holds a meter that is past the limit");
        notes.meters[time] = {std::vector<int>(static_cast<std::size_t>(count), 1), 1 << power};
    } else if ((type == 0x06 || type == 0x07) && !trimmed(text_of(data)).empty()) {
        if (notes.markers.size() < limits::markers_in_file)
            notes.markers.emplace(time, as_utf8(trimmed(text_of(data).substr(0, text_of(data).find('\0')))));
    }
    return {};
}

Result<> read_track(ByteReader track, double ticks_in_quarter, Conducting& notes) {
    std::int64_t ticks = 0;
    std::int64_t running = 0;
    while (!track.rest().empty()) {
        ticks += varying_number(track);
        const std::int64_t status = track.number(1);
        if (status >= 0xF0) {
            const std::int64_t type = status == 0xFF ? track.number(1) : 0;
            const Bytes data = track.take(static_cast<std::uint64_t>(varying_number(track)));
            if (!track || type == 0x2F) break;
            if (auto taken = take_meta(type, data, static_cast<double>(ticks) / ticks_in_quarter, notes); !taken)
                return taken;
            continue;
        }
        if (status >= 0x80) running = status;
        if (running == 0) return fail(damaged);
        track.take((running >= 0xC0 && running < 0xE0 ? 0U : 1U) + (status >= 0x80 ? 1U : 0U));
    }
    if (!track) return fail(damaged);
    return {};
}

Result<Conducting> read_conducting(Bytes file) {
    ByteReader reader{file, std::endian::big};
    if (text_of(reader.take(4)) != "MThd") return fail("it is not a Standard MIDI File");
    ByteReader header{bytes_of(reader.text()), std::endian::big};
    const std::int64_t type = header.number(2);
    std::int64_t tracks = header.number(2);
    const std::int64_t division = header.number(2);
    if (!header || division == 0) return fail(damaged);
    if (type > 1 || division >= 0x8000)
        return fail("export it as type 0 or 1, timed in beats rather than in SMPTE frames");
    Conducting notes;
    while (tracks > 0) {
        const bool is_track = text_of(reader.take(4)) == "MTrk";
        const ByteReader track{bytes_of(reader.text()), std::endian::big};
        if (!reader) return fail(damaged);
        if (!is_track) continue;
        if (const auto read = read_track(track, static_cast<double>(division), notes); !read) return pass_on(read);
        --tracks;
    }
    return notes;
}

constexpr double hair = 1e-6;

// Quarter notes to seconds.
class TempoCurve {
public:
    explicit TempoCurve(const std::map<double, double>& tempos) {
        for (const auto& [quarter, tempo] : tempos) {
            if (points_.empty() || tempo != points_.back().tempo)
                points_.push_back({quarter, points_.empty() ? 0 : seconds_at(quarter), tempo});
        }
    }

    struct Point {
        double quarter;
        double seconds;
        double tempo;
    };

    [[nodiscard]] const Point& at(double value, double Point::* key = &Point::quarter) const {
        return *std::prev(std::ranges::upper_bound(points_, std::max(value, 0.0), {}, key));
    }
    [[nodiscard]] double last_change() const { return points_.back().quarter; }

    [[nodiscard]] double seconds_at(double quarter) const {
        return at(quarter).seconds + ((quarter - at(quarter).quarter) * 60 / at(quarter).tempo);
    }

    [[nodiscard]] double quarter_at(double seconds) const {
        const Point& point = at(seconds, &Point::seconds);
        return point.quarter + ((seconds - point.seconds) * point.tempo / 60);
    }

private:
    std::vector<Point> points_;
};

double quarters_in(const Meter& meter) { return 4.0 * static_cast<double>(meter.groups.size()) / meter.note; }

Section section_for(int bar, double begin, const Meter& meter, const TempoCurve& curve) {
    const double length = quarters_in(meter);
    if (&curve.at(begin + hair) == &curve.at(begin + length - hair)) return {bar, curve.at(begin + hair).tempo, meter};
    Section section{bar, 60 * length / (curve.seconds_at(begin + length) - curve.seconds_at(begin)), meter};
    for (std::size_t beat = 0; beat < meter.groups.size(); ++beat) {
        const double from = begin + (4.0 * static_cast<double>(beat) / meter.note);
        section.stretches.push_back((curve.seconds_at(from + (4.0 / meter.note)) - curve.seconds_at(from)) /
                                    section.note_seconds());
    }
    return section;
}

}  // namespace

Result<TempoMap> read_tempo_map(Bytes file, Duration pickup, double sample) {
    const auto notes = read_conducting(file);
    if (!notes) return pass_on(notes);
    const TempoCurve curve{notes->tempos};
    const auto meter_at = [&](double quarter) { return std::prev(notes->meters.upper_bound(quarter + hair)); };
    const Meter& opening = notes->meters.begin()->second;
    const double origin = pickup.musical()
                              ? pickup.amount * (pickup.unit == Unit::bars ? quarters_in(opening) : 4.0 / opening.note)
                              : curve.quarter_at(pickup.seconds({.sample = sample}));

    std::vector<Section> sections;
    const double last_change = std::max(curve.last_change(), notes->meters.rbegin()->first);
    double begin = origin;
    for (int bar = 0; bar < limits::bars; ++bar) {
        const Meter& meter = meter_at(begin)->second;
        const double end = begin + quarters_in(meter);
        if (meter_at(end - (2 * hair))->second != meter)
            return fail(
                std::format("its meter changes in the middle of bar {}; if that is a pickup, give 'pickup'", bar + 1));
        Section section = section_for(bar, begin, meter, curve);
        if (sections.empty() || !section.runs_like(sections.back())) sections.push_back(std::move(section));
        if (begin + hair >= last_change) break;
        begin = end;
    }

    TempoMap map{Grid{std::move(sections)}, {}, curve.seconds_at(origin)};
    for (const auto& [quarter, name] : notes->markers)
        map.markers.emplace_back(name, curve.seconds_at(quarter) - map.pickup);
    return map;
}

}  // namespace attacca
