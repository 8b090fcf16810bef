#pragma once

#include <memory>

#include "engine/controller.hpp"
#include "engine/loader.hpp"
#include "engine/renderer.hpp"

namespace attacca {

// Joins the three thread roles and owns their lifetimes.
class Engine {
public:
    // With no score it is silent until one is registered or a file is played.
    Engine(Settings settings, const std::shared_ptr<const Score>& score);

    [[nodiscard]] const Settings& settings() const { return settings_; }
    Controller& controller() { return controller_; }
    Renderer& renderer() { return renderer_; }
    Loader& loader() { return loader_; }

private:
    Settings settings_;
    Wires wires_;
    Loader loader_;
    // Held only while the parts are being made.
    std::shared_ptr<Stage> first_stage_;
    Controller controller_;
    Renderer renderer_;
};

}  // namespace attacca
