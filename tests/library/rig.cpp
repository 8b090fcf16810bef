#include "rig.hpp"

#include "allocations.hpp"

#include <sndfile.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdio>
#include <format>
#include <fstream>
#include <numbers>
#include <random>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace rig {
namespace {

int format_for(const std::string& name) {
    if (name.ends_with(".ogg")) return SF_FORMAT_OGG | SF_FORMAT_VORBIS;
    if (name.ends_with(".opus")) return SF_FORMAT_OGG | SF_FORMAT_OPUS;
    if (name.ends_with(".mp3")) return SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III;
    if (name.ends_with(".flac")) return SF_FORMAT_FLAC | SF_FORMAT_PCM_16;
    if (name.ends_with(".aif")) return SF_FORMAT_AIFF | SF_FORMAT_PCM_16;
    return SF_FORMAT_WAV | SF_FORMAT_FLOAT;
}

std::string encoded(const Audio& audio, int sample_rate, int format, SF_INSTRUMENT* instrument) {
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> scratch{std::tmpfile(), std::fclose};
    SF_INFO info{.samplerate = sample_rate, .channels = 2, .format = format};
    SNDFILE* sound = sf_open_fd(fileno(scratch.get()), SFM_WRITE, &info, SF_FALSE);
    if (sound == nullptr) throw std::runtime_error{sf_strerror(nullptr)};
    // With clipping on, whole-number formats are scaled by a power of two, and so come back exactly.
    sf_command(sound, SFC_SET_CLIPPING, nullptr, SF_TRUE);
    if (instrument != nullptr) sf_command(sound, SFC_SET_INSTRUMENT, instrument, sizeof *instrument);
    for (std::size_t at = 0; at < audio.size(); at += 8192) {
        sf_write_float(sound, audio.data() + at,
                       static_cast<sf_count_t>(std::min<std::size_t>(8192, audio.size() - at)));
    }
    sf_close(sound);
    std::fseek(scratch.get(), 0, SEEK_END);
    std::string bytes(static_cast<std::size_t>(std::ftell(scratch.get())), '\0');
    std::fseek(scratch.get(), 0, SEEK_SET);
    bytes.resize(std::fread(bytes.data(), 1, bytes.size(), scratch.get()));
    return bytes;
}

template <class Sample>
Audio made_of(std::int64_t frames, Sample sample) {
    Audio audio(2 * frames);
    for (std::size_t at = 0; at < audio.size(); ++at) {
        const std::size_t frame = at / 2;
        audio[at] = static_cast<float>(sample(static_cast<double>(frame), static_cast<int>(at % 2)));
    }
    return audio;
}

}  // namespace

Audio noise(std::int64_t frames, std::uint32_t seed) {
    std::mt19937 random{seed};
    return made_of(frames, [&](double, int) { return (static_cast<double>(random() % 8192) - 4096) / 32768; });
}

Audio steady(std::int64_t frames, int channel, float height) {
    return made_of(frames, [&](double, int side) { return side == channel ? height : 0; });
}

Audio sine(std::int64_t frames, double hertz, float height, int sample_rate) {
    return made_of(frames, [&](double frame, int) {
        return height * std::sin(2 * std::numbers::pi * hertz * frame / sample_rate);
    });
}

Audio tones(std::int64_t frames) {
    return made_of(frames, [](double frame, int side) {
        const double time = frame / rate;
        const double phase = 2 * std::numbers::pi * time * (1 + (0.02 * time));
        // The bursts make a codec switch between long and short blocks.
        const double burst = std::exp(-60 * std::fmod(time, 0.37)) * std::sin(3100 * phase);
        return 0.1 * (std::sin((220 + (57 * side)) * phase) + std::sin(613 * phase) + burst);
    });
}

Audio slice(const Audio& audio, std::int64_t from, std::int64_t to) {
    if (from < 0 || from > to || 2 * to > std::ssize(audio)) throw std::out_of_range{"the slice is outside the audio"};
    return {audio.begin() + (2 * from), audio.begin() + (2 * to)};
}

Audio joined(const std::vector<Audio>& pieces) {
    Audio audio;
    for (const Audio& piece : pieces) audio.insert(audio.end(), piece.begin(), piece.end());
    return audio;
}

Audio summed(Audio one, const Audio& other) {
    one.resize(std::max(one.size(), other.size()));
    std::transform(other.begin(), other.end(), one.begin(), one.begin(), std::plus{});
    return one;
}

