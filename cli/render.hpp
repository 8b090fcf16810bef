#pragma once

#include <string>

#include "session.hpp"

namespace cli {

// The bytes of the file that `render` would write.
std::string rendered_wav(Options options, std::shared_ptr<const attacca::Score> score, const std::string& cues,
                         double seconds);

}  // namespace cli
