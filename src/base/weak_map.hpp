#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

namespace attacca {

// Finds things by name for as long as someone else holds them. Any thread may use it.
template <class T>
class WeakMap {
public:
    std::shared_ptr<T> find(const std::string& key) {
        const std::scoped_lock lock{lock_};
        const auto found = items_.find(key);
        return found != items_.end() ? found->second.lock() : nullptr;
    }

    void note(const std::string& key, const std::shared_ptr<T>& item) {
        const std::scoped_lock lock{lock_};
        items_[key] = item;
        if (items_.size() < sweep_at_) return;
        std::erase_if(items_, [](const auto& each) { return each.second.expired(); });
        sweep_at_ = (2 * items_.size()) + 16;
    }

private:
    std::mutex lock_;
    std::map<std::string, std::weak_ptr<T>> items_;
    std::size_t sweep_at_ = 0;
};

}  // namespace attacca