Audio scaled(Audio audio, float gain) {
    for (float& sample : audio) sample *= gain;
    return audio;
}

float peak(const Audio& audio) {
    float most = 0;
    for (const float sample : audio) most = std::isnan(sample) ? INFINITY : std::max(most, std::abs(sample));
    return most;
}

float largest_difference(const Audio& one, const Audio& other) {
    return one.size() == other.size() ? peak(summed(scaled(one, -1), other)) : INFINITY;
}

float largest_step(const Audio& audio) {
    const std::int64_t frames = std::ssize(audio) / 2;
    return largest_difference(slice(audio, 0, frames - 1), slice(audio, 1, frames));
}

double rms(const Audio& audio) {
    double sum = 0;
    for (const double sample : audio) sum += sample * sample;
    return std::sqrt(sum / static_cast<double>(audio.size()));
}

double db(double gain) { return 20 * std::log10(std::max(std::abs(gain), 1e-12)); }

Audio side(const Audio& audio, int channel) {
    return made_of(std::ssize(audio) / 2,
                   [&](double frame, int) { return audio[(2 * static_cast<std::size_t>(frame)) + channel]; });
}

double impurity(const Audio& audio, double hertz) {
    const double step = 2 * std::numbers::pi * hertz / rate;
    const std::int64_t frames = std::ssize(audio) / 2;
    std::complex<double> amplitude;
    for (std::int64_t frame = 0; frame < frames; ++frame) {
        amplitude += std::polar(2.0 / static_cast<double>(frames), -step * static_cast<double>(frame)) *
                     double{audio[2 * frame]};
    }
    const Audio pure =
        made_of(frames, [&](double frame, int) { return (amplitude * std::polar(1.0, step * frame)).real(); });
    return db(rms(summed(scaled(pure, -1), side(audio, left))) / rms(pure));
}

std::size_t heap_in_use() {
#ifdef __GLIBC__
    return mallinfo2().uordblks + mallinfo2().hblkhd;
#else
    return 0;
#endif
}

int rounds() {
    const char* given = std::getenv("ATTACCA_ROUNDS");
    return given != nullptr ? std::stoi(given) : 40;
}

Story Take::story(const std::string& type) const {
    Story found;
    for (const Heard& event : events) {
        if (event.type == type) found.emplace_back(event.name, event.frame);
    }
    return found;
}

std::vector<std::int64_t> Take::frames(const std::string& type) const {
    std::vector<std::int64_t> found;
    std::ranges::transform(story(type), std::back_inserter(found), &Story::value_type::second);
    return found;
}

std::vector<std::string> Take::names(const std::string& type) const {
    std::vector<std::string> found;
    std::ranges::transform(story(type), std::back_inserter(found), &Story::value_type::first);
    return found;
}

testing::AssertionResult Take::plays(std::int64_t frame, const Audio& piece, float tolerance) const {
    const Audio heard = slice(audio, frame, frame + (std::ssize(piece) / 2));
    for (std::size_t at = 0; at < piece.size(); ++at) {
        if (std::abs(heard[at] - piece[at]) <= tolerance) continue;
        return testing::AssertionFailure() << "frame " << frame + static_cast<std::int64_t>(at / 2) << " holds "
                                           << heard[at] << ", not " << piece[at];
    }
    return piece.empty() ? testing::AssertionFailure() << "nothing was compared" : testing::AssertionSuccess();
}

Take listen(const attacca::v1::Engine& engine, std::int64_t frames, int block) {
    Take take{Audio(2 * frames, NAN), {}};
    std::minstd_rand random{7};
    for (std::int64_t done = 0; done < frames;) {
        const std::int64_t count = std::min<std::int64_t>(frames - done, block > 0 ? block : 1 + (random() % 3000));
        const std::uint64_t allocations = allocations_so_far();
        const attacca_result result = engine.render(std::span{take.audio}.subspan(2 * done, 2 * count));
        EXPECT_EQ(allocations_so_far() - allocations, 0U) << "the render call has allocated";
        EXPECT_EQ(result, ATTACCA_OK);
        done += count;
        while (const auto event = engine.poll_event()) {
            take.events.push_back({attacca_event_type_name(event->type), event->name, event->frame, event->player});
        }
    }
    return take;
}

