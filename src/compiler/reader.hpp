#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/catalog.hpp"
#include "base/diagnostics.hpp"
#include "base/result.hpp"
#include "base/text.hpp"
#include "compiler/document.hpp"
#include "time/grid.hpp"

namespace attacca {

// One value of the score, which may be absent. Each reading gives nothing when the value is absent or faulty, and
// reports a fault with its place, so the compiler carries on and finds the rest.
class Value {
public:
    Value(const Node* node, Diagnostics& diagnostics) : node_(node), diagnostics_(&diagnostics) {}

    explicit operator bool() const { return node_ != nullptr; }
    [[nodiscard]] bool is(Node::Kind kind) const { return node_ != nullptr && node_->kind == kind; }
    [[nodiscard]] bool is_text(std::string_view text) const { return is(Node::Kind::text) && node_->text == text; }
    [[nodiscard]] const std::string& key() const { return node_->key; }
    [[nodiscard]] Place key_place() const { return node_->key_place; }
    [[nodiscard]] Place place() const { return node_ != nullptr ? node_->place : Place{}; }
    void error(std::string message) const { diagnostics_->error(place(), std::move(message)); }
    void key_error(std::string message) const { diagnostics_->error(node_->key_place, std::move(message)); }
    void warning(std::string message) const { diagnostics_->warning(place(), std::move(message)); }

    Value operator[](std::string_view name) const;
    // As operator[], but it is an error if this table lacks the key.
    [[nodiscard]] Value required(std::string_view name) const;
    // Whether this is a table. Reports each key that is not one of `known`.
    [[nodiscard]] bool table_of(std::span<const std::string_view> known) const;
    [[nodiscard]] std::vector<Value> entries() const;
    // The items of a list; any other value is a list of itself.
    [[nodiscard]] std::vector<Value> items() const;

    [[nodiscard]] std::optional<std::string> text() const;
    [[nodiscard]] std::optional<bool> flag() const;
    [[nodiscard]] std::optional<double> number(double low = -1e15, double high = 1e15) const;
    // A number, or text that holds one and this unit.
    [[nodiscard]] std::optional<double> quantity(std::string_view unit, double low, double high) const;
    [[nodiscard]] std::optional<int> whole(int low, int high) const;
    [[nodiscard]] std::optional<std::pair<double, double>> pair() const;
    // A pair that does not run backwards.
    [[nodiscard]] std::optional<std::pair<double, double>> range() const;
    // Written in dB.
    [[nodiscard]] std::optional<float> gain() const;
    [[nodiscard]] std::optional<double> tempo() const;
    [[nodiscard]] std::optional<Meter> meter() const;
    [[nodiscard]] std::optional<Duration> duration() const;
    // Seconds, which may be negative.
    [[nodiscard]] std::optional<double> shift(double most) const;
    [[nodiscard]] std::optional<Position> position() const;
    // As `position`, of the key.
    [[nodiscard]] std::optional<Position> key_position() const;
    // Which of the words this is.
    [[nodiscard]] std::optional<std::size_t> choice(std::initializer_list<std::string_view> words) const;

    template <class T>
    [[nodiscard]] Id<T> reference(const Catalog<T>& catalog, std::string_view kind) const {
        const auto name = text();
        return name ? look_up(catalog, kind, *name, place()) : Id<T>{};
    }

    template <class T>
    [[nodiscard]] Id<T> key_reference(const Catalog<T>& catalog, std::string_view kind) const {
        return look_up(catalog, kind, key(), node_->key_place);
    }

    // A name or a list of names, in order of id.
    template <class T>
    [[nodiscard]] std::vector<Id<T>> references(const Catalog<T>& catalog, std::string_view kind) const {
        std::vector<Id<T>> ids;
        for (const Value& item : items()) {
            if (const Id<T> id = item.reference(catalog, kind)) ids.push_back(id);
        }
        std::ranges::sort(ids);
        ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
        return ids;
    }

private:
    template <class T>
    [[nodiscard]] Id<T> look_up(const Catalog<T>& catalog, std::string_view kind, std::string_view name,
                                Place at) const {
        const Id<T> id = catalog.find(name);
        if (!id && !diagnostics_->full()) diagnostics_->error(at, unknown_name(kind, name, catalog.names()));
        return id;
    }

    template <class T>
    [[nodiscard]] std::optional<T> reported(Result<T> result) const;
    [[nodiscard]] std::optional<double> within(double value, double low, double high) const;
    [[nodiscard]] bool must_be(Node::Kind kind, std::string_view description) const;

    const Node* node_;
    Diagnostics* diagnostics_;
};

}  // namespace attacca
