#include <algorithm>
#include <format>
#include <set>

#include "assets/bank.hpp"
#include "authoring/bank_writing.hpp"
#include "authoring/encoding.hpp"
#include "authoring/project.hpp"
#include "authoring/workers.hpp"
#include "codec/formats.hpp"

namespace attacca::authoring {
namespace {

using Choice = PackOptions::Codec;

// A bank up to this size stays in memory whole, where no change of state can find the disk late.
constexpr std::size_t most_held_whole = std::size_t{64} << 20;
// What a larger one keeps there: the start of each piece, and then whole pieces, the smallest first.
constexpr std::size_t bytes_of_heads = std::size_t{8} << 20;
constexpr std::size_t bytes_of_small_pieces = std::size_t{2} << 20;

// None if the audio cannot be held in that way without harm.
std::string encoded(const Decoded& audio, Choice codec, double quality, Storage& storage) {
    if (codec == Choice::flac) return encode_flac(audio.samples, audio.rate);
    if (codec == Choice::vorbis) {
        storage = Storage::roomy_shorts;
        return encode_vorbis(audio.samples, audio.rate, quality);
    }
    for (const Storage narrow : {Storage::shorts, Storage::roomy_shorts}) {
        if (audio.samples.storage == Storage::roomy_shorts && narrow == Storage::shorts) continue;
        storage = narrow;
        if (std::string bytes = encode_light(audio.samples, narrow, audio.rate, quality); !bytes.empty()) return bytes;
    }
    return "";
}

// Null if it cannot be transcoded.
std::shared_ptr<const Clip> transcoded(const std::shared_ptr<const Clip>& clip, Choice codec, double quality) {
    ClipFacts facts = clip->facts;
    const std::string bytes = encoded(Decoded{clip}, codec, quality, facts.storage);
    const LoadedClip loaded = load_clip(*file_in_memory(bytes_of(bytes)));
    if (!loaded || (*loaded)->facts.frames != facts.frames) return nullptr;
    // No one else has it yet.
    std::const_pointer_cast<Clip>(*loaded)->facts = std::move(facts);
    return *loaded;
}

Choice choice_for(const Clip& clip, const PackOptions& options) {
    const Format format = clip.codec ? clip.codec->format : Format::raw;
    if (options.codec == Choice::keep) return options.permissive && format == Format::mp3 ? Choice::flac : Choice::keep;
    const bool already = (options.codec == Choice::flac && format == Format::flac) ||
                         (options.codec == Choice::vorbis && format == Format::vorbis && !options.quality);
    return already ? Choice::keep : options.codec;
}

std::map<const Clip*, std::size_t> chunks_to_hold(const Bank& bank, PackOptions::Streaming streaming) {
    std::vector<const Clip*> clips;
    std::size_t total = 0;
    for (const auto& [path, clip] : bank.clips) {
        clips.push_back(clip.get());
        total += clip->held.size();
    }
    std::ranges::stable_sort(clips, {}, [](const Clip* clip) { return clip->held.size(); });
    const bool automatic = streaming == PackOptions::Streaming::automatic;
    const bool all = streaming == PackOptions::Streaming::never || (automatic && total <= most_held_whole);
    std::map<const Clip*, std::size_t> held;
    std::size_t whole = 0;
    std::size_t heads = 0;
    for (const Clip* clip : clips) {
        whole += clip->held.size();
        heads += clip->chunks.front().size;
        held[clip] = heads <= bytes_of_heads ? 1 : 0;
        if (all || (automatic && whole <= bytes_of_small_pieces)) held[clip] = clip->chunks.size();
    }
    return held;
}

}  // namespace

Result<Packed> pack(const std::string& path, const PackOptions& options,
                    const std::function<void(const std::string&)>& guard, const Write& write,
                    const Progress& progress) {
    auto project = open_project(path, true);
    if (!project) return pass_on(project);
    check_expectations(*project->score, project->diagnostics);
    if (project->diagnostics.errors() > 0) return fail(project->diagnostics.text());
    std::ranges::for_each(project->inputs(), guard);

    project->score = nullptr;
    Bank bank{std::move(project->source.text), std::move(project->source.clips),
              std::move(project->source.other_files)};
    std::vector<std::pair<const std::string, std::shared_ptr<const Clip>>*> entries;
    entries.reserve(bank.clips.size());
    for (auto& entry : bank.clips) entries.push_back(&entry);
    const std::vector<std::string> warnings = for_each_index(entries.size(), progress, [&](std::size_t index) {
        auto& [name, clip] = *entries[index];
        const Choice choice = choice_for(*clip, options);
        const auto other = choice != Choice::keep ? transcoded(clip, choice, options.quality.value_or(5)) : clip;
        if (other) clip = other;
        if (options.permissive && clip->codec && clip->codec->format == Format::mp3) clip = Decoded{clip}.clip;
        if (!clip->codec) clip = in_raw_packets(*clip);
        return other ? "" : std::format("'{}' is packed as it is: the codec cannot hold its rate or its samples", name);
    });
    for (const std::string& warning : warnings) {
        if (!warning.empty()) project->diagnostics.warning({}, warning);
    }

    const auto held = chunks_to_hold(bank, options.streaming);
    Packed packed{bank.clips.size(), 0, 0};
    for (const auto& [clip, chunks] : held) {
        const bool streams = chunks < clip->chunks.size();
        packed.streams += streams ? 1 : 0;
        packed.bytes_held += streams ? static_cast<std::size_t>(clip->chunks[chunks].offset) : clip->held.size();
    }
    write_bank(bank, [&](const Clip& clip) { return held.at(&clip); }, [&](Bytes bytes) { write(text_of(bytes)); });
    return packed;
}

}  // namespace attacca::authoring
