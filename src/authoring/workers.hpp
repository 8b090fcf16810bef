#pragma once

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

#include "authoring/authoring.hpp"

namespace attacca::authoring {

// The part of a progress bar from `begin` to `end`.
inline Progress part_of(const Progress& whole, double begin, double end) {
    return [=](double share) { whole(begin + (share * (end - begin))); };
}

inline std::size_t worker_count() { return std::clamp(std::thread::hardware_concurrency(), 1U, 16U); }

// Calls `job` with each index, on every core, and returns the results in order.
template <class Job>
auto for_each_index(std::size_t count, const Progress& progress, Job job) {
    std::vector<decltype(job(count))> results(count);
    std::atomic<std::size_t> next{0};
    const auto work = [&](bool reports) {
        try {
            for (std::size_t index = next++; index < count; index = next++) {
                if (reports) progress(static_cast<double>(index) / static_cast<double>(count));
                results[index] = job(index);
            }
        } catch (...) {
            next = count;
            throw;
        }
    };
    std::vector<std::future<void>> helpers;
    while (helpers.size() + 1 < std::min(count, worker_count()))
        helpers.push_back(std::async(std::launch::async, work, false));
    work(true);
    for (std::future<void>& helper : helpers) helper.get();
    return results;
}

}  // namespace attacca::authoring
