#pragma once

#include <string>
#include <tl/expected.hpp>
#include <utility>

namespace attacca {

enum class Fault { bad_argument, unknown_name, bad_input, queue_full };

struct Error {
    Fault fault = Fault::bad_input;
    std::string message;
};

template <class T = void>
using Result = tl::expected<T, Error>;

inline tl::unexpected<Error> fail(std::string message, Fault fault = Fault::bad_input) {
    return tl::unexpected<Error>{Error{fault, std::move(message)}};
}

template <class T>
tl::unexpected<Error> pass_on(const Result<T>& failed) {
    return tl::unexpected<Error>{failed.error()};
}

}  // namespace attacca
