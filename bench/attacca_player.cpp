#include <fmt/core.h>

#include <attacca/attacca.hpp>
#include <stdexcept>

#include "player.hpp"

namespace bench {
namespace {

class AttaccaPlayer final : public Player {
public:
    explicit AttaccaPlayer(const Workload& workload) {
        std::string text =
            "start = 'loud'\ntransitions = [{ fade = 0.5 }]\nstates.loud.play = 'all'\nstates.soft.play = 'all'\n";
        for (std::size_t index = 0; index < workload.files.size(); ++index) {
            text += fmt::format("segments.all.stems.s{} = '{}'\n", index, workload.files[index]);
            if (index < workload.audible)
                text += fmt::format("states.loud.mix.s{0} = -12\nstates.soft.mix.s{0} = -18\n", index);
        }
        const auto score = attacca::Score::from_text(text, "bench.toml");
        if (!score) throw std::runtime_error{score.message()};
        // As `attacca render` does: with no clock to wait for, a worker could only race the render call.
        attacca_config config{.flags = ATTACCA_NO_THREAD};
        if (workload.option == "no-cache") config.flags |= ATTACCA_NO_CACHE;
        engine_ = *attacca::Engine::create(*score, config);
    }

    [[nodiscard]] std::string version() const override { return attacca_version(); }
    void fade(bool to_loud) override { engine_.set_state(to_loud ? "loud" : "soft"); }
    void render(std::span<float> samples) override { engine_.render(samples); }

private:
    attacca::Engine engine_;
};

}  // namespace

std::unique_ptr<Player> attacca_player(const Workload& workload) { return std::make_unique<AttaccaPlayer>(workload); }

}  // namespace bench
