#pragma once

#include <memory>
#include "assets/asset_store.hpp"
#include "base/files.hpp"
#include "time/frame.hpp"

namespace attacca {

struct Settings {
    Clock clock;
    std::uint64_t seed = 0;
    std::size_t cache_bytes = 0;
    bool own_thread = true;
    bool meters = false;
    bool record = false;
    OpenFile open = open_on_disk;
    // Someone will do the worker's job, so loose files can stream.
    bool streams = true;
    // `open` may be used for that.
    bool open_streams = true;
    // A store that no other engine is using, with what it has decoded. Without it the engine makes its own.
    std::shared_ptr<AssetStore> store{};
};

}  // namespace attacca
