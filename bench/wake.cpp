// attacca_wake SCORE BLOCK CASE prints what the dearest block costs, in µs, when silent stems wake in the state `loud`.
// A case is `cold`, `cached` (they have played before) or `foreseen` (the change is known 100 ms ahead).

#include <algorithm>
#include <attacca/attacca.hpp>
#include <print>
#include <string>
#include <vector>

#include "clocks.hpp"

namespace {

constexpr std::int64_t tenth = 4800;
constexpr int trials = 9;

class Trial {
public:
    Trial(const attacca::Score& score, std::size_t block)
        : engine_(*attacca::Engine::create(score, {.flags = ATTACCA_NO_THREAD})), samples_(2 * block) {}

    // The worker keeps up, between blocks. Returns the dearest of them.
    double play(std::int64_t frames) {
        double dearest = 0;
        for (std::int64_t done = 0; done < frames; done += std::ssize(samples_) / 2) {
            engine_.work();
            const double began = bench::thread_seconds();
            engine_.render(samples_);
            dearest = std::max(dearest, bench::thread_seconds() - began);
        }
        return dearest;
    }

    double wake(const std::string& kind, std::int64_t after) {
        if (kind == "cached") {
            engine_.set_state("loud");
            play(after + (3 * tenth));
            engine_.set_state("hush");
            engine_.seek("0 s");
        }
        play(after);
        const std::int64_t notice = kind == "foreseen" ? tenth : 0;
        // A game has had the processor's caches in the meantime.
        static std::vector<char> game(std::size_t{64} << 20);
        for (char& byte : game) ++byte;
        engine_.send({.type = ATTACCA_DO_STATE, .name = "loud", .frame = engine_.position().frame + notice});
        return play(notice + tenth);
    }

private:
    attacca::Engine engine_;
    std::vector<float> samples_;
};

}  // namespace

int main(int count, char** arguments) try {
    const auto score = attacca::Score::load(count == 4 ? arguments[1] : "");
    if (!score) throw std::runtime_error{score.message()};
    std::vector<double> costs(trials);
    for (std::int64_t after = tenth; double& cost : costs)
        cost = Trial{*score, std::stoul(arguments[2])}.wake(arguments[3], after += 3001);
    std::ranges::sort(costs);
    std::println("{}", 1e6 * costs[trials / 2]);
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
