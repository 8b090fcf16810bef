#include "base/diagnostics.hpp"

#include <algorithm>
#include <format>

namespace attacca {

void Diagnostics::add(Diagnostic diagnostic) {
    if (std::ranges::find(list_, diagnostic) != list_.end()) return;
    if (++(diagnostic.is_error ? errors_ : warnings_) > most_kept) return;
    const auto after = std::ranges::upper_bound(list_, diagnostic.place, {}, &Diagnostic::place);
    list_.insert(after, std::move(diagnostic));
}

std::string Diagnostics::text() const {
    std::string text;
    for (const Diagnostic& each : list_) {
        const std::string place = each.place.line > 0 ? std::format(":{}:{}", each.place.line, each.place.column) : "";
        text +=
            std::format("{}{}: {}: {}\n", file(each.place), place, each.is_error ? "error" : "warning", each.message);
    }
    if (errors_ > most_kept) text += std::format("{}: error: and {} more\n", file(), errors_ - most_kept);
    return text;
}

}  // namespace attacca
