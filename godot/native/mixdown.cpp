#include "mixdown.hpp"

#include <algorithm>

void Mixdown::route(std::vector<std::string> buses) {
    buses_ = std::move(buses);
    samples_.assign(buses_.empty() ? 0 : (1 + buses_.size()) * most_samples, 0);
    outputs_ = {{nullptr, samples_.data(), nullptr}};
    for (const std::string& bus : buses_)
        outputs_.push_back({bus.c_str(), &samples_[outputs_.size() * most_samples], nullptr});
    ready_ = 0;
}

// A bus that the score lacks comes out silent.
void Mixdown::render(std::size_t samples) {
    if (ready_ > 0) return;
    ready_ = std::min(samples, most_samples);
    engine.render(outputs_, static_cast<std::uint32_t>(ready_ / 2));
    ++steps_;
}

void Mixdown::mix_master(std::span<float> into) {
    if (buses_.empty()) {
        if (engine.render(into) != ATTACCA_OK) std::ranges::fill(into, 0.0F);
        return;
    }
    while (!into.empty()) {
        render(into.size());
        const std::size_t count = std::min(std::exchange(ready_, 0), into.size());
        std::copy_n(samples_.begin(), count, into.begin());
        into = into.subspan(count);
    }
}

void Mixdown::mix_route(const std::string& bus, std::uint64_t& taken, std::span<float> into) {
    std::ranges::fill(into, 0.0F);
    const auto found = std::ranges::find(buses_, bus);
    if (found == buses_.end()) return;
    render(into.size());
    if (std::exchange(taken, steps_) == steps_) return;
    const attacca_output& output = outputs_[1 + static_cast<std::size_t>(found - buses_.begin())];
    std::copy_n(output.samples, std::min(ready_, into.size()), into.begin());
}
