#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>

namespace attacca {

// Text that stays where it is for as long as the pool lives.
class NamePool {
public:
    const std::string& keep(std::string_view text) {
        const auto known = names_.find(text);
        return known != names_.end() ? *known : *names_.emplace(text).first;
    }

    [[nodiscard]] bool holds(std::string_view text) const { return names_.contains(text); }
    [[nodiscard]] std::size_t size() const { return names_.size(); }

private:
    std::set<std::string, std::less<>> names_;
};

}  // namespace attacca
