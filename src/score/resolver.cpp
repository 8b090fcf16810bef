#include "score/resolver.hpp"

#include <algorithm>

namespace attacca {

LayerSet resolve_layers(const Score& score, const Situation& situation) {
    LayerSet active;
    LayerSet groups_taken;
    for (const LayerId id : score.layers.ids()) {
        const Layer& layer = score.layers[id];
        if (!layer.when.holds(situation)) continue;
        if (layer.group) {
            if (groups_taken[layer.group.index]) continue;
            groups_taken[layer.group.index] = true;
        }
        active[id.index] = true;
    }
    return active;
}

float stem_level(const Score& score, StateId state, const LayerSet& active, StemId stem, bool in_bridge) {
    const std::optional<float> mixed = state ? score.states[state].mix_of(stem) : std::nullopt;
    const std::vector<LayerId>& layers = score.stems[stem].layers;
    const float gain = state ? score.states[state].gain : 1;
    if (!mixed && (in_bridge || (state && !score.states[state].has_mix && layers.empty()))) return gain;
    float level = mixed.value_or(0);
    for (const LayerId layer : layers) {
        if (active[layer.index]) level = std::max(level, score.layers[layer].gain);
    }
    return level * gain;
}

void satisfy_tags(const Score& score, std::string_view tag, TagSet& tags) {
    while (true) {
        if (const TagId known = score.tags.find(tag)) tags[known.index] = true;
        const std::size_t dot = tag.rfind('.');
        if (dot == std::string_view::npos) return;
        tag.remove_suffix(tag.size() - dot);
    }
}

}  // namespace attacca
