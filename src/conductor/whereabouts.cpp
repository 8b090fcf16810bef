#include "conductor/whereabouts.hpp"

namespace attacca {

Whereabouts whereabouts(const Performance& show, const Score& score, Clock clock, Frame now) {
    Whereabouts place;
    const Deck* deck = show.current_deck();
    if (deck == nullptr || deck->finished) return place;
    const Pass& pass = deck->pass.end(clock).frame() <= now ? deck->next : deck->pass;
    if (!pass || !pass.segment) return place;
    place.segment = pass.segment;
    place.seconds = pass.position_at({now}, clock);
    const Grid& grid = score.segments[pass.segment].grid;
    if (!grid) return place;

    place.counted = true;
    // The frame that a beat sounds on can be half a frame before the beat's exact time.
    place.count = grid.count_at(place.seconds + (0.49999 / clock.rate));
    const Count exact = grid.count_at(place.seconds);
    place.count.fraction = exact.bar == place.count.bar && exact.beat == place.count.beat ? exact.fraction : 0;
    const Section& section = grid.section_of(place.count.bar);
    place.beats_in_bar = static_cast<int>(section.meter.groups.size());
    place.tempo = section.tempo;
    return place;
}

}  // namespace attacca
