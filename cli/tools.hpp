#pragma once

#include <print>

#include "authoring/authoring.hpp"
#include "commands.hpp"
#include "terminal.hpp"

// What the commands that call the authoring tools share.
namespace cli {

template <class T>
T unwrapped(attacca::Result<T> result) {
    if (result) return std::move(*result);
    std::print(stderr, "{}", printable(result.error().message));
    throw Failure{""};
}

inline void check_quality(const attacca::authoring::PackOptions& packing) {
    using Codec = attacca::authoring::PackOptions::Codec;
    if (packing.quality && packing.codec != Codec::vorbis && packing.codec != Codec::light)
        throw Failure{"--quality needs --codec vorbis or --codec light", wrong_call};
}

// Runs a tool under a progress bar, until it is done or the user interrupts it.
template <class Tool>
auto with_progress(Tool tool) {
    return unwrapped([&] {
        ProgressBar bar;
        return tool(attacca::authoring::Progress{[&](double share) {
            if (interrupted()) throw Failure{"interrupted; nothing was written"};
            bar.show(share);
        }});
    }());
}

}  // namespace cli
