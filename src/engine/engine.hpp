#pragma once

#include "engine/controller.hpp"
#include "engine/renderer.hpp"
#include "engine/worker.hpp"

namespace attacca {

// Joins the three thread roles and owns their lifetimes.
class Engine {
public:
    // With no score it is silent until one is registered or a file is played. `text` is the score's own.
    Engine(Settings settings, const std::shared_ptr<const Score>& score, const std::string& text = {});

    [[nodiscard]] AssetStore& store() { return *store_; }
    [[nodiscard]] const Settings& settings() const { return settings_; }
    [[nodiscard]] const AssetStore& store() const { return *store_; }
    Controller& controller() { return controller_; }
    Link& link() { return link_; }
    Renderer& renderer() { return renderer_; }
    Worker& worker() { return worker_; }

    // [any thread]
    Result<std::vector<std::string>> send(Cue cue);
    Result<> register_score(const LoadedScore& loaded, bool on_the_bar);
    std::string save();
    std::optional<ReportedEvent> poll();

private:
    Settings settings_;
    std::shared_ptr<AssetStore> store_;
    Binder binder_;
    Queues queues_;
    // Held only while the parts are being made.
    std::shared_ptr<ScoreChange> first_;
    Link link_;
    Controller controller_;
    Renderer renderer_;
    std::mutex polling_;
    Worker worker_;
};

}  // namespace attacca
