#pragma once

#include <fmt/core.h>

#include "authoring/authoring.hpp"
#include "commands.hpp"
#include "terminal.hpp"

// What the commands that call the authoring tools share.
namespace cli {

template <class T>
T unwrapped(attacca::Result<T> result) {
    if (result) return std::move(*result);
    fmt::print(stderr, "{}", printable(result.error().message));
    throw Failure{""};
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
