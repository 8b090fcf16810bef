#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/id.hpp"

namespace attacca {

// Named things, in the order in which they were declared. Finding one allocates nothing.
template <class T>
class Catalog {
public:
    // The id of the name, which is added if it is new.
    Id<T> declare(std::string_view name) {
        const auto [found, added] = by_name_.try_emplace(std::string{name}, Id<T>::at(items_.size()));
        if (added) {
            items_.emplace_back();
            names_.emplace_back(name);
            ids_.push_back(found->second);
        }
        return found->second;
    }

    [[nodiscard]] Id<T> find(std::string_view name) const {
        const auto found = by_name_.find(name);
        return found != by_name_.end() ? found->second : Id<T>{};
    }

    [[nodiscard]] const std::string& name(Id<T> id) const { return names_[id.index]; }
    [[nodiscard]] std::vector<std::string_view> names() const { return {names_.begin(), names_.end()}; }
    [[nodiscard]] const std::vector<Id<T>>& ids() const { return ids_; }
    [[nodiscard]] const std::vector<T>& all() const { return items_; }
    [[nodiscard]] std::size_t size() const { return items_.size(); }
    [[nodiscard]] bool empty() const { return items_.empty(); }

    T& operator[](Id<T> id) { return items_[id.index]; }
    const T& operator[](Id<T> id) const { return items_[id.index]; }

private:
    std::vector<T> items_;
    std::vector<std::string> names_;
    std::vector<Id<T>> ids_;
    std::map<std::string, Id<T>, std::less<>> by_name_;
};

}  // namespace attacca
