#include "engine/engine.hpp"

namespace attacca {
namespace {

std::shared_ptr<const Score> empty_score() {
    ScoreSource source;
    Diagnostics diagnostics{""};
    return compile(source, open_on_disk, diagnostics);
}

}  // namespace

Engine::Engine(Settings settings, const std::shared_ptr<const Score>& score)
    : settings_(std::move(settings)),
      loader_(wires_, settings_.own_thread),
      first_stage_(std::make_shared<Stage>(score ? score : empty_score(), settings_, nullptr)),
      controller_(wires_, loader_, settings_, first_stage_, score != nullptr),
      renderer_(wires_, *first_stage_, settings_) {
    loader_.add(std::move(first_stage_));
}

}  // namespace attacca
