#include <algorithm>
#include <array>
#include <format>

#include "assets/bank.hpp"
#include "assets/bank_layout.hpp"
#include "base/limits.hpp"
#include "codec/formats.hpp"
#include "codec/shared_clips.hpp"

namespace attacca {
namespace {

constexpr const char* damaged = "the bank is damaged, or could not be read; copy it or pack it again";
// More than any encoder's delay, and any packet's frames.
constexpr std::int64_t most_slack = 1 << 20;
constexpr std::int64_t largest_small_bank = 2 << 20;

Result<Buffer> read_index(File& file) {
    std::array<std::byte, bank_layout::header_size> bytes{};
    if (file.size() < std::ssize(bytes) || !file.read(0, bytes)) return fail("the bank is cut short");
    ByteReader header{bytes};
    header.take(bank_layout::magic.size());
    const std::int64_t format = header.number(4);
    if (format > bank_format) {
        return fail(std::format("the bank is in format {}, and this version of Attacca reads up to format {}", format,
                                bank_format));
    }
    const std::int64_t index_size = header.number(4);
    const std::int64_t size = header.number(8);
    if (size > file.size())
        return fail(std::format("the bank is cut short: it holds {} of its {} bytes", file.size(), size));
    if (format < 1 || size != file.size() ||
        index_size > std::min(bank_layout::largest_index, size - std::ssize(bytes)))
        return fail(damaged);
    Buffer index{static_cast<std::size_t>(index_size)};
    if (!file.read(std::ssize(bytes), {index.data(), index.size()}) ||
        checksum_of(index.bytes()) != static_cast<std::uint64_t>(header.number(8))) {
        return fail(damaged);
    }
    return index;
}

std::optional<ClipFacts> read_facts(ByteReader& index) {
    ClipFacts facts{static_cast<int>(index.number(3)), index.number(6), static_cast<Storage>(index.number(1))};
    if (const LoopPoints loop{index.number(6), index.number(6)}; loop.end > 0) adopt_loop(facts, loop);
    adopt_tempo(facts, std::bit_cast<double>(index.number(8)));
    for (std::int64_t left = index.number(2); left > 0 && index; --left)
        facts.markers.push_back({std::string{index.text()}, index.number(6)});
    if (!index || facts.storage > Storage::floats || !check_length(facts.rate, facts.frames)) return std::nullopt;
    return facts;
}

// False unless the chunks reach the end of the clip, and no further than the end of the file.
bool read_chunks(ByteReader& index, Clip& clip, std::int64_t room) {
    std::int64_t frame = -index.number(3);
    std::int64_t offset = 0;
    for (std::int64_t left = index.number(4); left > 0; --left) {
        const std::int64_t size = index.number(3);
        if (!index || size == 0 || size > bank_layout::largest_chunk) return false;
        const std::int64_t frames = index.number(4);
        clip.chunks.push_back(
            {frame, offset, static_cast<std::size_t>(size), static_cast<std::uint64_t>(index.number(8))});
        frame += frames;
        offset += size;
    }
    return index && !clip.chunks.empty() && offset <= room && frame >= clip.facts.frames &&
           frame < clip.facts.frames + most_slack;
}

std::int64_t size_of_first(const Clip& clip, std::size_t chunks) {
    return chunks > 0 ? clip.chunks[chunks - 1].offset + static_cast<std::int64_t>(clip.chunks[chunks - 1].size) : 0;
}

// It comes from the audio, so that a bank which is opened again finds what the engine has read of it.
std::uint64_t identity_of_stream(const Clip& clip) {
    ByteWriter facts{clip.codec->setup};
    for (const std::int64_t fact :
         {std::int64_t{clip.facts.rate}, clip.facts.frames, std::int64_t{std::ssize(clip.held)}})
        facts.number(fact, 8);
    for (const Chunk& chunk : clip.chunks) {
        facts.number(chunk.first, 8);
        facts.number(chunk.checksum, 8);
    }
    return checksum_of(bytes_of(facts.bytes));
}

LoadedClip hold(const std::shared_ptr<Clip>& clip, std::size_t chunks) {
    if (size_of_first(*clip, chunks) > limits::audio_bytes) return fail(damaged);
    clip->memory = Buffer{static_cast<std::size_t>(size_of_first(*clip, chunks))};
    clip->held = clip->memory.bytes();
    if (chunks > 0 && !clip->file->read(clip->file_offset, {clip->memory.data(), clip->memory.size()}))
        return fail(damaged);
    for (std::size_t index = 0; index < chunks; ++index) {
        if (checksum_of(clip->held_chunk(index)) != clip->chunks[index].checksum) return fail(damaged);
    }
    if (chunks == clip->chunks.size()) clip->file = nullptr;
    if (clip->streams()) clip->identity = identity_of_stream(*clip);
    return clip;
}

struct Entry {
    std::string path;
    std::shared_ptr<Clip> clip;
    // How many of its chunks are to be held.
    std::size_t held = 0;

