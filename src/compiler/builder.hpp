#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/result.hpp"
#include "compiler/document.hpp"

namespace attacca {

// Makes a score in code. It writes the same TOML that a composer would, so one compiler and one validator serve both.
class Builder {
public:
    struct LayerSpec {
        std::string id;
        std::string stem;
        double gain = 0;
        std::string state{};
        std::string parameter{};
        double low = 0;
        double high = 1;
        std::string tag{};
        std::string group{};
    };

    struct ExpectationSpec {
        std::string id;
        std::string state;
        std::vector<std::pair<std::string, double>> settings;
        std::vector<std::string> tags;
        std::vector<std::string> active;
        std::vector<std::string> removed;
    };

    // Adds to a score's text. Tables merge, lists grow, and other values are replaced.
    Result<> merge(std::string_view toml);
    void add_stem(const std::string& segment, const std::string& stem, const std::string& path, bool required);
    // The first state is the start state.
    void add_state(const std::string& name, const std::string& play);
    void add_parameter(const std::string& name, double low, double high, double initial);
    void add_layer(const LayerSpec& layer);
    void add_expectation(const ExpectationSpec& expectation);
    // The stems are `folder`/AmbientPad`ending` and so on.
    void add_default_arrangement(const std::string& folder, const std::string& ending);

    [[nodiscard]] std::string text() const { return print_toml(root_); }

private:
    void add(Node entry);

    Node root_;
};

}  // namespace attacca
