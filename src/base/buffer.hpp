#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

namespace attacca {

// Uninitialised memory for audio. Large buffers ask for huge pages, which makes filling them several times cheaper.
class Buffer {
public:
    // Much of a sparse one may never be touched, so it asks for none.
    enum class Use : std::uint8_t { dense, sparse };

    Buffer() = default;
    explicit Buffer(std::size_t size, Use use = Use::dense);

    [[nodiscard]] std::byte* data() const { return memory_.get(); }
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::span<const std::byte> bytes() const { return {data(), size_}; }

    template <class T>
    [[nodiscard]] T* as() const {
        return reinterpret_cast<T*>(data());
    }

private:
    struct Release {
        std::size_t alignment;
        void operator()(std::byte* memory) const;
    };
    std::unique_ptr<std::byte, Release> memory_;
    std::size_t size_ = 0;
};

}  // namespace attacca
