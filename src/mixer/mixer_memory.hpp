#pragma once

#include <string>
#include <vector>
#include "base/fixed_vector.hpp"
#include "mixer/bus_channel.hpp"
#include "score/score_map.hpp"

namespace attacca {

// All that the mixer carries from one frame to the next. The rest follows from the plans. What is at rest is left out,
// and so is what there is no room for.
struct MixerMemory {
    struct Bus {
        BusId bus;
        BusEffects effects;

        void fields(this auto& self, auto& visit) {
            visit("bus", self.bus);
            visit("effects", self.effects);
        }
    };

    // What still rings in a submix's filter. Its samples follow those of the one before.
    struct Converter {
        PlayerId player;
        BusId bus;
        int rate = 0;
        std::size_t size = 0;

        void fields(this auto& self, auto& visit) {
            visit("player", self.player);
            visit("bus", self.bus);
            visit("rate", self.rate);
            visit("size", self.size);
        }
    };

    FixedVector<Bus> buses;
    FixedVector<Converter> converters;
    FixedVector<float> samples;

    void adopt(const ScoreMap& map, MixerMemory& room) {
        for (Bus& each : buses) each.bus = map(each.bus);
        for (Converter& each : converters) each = {map(each.player), map(each.bus), each.rate, each.size};
        buses.move_into(room.buses);
        converters.move_into(room.converters);
        samples.move_into(room.samples);
    }

    void fields(this auto& self, auto& visit) {
        visit("buses", self.buses);
        visit("converters", self.converters);
        visit("samples", self.samples);
    }
};

}  // namespace attacca
