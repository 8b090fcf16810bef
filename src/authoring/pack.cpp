#include <algorithm>

#include "assets/bank.hpp"
#include "authoring/bank_writing.hpp"
#include "authoring/encoding.hpp"
#include "authoring/project.hpp"
#include "authoring/workers.hpp"
#include "codec/formats.hpp"
#include "compiler/residence.hpp"

namespace attacca::authoring {
namespace {

using Choice = PackOptions::Codec;

// A bank up to this size stays in memory whole, where no change of state can find the disk late.
constexpr std::size_t most_held_whole = std::size_t{64} << 20;
// What a larger one keeps there: the start of each piece, and then whole pieces, the smallest first.
constexpr std::size_t bytes_of_heads = std::size_t{8} << 20;
constexpr std::size_t bytes_of_small_pieces = std::size_t{2} << 20;

// None if the audio cannot be held in that way without harm.
std::string encoded(const Clip& decoded, Choice codec, double quality, Storage& storage) {
    const Samples samples{decoded.held.data(), decoded.facts.frames, decoded.facts.storage};
    const int rate = decoded.facts.rate;
    if (codec == Choice::flac) return encode_flac(samples, rate);
    if (codec == Choice::vorbis) {
        storage = Storage::roomy_shorts;
        return encode_vorbis(samples, rate, quality);
    }
    for (const Storage narrow : {Storage::shorts, Storage::roomy_shorts}) {
        if (samples.storage == Storage::roomy_shorts && narrow == Storage::shorts) continue;
        storage = narrow;
        if (std::string bytes = encode_light(samples, narrow, rate, quality); !bytes.empty()) return bytes;
    }
    return "";
}

// Null if it cannot be transcoded.
std::shared_ptr<const Clip> transcoded(const std::shared_ptr<const Clip>& clip, Choice codec, double quality) {
    ClipFacts facts = clip->facts;
    const std::string bytes = encoded(*clip, codec, quality, facts.storage);
    const LoadedClip loaded = load_clip(*file_in_memory(bytes_of(bytes)));
    if (!loaded || (*loaded)->facts.frames != facts.frames) return nullptr;
    // No one else has it yet.
    std::const_pointer_cast<Clip>(*loaded)->facts = std::move(facts);
    return *loaded;
}

Choice choice_for(const Clip& clip, const PackOptions& options) {
    const Format format = clip.format();
    if (options.codec == Choice::keep) return options.permissive && format == Format::mp3 ? Choice::flac : Choice::keep;
    const bool already = (options.codec == Choice::flac && format == Format::flac) ||
                         (options.codec == Choice::vorbis && format == Format::vorbis && !options.quality);
    return already ? Choice::keep : options.codec;
}

Packed choose_what_to_hold(std::map<std::string, PackedClip>& named, PackOptions::Streaming streaming) {
    std::vector<PackedClip*> clips;
    std::size_t total = 0;
    for (auto& [path, clip] : named) {
        clips.push_back(&clip);
        total += clip.size();
    }
    std::ranges::stable_sort(clips, {}, &PackedClip::size);
    const bool automatic = streaming == PackOptions::Streaming::automatic;
    const bool all = streaming == PackOptions::Streaming::never || (automatic && total <= most_held_whole);
    Packed packed{clips.size(), 0, 0};
    std::size_t whole = 0;
    std::size_t heads = 0;
    for (std::size_t left = clips.size(); PackedClip* clip : clips) {
        whole += clip->size();
        const std::size_t room = bytes_of_heads - heads;
        const std::size_t share = std::max(room / left--, std::min(room, clip->size_of_first(1)));
        std::size_t& held = clip->chunks_held;
        while (held < clip->chunks.size() && clip->size_of_first(held + 1) <= share &&
               static_cast<double>(clip->chunks[held].first - clip->chunks.front().first) <
                   head_seconds * clip->clip->facts.rate)
            ++held;
        heads += clip->size_of_first(held);
        if (all || (automatic && whole <= bytes_of_small_pieces)) held = clip->chunks.size();
        packed.streams += held < clip->chunks.size() ? 1 : 0;
        packed.bytes_held += clip->size_of_first(held);
    }
    return packed;
}

Result<PackedClip> prepare(const std::shared_ptr<const Clip>& clip, const PackOptions& options) {
    const Choice choice = choice_for(*clip, options);
    if (choice == Choice::keep) return plan_packing(clip);
    const LoadedClip samples = clip->codec ? decoded_whole(*clip) : clip;
    if (!samples) return pass_on(samples);
    if (const auto other = transcoded(*samples, choice, options.quality.value_or(5))) return plan_packing(other);
    // The codec cannot hold its rate or its samples.
    return plan_packing(options.permissive && clip->format() == Format::mp3 ? *samples : clip);
}

}  // namespace

Result<Packed> pack(const std::string& path, const PackOptions& options,
                    const std::function<void(const std::string&)>& guard, const Write& write,
                    const Progress& progress) {
    auto project = open_project(path);
    if (!project) return pass_on(project);
    const Score& score = *project->score;
    check_expectations(score, project->diagnostics);
    if (project->diagnostics.errors() > 0) return fail(project->diagnostics.text());
    std::ranges::for_each(project->inputs(), guard);

    auto prepared = for_each_index(score.recordings.size(), progress, [&](std::size_t index) {
        return prepare(score.recordings[ClipId::at(index)].clip, options);
    });
    std::map<std::string, PackedClip> clips;
    for (const ClipId id : score.recordings.ids()) {
        const std::string& name = score.recordings.name(id);
        Result<PackedClip>& it = prepared[id.index];
        if (!it) report_unplayable(score, id, it.error(), project->diagnostics);
        if (it) clips[name] = std::move(*it);
    }
    if (project->diagnostics.errors() > 0) return fail(project->diagnostics.text());
    const Packed packed = choose_what_to_hold(clips, options.streaming);
    const ScoreSource& source = project->source;
    const Result<> written =
        write_bank(source.text, clips, source.other_files, [&](Bytes bytes) { write(text_of(bytes)); });
    if (!written) return fail_at(path, written.error().message);
    return packed;
}

}  // namespace attacca::authoring
