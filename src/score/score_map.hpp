#pragma once

#include <algorithm>
#include <vector>

#include "score/score.hpp"

namespace attacca {

// Finds the things of one score in the next, by name. It allocates nothing.
struct ScoreMap {
    const Score& from;
    const Score& to;

    // None if the new score lacks it.
    template <class T>
    Id<T> operator()(Id<T> id) const {
        return id ? to.find<T>(from.catalog<T>().name(id)) : id;
    }

    Music operator()(Music music) const { return {(*this)(music.segment), (*this)(music.playlist)}; }

    // As it was if the new score lacks it.
    StateRef operator()(StateRef state) const {
        const StateId id = (*this)(state.in(from));
        return id ? StateRef{&to, id} : state;
    }

    LayerSet operator()(const LayerSet& layers) const {
        LayerSet mapped;
        for (const LayerId old : from.layers.ids()) {
            if (const LayerId id = layers[old.index] ? (*this)(old) : LayerId{}) mapped[id.index] = true;
        }
        return mapped;
    }

    [[nodiscard]] bool sounds_alike(Music music) const {
        return from.signature_of(music).sound == to.signature_of((*this)(music)).sound;
    }
};

// A value for each of a score's Ts.
template <class T, class Value>
class Table {
public:
    explicit Table(const Score& score, Value blank = {})
        : rows_(score.catalog<T>().size(), Row{blank}), blank_(blank) {}

    Value& operator[](Id<T> id) { return rows_[id.index].value; }
    const Value& operator[](Id<T> id) const { return rows_[id.index].value; }
    [[nodiscard]] bool is_blank(Id<T> id) const { return (*this)[id] == blank_; }

    // Carries the rows over by name into a table that was made for the new score, and leaves that one the old rows.
    void adopt(const ScoreMap& map, Table& room) {
        for (const Id<T> old : map.from.catalog<T>().ids()) {
            if (const Id<T> id = is_blank(old) ? Id<T>{} : map(old)) room[id] = (*this)[old];
        }
        rows_.swap(room.rows_);
    }

private:
    // Keeps a vector of bool from being packed.
    struct Row {
        Value value;
    };

    std::vector<Row> rows_;
    Value blank_;
};

}  // namespace attacca
