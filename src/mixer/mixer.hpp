#pragma once

#include <ranges>
#include <span>
#include "mixer/bus_graph.hpp"
#include "mixer/mixer_memory.hpp"
#include "mixer/understudies.hpp"

namespace attacca {

// A mix that the game has asked for on a later frame, which the plans know nothing of yet.
struct ComingMix {
    Frame at;
    StateId state;
    LayerSet layers;
};

// Turns plans into samples, for as long as the engine lives. It sees no rules, and once made it never allocates.
class Mixer {
public:
    static constexpr std::size_t most_bindings = 2048;

    // Its tables for one score. They are made away from the audio thread.
    struct Room {
        Room(const Score& score, std::size_t players, std::size_t voice_room, bool meters);

        FixedVector<Feed> feeds;
        FixedVector<Track> tracks;
        // Those that were last mixed, once the tracks have been made afresh.
        FixedVector<Track> heard;
        FixedVector<Track> understudies;
        // Empty without meters. They fall back as a meter's needle does.
        std::vector<float> stem_peaks;
    };

    Mixer(Clock clock, AssetStore& store, const VarispeedFilters& filters, const Binding& binding, Room room);

    [[nodiscard]] BusGraph& buses() { return buses_; }
    [[nodiscard]] const Binding& current() const { return *bindings_.back(); }
    [[nodiscard]] const FixedVector<const Binding*>& bindings() const { return bindings_; }
    // That of a score that is in use.
    [[nodiscard]] const Binding& binding_of(const Score* score) const;

    // Makes this the current score, and leaves `room` the old tables.
    void adopt(const Binding& binding, Room& room, Frame now);
    // Has a file ready to be played beside the current score. False if there is no room for it.
    bool add(const Binding& file, Frame now);
    // Lets go of a binding that no player refers to, unless it can still be heard.
    bool remove(const Binding& binding, Frame now);

    // The feeds must be set again, and then followed, whenever the players have been replaced.
    FixedVector<Feed>& feeds() { return room_.feeds; }
    // To be called on the frame on which a plan changes.
    void follow(Frame now);
    // To be called before each block, with the frame on which it ends. If the music is `unheard`, it is paused.
    void prepare(Frame now, Frame end, bool unheard);
    // Whether a player that is not yet playing could go on from this frame of its own, for so long.
    // If not, the store is asked for it.
    bool is_ready(const Feed& feed, Frame now, Frames span);
    // The frame by which a slice must end.
    [[nodiscard]] Frame slice_end(Frame now) const;
    void mix(Frame begin, Frame end);
    // True if the worker has been given something to decode.
    bool decode_ahead(Frame now, const ComingMix* coming);

    [[nodiscard]] const std::vector<float>& stem_peaks() const { return room_.stem_peaks; }
    [[nodiscard]] std::size_t voices_heard() const { return voices_heard_; }

    [[nodiscard]] static MixerMemory blank_memory(const Binding& binding);
    void remember(Frame now, MixerMemory& memory) const;
    // `end` is where the block ends, on the clock that has jumped.
    void recall(Frame now, const MixerMemory& memory, Frame end);
    // Drops what rings in the filters of one player, or with null of all and of the buses.
    void forget(const char* player);

private:
    template <class Visit>
    void each_submix(Visit visit) const {
        for (const Binding* binding : bindings_ | std::views::reverse) {
            for (const auto& submix : binding->submixes) visit(*submix);
        }
    }

    [[nodiscard]] std::optional<std::size_t> feed_of(const Submix& submix) const;
    void link(const Binding* leaving, Frame now);
    [[nodiscard]] Submix* submix_for(const Voice& voice, const char* player) const;
    void add_tracks(const Feed& feed);
    void add_to_bus(const Submix& submix, Frame begin, Frame end);

    Clock clock_;
    AssetStore& store_;
    const VarispeedFilters& filters_;
    Kernels kernels_;
    // Those in use, oldest first. The last is the current score's.
    FixedVector<const Binding*> bindings_{most_bindings};
    BusGraph buses_;
    Room room_;
    Understudies understudies_;
    bool tracks_were_mixed_ = false;
    // The first of those that have voices or still ring.
    Submix* submixes_ = nullptr;
    std::size_t voices_heard_ = 0;

    // For one slice: a tape's travel on each frame, and a submix on its way through a gate.
    const Tape* travelled_ = nullptr;
    std::vector<double> travel_;
    std::vector<float> gated_;
};

}  // namespace attacca