    [[nodiscard]] std::int64_t size() const { return size_of_first(*clip, clip->chunks.size()); }
};

// The smallest pieces whole, which are the stingers, and the start of as many others as there is room for.
void hold_least(std::vector<Entry>& entries) {
    std::int64_t room_for_pieces = 1 << 20;
    std::int64_t room_for_heads = 2 << 20;
    std::ranges::stable_sort(entries, {}, &Entry::size);
    for (Entry& entry : entries) {
        room_for_pieces -= entry.size();
        room_for_heads -= size_of_first(*entry.clip, 1);
        entry.held = room_for_heads >= 0 ? 1 : 0;
        if (room_for_pieces >= 0) entry.held = entry.clip->chunks.size();
    }
}

LoadedClip load(const Entry& entry, Holding holding) {
    const std::size_t held = std::min(entry.held, entry.clip->chunks.size());
    if (held < entry.clip->chunks.size() || entry.clip->format() != Format::raw) return hold(entry.clip, held);
    // Raw samples that stay in memory are mixed straight from there. They take at most three times the room.
    if (entry.clip->facts.frames > entry.size()) return fail(damaged);
    // Over a network, one large read is quicker than one for each chunk.
    const LoadedClip source = holding == Holding::least ? hold(entry.clip, held) : entry.clip;
    return source.and_then([](const auto& clip) { return decoded_whole(*clip); });
}

}  // namespace

bool is_bank(File& file) {
    std::array<std::byte, bank_layout::magic.size()> start{};
    return file.size() >= std::ssize(start) && file.read(0, start) && text_of(start) == bank_layout::magic;
}

Result<Bank> read_bank(std::unique_ptr<File> file, Holding holding) {
    const auto bytes = read_index(*file);
    if (!bytes) return pass_on(bytes);
    const std::int64_t file_size = file->size();
    const auto shared = std::make_shared<SharedFile>(std::move(file));
    ByteReader index{bytes->bytes()};
    Bank bank{std::string{index.text()}, {}, {}};
    for (std::int64_t left = index.number(4); left > 0 && index; --left) {
        const std::string path{index.text()};
        bank.other_files[path] = index.text();
    }
    std::vector<std::shared_ptr<const Codec>> codecs;
    for (std::int64_t left = index.number(4); left > 0 && index; --left) {
        const auto format = static_cast<Format>(index.number(1));
        const auto codec = open_codec(format, std::string{index.text()});
        if (!codec) return pass_on(codec);
        codecs.push_back(*codec);
    }

    std::vector<Entry> entries;
    std::int64_t offset = bank_layout::header_size + std::ssize(bytes->bytes());
    for (std::int64_t left = index.number(4); left > 0 && index; --left) {
        const std::string path{index.text()};
        const auto codec = static_cast<std::size_t>(index.number(4));
        const auto held = static_cast<std::size_t>(index.number(4));
        const auto facts = read_facts(index);
        if (!facts || codec >= codecs.size() || frame_bytes(facts->storage) != frame_bytes(codecs[codec]->storage()))
            return fail(damaged);
        const auto clip = std::make_shared<Clip>(Clip{*facts, codecs[codec], {}, {}, {}, shared, offset});
        if (!read_chunks(index, *clip, file_size - offset)) return fail(damaged);
        offset += entries.emplace_back(path, clip, holding == Holding::as_packed ? held : SIZE_MAX).size();
    }
    if (!index || offset != file_size) return fail(damaged);
    if (holding == Holding::none) std::ranges::for_each(entries, [](Entry& entry) { entry.held = 0; });
    if (holding == Holding::least && file_size > largest_small_bank) hold_least(entries);
    // It tries them all before it fails, so that a host which fetches what was missed can fetch it all at once.
    bool whole = true;
    for (const Entry& entry : entries) {
        const LoadedClip clip = load(entry, holding);
        if (clip) bank.clips[entry.path] = shared_clip("bank:" + entry.path, *clip);
        whole = whole && clip;
    }
    if (!whole) return fail(damaged);
    return bank;
}

}  // namespace attacca
