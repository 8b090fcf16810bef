#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <vector>
#include "assets/asset_store.hpp"
#include "base/name_pool.hpp"
#include "commands/event.hpp"
#include "mixer/submix.hpp"

namespace attacca {

// A score as one engine plays it: each of its ids leads to a part of the engine. The parts are shared with every other
// binding that has the same audio or the same names, and so outlive the score. The binding itself never changes.
struct Binding {
    std::shared_ptr<const Score> score;
    std::vector<std::shared_ptr<Asset>> assets;
    // For each segment, the others that stream and that a change of state enters in step with it.
    std::vector<std::vector<SegmentId>> in_step;
    std::vector<std::shared_ptr<BusChannel>> buses;
    // Children before their parents.
    std::vector<BusChannel*> bus_order;
    std::vector<std::shared_ptr<Ducker>> ducks;
    std::vector<std::shared_ptr<Submix>> submixes;
    // These last as long as the engine. The second is by EventSubject.
    std::vector<const char*> players;
    std::array<std::vector<const char*>, 5> subjects;

    [[nodiscard]] const char* name_of(EventSubject kind, std::uint32_t index) const {
        return subjects[static_cast<std::size_t>(kind)][index];
    }
};

// Makes bindings, away from the audio thread. Any thread may call it.
class Binder {
public:
    Binder(Clock clock, AssetStore& store) : clock_(clock), store_(store) {}

    std::shared_ptr<const Binding> bind(std::shared_ptr<const Score> shared);
    // Has a bus keep what the game has set it to, even through scores that lack it.
    void keep(const std::shared_ptr<BusChannel>& bus);
    // Makes the filters for playing at any speed, now and for each score to come.
    void prepare_for_speed();
    [[nodiscard]] const VarispeedFilters& filters() const { return filters_; }

private:
    // The parts that some binding still holds.
    template <class Key, class Part>
    class Shared {
    public:
        template <class... Arguments>
        std::shared_ptr<Part> get(const Key& key, Arguments&&... arguments) {
            std::weak_ptr<Part>& known = parts_[key];
            std::shared_ptr<Part> part = known.lock();
            if (!part) known = part = std::make_shared<Part>(std::forward<Arguments>(arguments)...);
            return part;
        }

        void sweep() {
            std::erase_if(parts_, [](const auto& each) { return each.second.expired(); });
        }

    private:
        std::map<Key, std::weak_ptr<Part>> parts_;
    };

    void bind_submixes(Binding& binding);

    Clock clock_;
    AssetStore& store_;
    std::mutex lock_;
    NamePool names_;
    Shared<std::string, BusChannel> buses_;
    Shared<std::string, Ducker> ducks_;
    Shared<int, const Resampler> resamplers_;
    Shared<std::tuple<const char*, const BusChannel*, int>, Submix> submixes_;
    VarispeedFilters filters_;
    int highest_rate_ = 0;
    std::atomic<bool> changes_speed_{false};
    std::mutex kept_lock_;
    std::set<std::shared_ptr<BusChannel>> kept_;
};

// Those of each of the score's recordings.
std::vector<std::shared_ptr<Asset>> acquire_assets(AssetStore& store, const Score& score);

}  // namespace attacca
