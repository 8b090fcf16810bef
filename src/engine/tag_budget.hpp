#pragma once

#include <set>
#include <string>
#include "engine/link.hpp"

namespace attacca {

// Sees that the limit on tags holds from now until the last tag that waits for a later frame. It keeps a bound that is
// cheap to follow, and counts exactly only near the limit.
class TagBudget {
public:
    [[nodiscard]] bool has_room(Link& link, const Cue& cue);
    // To be called with each cue that has been sent.
    void note(const Cue& cue);

private:
    // Every tag that is set once the commands for the next frame have been obeyed, but for so many more.
    std::set<std::string, std::less<>> set_;
    std::size_t unknown_ = 0;
};

}  // namespace attacca
