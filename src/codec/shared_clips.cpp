#include "codec/shared_clips.hpp"

#include <map>
#include <mutex>

namespace attacca {
namespace {

class LoadedClips {
public:
    std::shared_ptr<const Clip> find(const std::string& key) {
        const std::scoped_lock lock{lock_};
        const auto found = clips_.find(key);
        return found != clips_.end() ? found->second.lock() : nullptr;
    }

    void note(const std::string& key, const std::shared_ptr<const Clip>& clip) {
        const std::scoped_lock lock{lock_};
        clips_[key] = clip;
        if (clips_.size() < sweep_at_) return;
        std::erase_if(clips_, [](const auto& each) { return each.second.expired(); });
        sweep_at_ = (2 * clips_.size()) + 16;
    }

private:
    std::mutex lock_;
    std::map<std::string, std::weak_ptr<const Clip>> clips_;
    std::size_t sweep_at_ = 0;
};

LoadedClips clips_by_name;
LoadedClips clips_by_version;

bool same_audio(const Clip& one, const Clip& other) {
    const auto setup = [](const Clip& clip) { return clip.codec ? std::string_view{clip.codec->setup} : ""; };
    return one.facts == other.facts && one.chunks == other.chunks && setup(one) == setup(other) &&
           text_of(one.held) == text_of(other.held);
}

}  // namespace

std::shared_ptr<const Clip> shared_clip(const std::string& name, std::shared_ptr<const Clip> clip) {
    // It holds a file open, which its owner must be able to close.
    if (clip->streams()) return clip;
    if (auto known = clips_by_name.find(name); known && same_audio(*known, *clip)) return known;
    clips_by_name.note(name, clip);
    return clip;
}

LoadedClip load_clip(const OpenFile& open, const std::string& path) {
    const auto file = open(path);
    if (!file) return pass_on(file);
    const std::string version = (*file)->version();
    if (auto known = clips_by_version.find(version)) return known;
    return load_clip(**file).transform([&](std::shared_ptr<const Clip> clip) {
        clip = shared_clip(path, std::move(clip));
        if (!version.empty()) clips_by_version.note(version, clip);
        return clip;
    });
}

}  // namespace attacca
