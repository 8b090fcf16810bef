#pragma once

#include <cstdint>
#include <map>

namespace attacca {

// Where a demuxer can take up reading again: for frames of a file's packets, offsets in the file.
class Landmarks {
public:
    struct Mark {
        std::int64_t frame = 0;
        std::int64_t offset = 0;
    };

    // The last that is not after the frame, or else the start of the file.
    [[nodiscard]] Mark before(std::int64_t frame) const {
        const auto after = offsets_.upper_bound(frame);
        return after != offsets_.begin() ? Mark{std::prev(after)->first, std::prev(after)->second} : Mark{};
    }

    // It is kept if it is at least `apart` frames after the one before it.
    void note(Mark mark, std::int64_t apart) {
        if (mark.frame >= before(mark.frame).frame + apart) offsets_.emplace(mark.frame, mark.offset);
    }

    [[nodiscard]] Landmarks thinned(std::int64_t apart) const {
        Landmarks fewer;
        for (const auto& [frame, offset] : offsets_) fewer.note({frame, offset}, apart);
        return fewer;
    }

private:
    std::map<std::int64_t, std::int64_t> offsets_;
};

}  // namespace attacca
