#pragma once

#include <expected>
#include <string>
#include <utility>

namespace attacca {

enum class Fault { bad_argument, unknown_name, bad_input, queue_full };

struct Error {
    Fault fault = Fault::bad_input;
    std::string message;
};

template <class T = void>
using Result = std::expected<T, Error>;

inline std::unexpected<Error> fail(std::string message, Fault fault = Fault::bad_input) {
    return std::unexpected<Error>{Error{fault, std::move(message)}};
}

template <class T>
std::unexpected<Error> pass_on(const Result<T>& failed) {
    return std::unexpected<Error>{failed.error()};
}

}  // namespace attacca
