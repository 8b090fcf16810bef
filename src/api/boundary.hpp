#pragma once

#include <attacca/attacca.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <exception>
#include <new>
#include <string>
#include <vector>

#include "engine/engine.hpp"

// What every call of the C API shares: the handles, and the care at the boundary.
namespace attacca::api {

// An attacca_names and the text behind it. It must not be moved once it has been filled.
class NameList {
public:
    void add(std::string_view name) { names_.emplace_back(name); }
    attacca_names view();

private:
    std::vector<std::string> names_;
    std::vector<const char*> pointers_;
};

attacca_result report_failure(attacca_result code, std::string_view message) noexcept;
// Leaves the lines for attacca_last_warning().
void report_warnings(std::span<const std::string> lines);
attacca_result code_of(const Result<>& result) noexcept;

// Runs `body`, which returns a Result<>, and lets no exception out.
template <class Body>
attacca_result guarded(Body body) noexcept {
    try {
        return code_of(body());
    } catch (const std::bad_alloc&) {
        return report_failure(ATTACCA_NO_RESOURCES, "out of memory");
    } catch (const std::exception& error) {
        return report_failure(ATTACCA_NO_RESOURCES, error.what());
    }
}

struct Argument {
    template <class T>
    Argument(const char* its_name, T* pointer) : name(its_name), missing(pointer == nullptr) {}

    const char* name;
    bool missing;
};

// As `guarded`, once the arguments are known not to be null.
template <class Body>
attacca_result guarded(std::initializer_list<Argument> needed, Body body) noexcept {
    return guarded([&]() -> Result<> {
        for (const Argument& argument : needed) {
            if (argument.missing) return fail("'" + std::string{argument.name} + "' is null", Fault::bad_argument);
        }
        return body();
    });
}

std::unexpected<Error> unsized(std::uint32_t size);

// A caller's struct, which may be from an older or a newer header.
template <class Struct>
Result<Struct> read_sized(const Struct* given) {
    if (given->size < sizeof given->size) return unsized(given->size);
    Struct copy{};
    std::memcpy(&copy, given, std::min<std::size_t>(given->size, sizeof copy));
    return copy;
}

template <class Struct>
Result<> write_sized(Struct* into, Struct value) {
    if (into->size < sizeof into->size) return unsized(into->size);
    value.size = into->size;
    std::memcpy(into, &value, std::min<std::size_t>(into->size, sizeof value));
    return {};
}

inline std::string text_or_empty(const char* text) { return text != nullptr ? text : ""; }
Result<> hand_over(const Result<std::string>& text, char** into);
Result<OpenFile> opener_for(const attacca_files* files);
Result<Clock> clock_for(std::uint32_t rate);
Result<std::vector<std::string>> strings_of(attacca_names names);
Result<NamedSituation> named_situation(const attacca_situation* given);
// Hands over the report if it is wanted, and fails with its text if it holds an error.
Result<> conclude(const Diagnostics& diagnostics, const attacca_report** report);
// Whether the game lets these be used after the call that it gave them to.
bool may_stream(const attacca_files* files);
Result<> load_score(ScoreSource source, const OpenFile& open, attacca_score** score, const attacca_report** report);

template <class... Pointers>
void clear_outputs(Pointers**... outputs) {
    ((outputs != nullptr ? * outputs = nullptr : nullptr), ...);
}

}  // namespace attacca::api

struct attacca_score {
    attacca::LoadedScore loaded;
    // The score's files, by the numbers that its places have for them.
    std::vector<std::string> files;
    // For the engines that cannot stream. It is read when the first of them needs it.
    mutable std::mutex reading;
    mutable std::shared_ptr<const attacca::Score> in_memory;
    std::array<attacca::api::NameList, ATTACCA_PLAYERS + 1> lists;
    std::array<attacca_names, ATTACCA_PLAYERS + 1> names;
};

struct attacca_engine : attacca::Engine {
    using Engine::Engine;
};
