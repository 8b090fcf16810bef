#include <algorithm>
#include <attacca/attacca.hpp>
#include <vector>

int main(int argc, char** argv) {
    const auto score = attacca::Score::load(argc > 1 ? argv[1] : "");
    if (!score) return 1;
    const auto engine = attacca::Engine::create(*score);
    std::vector<float> samples(96000);
    return engine && engine->render(samples) == ATTACCA_OK && std::ranges::max(samples) > 0.01F ? 0 : 1;
}