Take listen_live(const attacca::v1::Engine& engine, std::int64_t frames, std::int64_t block) {
    Take take;
    for (std::int64_t done = 0; done < frames; done += block) {
        const Take part = listen(engine, std::min(block, frames - done), static_cast<int>(block));
        take.audio.append_range(part.audio);
        take.events.append_range(part.events);
        engine.work();
    }
    return take;
}

Rig::Rig() {
    callbacks_ = {
        .size = sizeof(attacca_files),
        .user = &files_,
        .open = [](void* user, const char* path, std::uint64_t* size) -> void* {
            auto& folder = *static_cast<std::map<std::string, std::string>*>(user);
            const auto found = folder.find(path);
            if (found == folder.end()) return nullptr;
            *size = found->second.size();
            return &found->second;
        },
        // Short reads are allowed, so every test makes some.
        .read = [](void*, void* handle, std::uint64_t offset, void* into, std::uint64_t size) -> std::uint64_t {
            const std::string& bytes = *static_cast<std::string*>(handle);
            return offset < bytes.size()
                       ? bytes.copy(static_cast<char*>(into), std::min<std::uint64_t>(size, 5000), offset)
                       : 0;
        },
        .close = [](void*, void*) {},
    };
    lasting_callbacks_ = callbacks_;
    lasting_callbacks_.streams = 1;
}

std::string Rig::write_ballast() {
    static const std::string large = encoded(Audio(2 * 70 * 16000), 16000, format_for(".wav"), nullptr);
    static const std::string small = encoded(Audio(2 * 8180), rate, format_for(".wav"), nullptr);
    files_["large.wav"] = large;
    std::string text = "segments.large.file = 'large.wav'\n";
    for (int number = 0; number < 32; ++number) {
        files_[std::format("small{}.wav", number)] = small;
        text += std::format("segments.small{0}.file = 'small{0}.wav'\n", number);
    }
    return text;
}

void Rig::write(const std::string& name, const Audio& audio, int sample_rate, int format) {
    files_[name] = encoded(audio, sample_rate, format != 0 ? format : format_for(name), nullptr);
}

void Rig::write_looped(const std::string& name, const Audio& audio, std::uint32_t start, std::uint32_t end) {
    SF_INSTRUMENT instrument{};
    instrument.loop_count = 1;
    instrument.loops[0] = {SF_LOOP_FORWARD, start, end, 0};
    files_[name] = encoded(audio, rate, format_for(name), &instrument);
}

void Rig::copy_to(const std::string& folder) const {
    for (const auto& [name, bytes] : files_)
        std::ofstream{std::format("{}/{}", folder, name), std::ios::binary} << bytes;
}

attacca::v1::Score Rig::compile(const std::string& text, bool streams) {
    auto score = attacca::v1::Score::from_text(text, "score.toml", streams ? lasting_files() : files());
    if (!score) throw std::runtime_error{score.message() + "\n" + text};
    return *std::move(score);
}

std::string Rig::complaints(const std::string& text) {
    attacca::v1::Report report;
    const auto score = attacca::v1::Score::from_text(text, "score.toml", files(), &report);
    EXPECT_EQ(static_cast<bool>(score), !std::string{report->text}.contains(": error: "));
    return report->text;
}

attacca::v1::Engine Rig::start(const attacca::v1::Score& score, const std::string& cues, attacca_config config) {
    config.flags |= ATTACCA_NO_THREAD;
    config.files = files();
    auto engine = attacca::v1::Engine::create(score, config);
    if (!engine) throw std::runtime_error{engine.message()};
    if (cues.empty()) return *std::move(engine);
    files_["cues.txt"] = cues;
    const auto list = score.load_cues("cues.txt", config.rate, files());
    if (!list) throw std::runtime_error{list.message()};
    for (const attacca_command* command : std::span{(*list)->commands, (*list)->count}) {
        if (const auto sent = engine->send(*command); !sent) throw std::runtime_error{sent.message()};
    }
    return *std::move(engine);
}

Take Rig::perform(const std::string& text, const std::string& cues, std::int64_t frames, attacca_config config) {
    return listen(start(compile(text), cues, config), frames);
}

std::string two_pieces(const std::string& rest, const std::string& a_keys, const std::string& b_keys) {
    return std::format(R"(tempo = 120
start = "a"
[segments.a]
file = "a.wav"
{}
[segments.b]
file = "b.wav"
{}
[states.a]
play = "a"
[states.b]
play = "b"
{})",
                       a_keys, b_keys, rest);
}

}  // namespace rig
