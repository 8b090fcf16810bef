#include "engine/engine.hpp"

#include "saves/save_writer.hpp"

namespace attacca {

Engine::Engine(Settings settings, const std::shared_ptr<const Score>& score, const std::string& text)
    : settings_(std::move(settings)),
      store_(settings_.store ? settings_.store : std::make_shared<AssetStore>(settings_.cache_bytes)),
      binder_(settings_.clock, *store_),
      first_(std::make_shared<ScoreChange>(binder_.bind(score ? score : std::make_shared<Score>()), settings_, nullptr,
                                           nullptr)),
      link_(queues_, settings_, *store_, first_),
      controller_(link_, binder_, settings_, score ? &text : nullptr),
      renderer_(queues_, *store_, binder_.filters(), *first_, settings_),
      worker_(queues_, link_, *store_, settings_.own_thread) {
    first_.reset();
    worker_.start_if_needed();
}

Result<std::vector<std::string>> Engine::send(Cue cue) {
    const bool may_bring_audio = spec_of(cue.type).reads_file || cue.type == CommandType::restore;
    auto sent = controller_.send(std::move(cue));
    if (may_bring_audio) worker_.start_if_needed();
    return sent;
}

Result<> Engine::register_score(const LoadedScore& loaded, bool on_the_bar) {
    return controller_.register_score(loaded, on_the_bar).transform([&] { worker_.start_if_needed(); });
}

std::string Engine::save() { return print_save(Link::Access{link_}->predicted(), settings_.clock); }

std::optional<ReportedEvent> Engine::poll() {
    const std::scoped_lock lock{polling_};
    return queues_.events.pop();
}

}  // namespace attacca
