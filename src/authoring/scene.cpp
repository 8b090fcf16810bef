#include "authoring/scene.hpp"

#include <algorithm>
#include <format>
#include <numeric>

#include "engine/engine.hpp"
#include "score/resolver.hpp"

namespace attacca::authoring {
namespace {

std::vector<float> levels_in(const Score& score, StateId state, const Situation& situation) {
    const LayerSet active = resolve_layers(score, situation);
    std::vector<float> levels(score.stems.size());
    for (const StemId stem : stems_of(score, score.states[state].music)) {
        double driven = 0;
        if (const GainCurveId id = score.stems[stem].curve) {
            for (const Mapping& curve : score.gain_curves[id].curves) driven += curve.at(situation.values);
        }
        levels[stem.index] = stem_level(score, state, active, stem, false) * math::gain_of_db(driven);
    }
    return levels;
}

// Tries one change at a time, and keeps those that add to the sound.
Situation fullest_situation(const Score& score, StateId state) {
    constexpr std::size_t most_tried = 8;
    Situation best = score.situation_in(state);
    double most = -1;
    const auto attempt = [&](const Situation& situation) {
        const std::vector<float> levels = levels_in(score, state, situation);
        const double power = std::inner_product(levels.begin(), levels.end(), levels.begin(), 0.0);
        if (power <= most) return;
        most = power;
        best = situation;
    };
    attempt(best);
    Situation tagged = best;
    for (const TagId tag : score.tags.ids()) tagged.tags.set(tag.index);
    attempt(tagged);
    for (const ParameterId id : score.parameters.ids()) {
        const Parameter& parameter = score.parameters[id];
        std::vector<double> values{parameter.low, parameter.high};
        for (std::size_t index = 0; index < parameter.range_lows.size();
             index += 1 + (parameter.range_lows.size() / most_tried))
            values.push_back(parameter.clamped(parameter.range_lows[index]));
        for (const double value : values) {
            tagged.values = best.values;
            for (Situation situation : {best, tagged}) {
                situation.values[id.index] = value;
                attempt(situation);
            }
        }
    }
    return best;
}

SegmentId add_segment(Score& into, const Score& from, Segment segment, const char* name) {
    for (Part& part : segment.parts) {
        part.stem = into.stems.declare(from.stems.name(part.stem));
        part.bus = Score::master;
        part.takes.resize(1);
        const ClipId clip = part.takes.front().clip;
        part.takes.front().clip = into.recordings.declare(from.recordings.name(clip));
        into.recordings[part.takes.front().clip] = from.recordings[clip];
        part.draw = {};
    }
    segment.chords.clear();
    segment.successors.clear();
    segment.markers.clear();
    into.longest_pickup = std::max(into.longest_pickup, segment.pickup);
    const SegmentId id = into.segments.declare(name);
    into.segments[id] = std::move(segment);
    return id;
}

}  // namespace

void Scene::cue(double at, Cue given) {
    given.at = Frame{frame_at(at)};
    cues.push_back(std::move(given));
}

void Scene::open_in(StateId state, double position) {
    const Situation fullest = fullest_situation(*score, state);
    for (const ParameterId id : score->parameters.ids())
        cue(0, {.type = CommandType::set, .name = score->parameters.name(id), .value = fullest.values[id.index]});
    for (const TagId id : score->tags.ids()) {
        if (fullest.tags[id.index] && id.index < limits::tags_set) cue(0, {CommandType::tag, score->tags.name(id)});
    }

    cue(0, {CommandType::state, score->states.name(state)});
    if (position > 0)
        cue(0, {.type = CommandType::seek,
                .name = std::format("{:.9f} s", position),
                .player = score->players.name(score->states[state].player)});
}

void Scene::render(const std::function<void(std::span<const float>)>& listener) const {
    constexpr std::int64_t block = 8192;
    // The first state is the start state, so that no transition or bridge comes into it.
    const auto started = std::make_shared<Score>(*score);
    const auto first = std::ranges::find(cues, CommandType::state, &Cue::type);
    if (const StateId state = first != cues.end() ? score->states.find(first->name) : StateId{}) {
        started->players[score->states[state].player].start = state;
        started->states[state].stinger = {};
    }
    Engine engine{{.clock = {rate}, .own_thread = false, .store = store}, started};
    for (const Cue& each : cues) std::ignore = engine.send(each);
    std::vector<float> samples;
    for (std::int64_t left = frame_at(seconds); left > 0; left -= block) {
        samples.resize(static_cast<std::size_t>(2 * std::min(left, block)));
        std::ignore = engine.renderer().render_offline({nullptr, samples.data()}, {std::ssize(samples) / 2});
        listener(samples);
    }
}

std::vector<float> Scene::render() const {
    std::vector<float> all;
    all.reserve(static_cast<std::size_t>(2 * frame_at(seconds)));
    render([&](std::span<const float> samples) { all.insert(all.end(), samples.begin(), samples.end()); });
    return all;
}

std::function<Excerpt()> Scene::excerpt(double mark) const {
    constexpr double before = 1.5;
    constexpr double after = 3;
    Scene scene = *this;
    scene.seconds = mark + after;
    scene.store = nullptr;
    return [scene, mark] {
        Excerpt excerpt{{}, scene.rate, std::min(mark, double{before})};
        std::int64_t unwanted = 2 * scene.frame_at(mark - excerpt.mark);
        scene.render([&](std::span<const float> samples) {
            const auto skipped = static_cast<std::ptrdiff_t>(std::min<std::int64_t>(unwanted, std::ssize(samples)));
            unwanted -= skipped;
            excerpt.samples.insert(excerpt.samples.end(), samples.begin() + skipped, samples.end());
        });
        // Its own ends must not sound like the fault.
        const std::size_t size = excerpt.samples.size();
        const auto ramp = static_cast<float>(2 * scene.frame_at(0.02));
        for (std::size_t index = 0; index < size; ++index) {
            const std::size_t from_edge = std::min(mark > 0 ? index : size, size - 1 - index);
            excerpt.samples[index] *= std::min(1.0F, static_cast<float>(from_edge) / ramp);
        }
        return excerpt;
    };
}

Samples samples_of(std::span<const float> audio) {
    return {std::as_bytes(audio).data(), std::ssize(audio) / 2, Storage::floats};
}

float peak_of(std::span<const float> audio) { return best_kernels().peak_of_floats(audio.data(), audio.size() / 2); }

Score at_rest(Score score) {
    for (const PlayerId id : score.players.ids()) score.players[id].start = {};
    score.rules.clear();
    for (const SegmentId id : score.segments.ids()) {
        score.segments[id].end = {};
        for (Part& part : score.segments[id].parts) part.chance.reset();
    }
    for (const PlaylistId id : score.playlists.ids()) {
        score.playlists[id].end = {};
        for (Item& item : score.playlists[id].items) item.when = {};
    }
    return score;
}

Scene scene_of_segments(const Score& score, const Segment& first, const Segment* sequel, bool joined_as_playlist) {
    const auto alone = std::make_shared<Score>();
    alone->tempo = score.tempo;
    Music music{add_segment(*alone, score, first, "first"), {}};
    if (sequel != nullptr) {
        const SegmentId second = add_segment(*alone, score, *sequel, "second");
        if (joined_as_playlist) {
            const PlaylistId list = alone->playlists.declare("both");
            alone->playlists[list].items = {Item{.music = music}, Item{.music = {second, {}}}};
            music = {{}, list};
        } else {
            alone->segments[music.segment].successors = {{second}};
        }
    }
    alone->states[alone->states.declare("only")].music = music;
    return {alone, 0, std::max(alone->recordings.all().front().rate, limits::lowest_output_rate)};
}

std::vector<float> fullest_levels(const Score& score, StateId state) {
    return levels_in(score, state, fullest_situation(score, state));
}

}  // namespace attacca::authoring
