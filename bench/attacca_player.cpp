#include <attacca/attacca.hpp>
#include <stdexcept>

#include "player.hpp"

namespace bench {
namespace {

// Its one file is a score or a bank, with the states `loud` and `soft`.
class AttaccaPlayer final : public Player {
public:
    explicit AttaccaPlayer(const Workload& workload) : paced_(workload.paced) {
        const auto score = attacca::Score::load(workload.files.front().c_str());
        if (!score) throw std::runtime_error{score.message()};
        attacca_config config{};
        // As `attacca render` does: with no clock to wait for, a worker could only race the render call.
        if (!paced_) config.flags |= ATTACCA_NO_THREAD | ATTACCA_STREAM;
        if (workload.option == "no-cache") config.flags |= ATTACCA_NO_CACHE;
        engine_ = *attacca::Engine::create(*score, config);
        engine_.set_speed(workload.speed);
    }

    [[nodiscard]] std::string version() const override { return attacca_version(); }
    void fade(bool to_loud) override { engine_.set_state(to_loud ? "loud" : "soft"); }
    void render(std::span<float> samples) override {
        (paced_ ? attacca_render : attacca_render_offline)(engine_.get(), samples.data(),
                                                           static_cast<std::uint32_t>(samples.size() / 2));
    }

private:
    bool paced_;
    attacca::Engine engine_;
};

}  // namespace

std::unique_ptr<Player> attacca_player(const Workload& workload) { return std::make_unique<AttaccaPlayer>(workload); }

}  // namespace bench
