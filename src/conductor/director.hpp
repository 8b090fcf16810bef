#pragma once

#include "conductor/tag_list.hpp"
#include "score/score_map.hpp"
#include "time/fader.hpp"

namespace attacca {

// What the game tells all the players: parameters, which glide, and tags. It also moves the buses' curves.
class Director {
public:
    Director(const Score& score, Clock clock);

    // The players' states are left to the caller.
    [[nodiscard]] const Situation& situation() const { return situation_; }
    // With each parameter where it is heading.
    [[nodiscard]] Situation destination() const;
    [[nodiscard]] const TagList& tags() const { return tags_; }
    [[nodiscard]] const PerControl<Fader>& bus_curves(BusId bus) const { return bus_curves_[bus].faders; }
    [[nodiscard]] Frame next_due() const { return next_due_; }

    // `tempo` is that of the music, for a glide that is counted in beats.
    void set_parameter(Frame now, ParameterId id, double value, Tempo tempo);
    // False if it was so already.
    bool set_tag(std::string_view tag, bool present);
    void wake(Frame now) { next_due_ = now; }
    // Brings the values up to this frame. True if any has moved.
    bool run(Frame now);

    void adopt(const ScoreMap& map, Director& room);
    // Brings the values into the score's ranges. True if any has moved.
    bool settle_in(Frame now);

    void fields(this auto& self, auto& visit) {
        visit("started", self.started_);
        visit("parameters", self.glides_);
        visit("moved", self.moved_);
        visit("tags", self.tags_);
        visit("bus_curves", self.bus_curves_);
        visit("next_due", self.next_due_);
    }

private:
    struct Glide {
        double value = 0;
        double from = 0;
        double target = 0;
        Frame start = long_ago;
        Frames length{};
        bool operator==(const Glide&) const = default;

        [[nodiscard]] double at(Frame frame) const;

        void fields(this auto& self, auto& visit) {
            visit("value", self.value);
            visit("from", self.from);
            visit("target", self.target);
            visit("start", self.start);
            visit("length", self.length);
        }
    };

    struct BusCurves {
        BusCurves() { faders.fill(Fader::steady(0)); }
        bool operator==(const BusCurves&) const = default;

        PerControl<Fader> faders;

        void fields(this auto& self, auto& visit) {
            for (std::size_t index = 0; index < bus_controls.size(); ++index)
                visit(bus_controls[index].name, self.faders[index]);
        }
    };

    void refresh_tags();
    void follow_curves(Frame now);

    Clock clock_;
    Situation situation_;
    bool started_ = false;
    Table<Parameter, Glide> glides_;
    bool moved_ = true;
    TagList tags_;
    Table<Bus, BusCurves> bus_curves_;
    Frame next_due_;
};

}  // namespace attacca
