#pragma once

#include <span>
#include "mixer/feed.hpp"
#include "mixer/track.hpp"

namespace attacca {

// After this many seconds the music goes on with whatever there is.
inline constexpr double longest_wait_for_disk = 2;

// When a player jumps to audio that the disk has not yet delivered, the tracks that it had before play on. The new ones
// keep their place in silence, and take over with a cut once they can all be read. The player knows nothing of this.
class Understudies {
public:
    Understudies(Clock clock, AssetStore& store) : clock_(clock), store_(store) {}

    // The worker cannot deliver before this frame.
    void set_horizon(Frame frame) { horizon_ = frame; }
    [[nodiscard]] bool empty() const { return waits_.empty(); }
    [[nodiscard]] FixedVector<Track>& tracks() { return tracks_; }
    void move_into(FixedVector<Track>& room) { tracks_.move_into(room); }
    void clear();

    // To be called whenever the tracks have been made afresh, with those that were last heard.
    void cover(const FixedVector<Feed>& feeds, const FixedVector<Track>& old_tracks, FixedVector<Track>& new_tracks,
               Frame now);
    // Hands over to what has arrived. If the music is `unheard`, that needs no cut. True if the tracks must be made
    // afresh.
    bool tend(const FixedVector<Feed>& feeds, const FixedVector<Track>& new_tracks, Frame now, bool unheard);

private:
    struct Wait {
        const char* player = nullptr;
        Frame gives_up;
        // On the player's own clock: when the cut of the wait before this one ends, and when this one's starts.
        Frame settles;
        Frame hands_over = never;
    };

    Wait* wait_of(const char* player);
    bool are_ready(const FixedVector<Track>& tracks, const Feed& feed, Frame now);
    void begin(const Feed& feed, const FixedVector<Track>& old_tracks, Frame now);
    [[nodiscard]] Fader cut(const Track& track, float from, Frame at) const;

    Clock clock_;
    AssetStore& store_;
    Frame horizon_;
    FixedVector<Wait> waits_{2 * limits::players};
    FixedVector<Track> tracks_;
};

}  // namespace attacca
