#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/id.hpp"

namespace attacca {

// Named things whose ids outlive a change of score: a name that is declared again gets its old id back, and one
// that is not stays behind, retired, for whatever still refers to it.
template <class T>
class Catalog {
public:
    Id<T> declare(std::string_view name) {
        const auto [found, added] = by_name_.try_emplace(std::string{name}, Id<T>::at(items_.size()));
        if (added) {
            items_.emplace_back();
            labels_.push_back({std::string{name}, false});
        }
        const Id<T> id = found->second;
        if (!labels_[id.index].declared) {
            labels_[id.index].declared = true;
            items_[id.index] = T{};
            order_.push_back(id);
        }
        return id;
    }

    void retire_all() {
        for (Label& label : labels_) label.declared = false;
        order_.clear();
    }

    void retire(Id<T> id) {
        labels_[id.index].declared = false;
        std::erase(order_, id);
    }

    [[nodiscard]] Id<T> find(std::string_view name) const {
        const auto found = by_name_.find(name);
        return found != by_name_.end() && declared(found->second) ? found->second : Id<T>{};
    }

    [[nodiscard]] bool declared(Id<T> id) const { return id.index < labels_.size() && labels_[id.index].declared; }
    [[nodiscard]] const std::string& name(Id<T> id) const { return labels_[id.index].name; }
    // The declared ids, in the order of the score.
    [[nodiscard]] const std::vector<Id<T>>& ids() const { return order_; }
    // One more than the highest id, retired ones included.
    [[nodiscard]] std::size_t slots() const { return items_.size(); }
    [[nodiscard]] const std::vector<T>& all() const { return items_; }

    [[nodiscard]] std::vector<std::string_view> names() const {
        std::vector<std::string_view> result;
        result.reserve(order_.size());
        for (const Id<T> id : order_) result.emplace_back(name(id));
        return result;
    }

    T& operator[](Id<T> id) { return items_[id.index]; }
    const T& operator[](Id<T> id) const { return items_[id.index]; }

private:
    struct Label {
        std::string name;
        bool declared;
    };
    std::vector<T> items_;
    std::vector<Label> labels_;
    std::vector<Id<T>> order_;
    std::map<std::string, Id<T>, std::less<>> by_name_;
};

}  // namespace attacca
