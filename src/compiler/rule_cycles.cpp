#include <algorithm>
#include <format>
#include <map>

#include "base/text.hpp"
#include "compiler/build.hpp"
#include "score/resolver.hpp"

// Finds rules that would pass the music round and round within one frame, by trying the situations in which they
// behave differently. The search is bounded; the conductor stops any cycle that it misses.
namespace attacca {
namespace {

constexpr std::size_t most_steps = 2000000;

class CycleSearch {
public:
    explicit CycleSearch(Build& build) : build_(build), score_(build.score), situation_(score_.defaults) {
        for (const Rule& rule : score_.rules) {
            if (!rule.instant() || rule.action.kind != Action::Kind::request) continue;
            rules_.push_back(&rule);
            collect(rule.when);
        }
        for (auto& [id, values] : trials_) values = values_between(score_.parameters[id], values);
    }

    void run() {
        if (rules_.size() > 1) vary_parameter(trials_.begin());
    }

private:
    using Trials = std::map<ParameterId, std::vector<double>>;

    void collect(const Condition& condition) {
        for (const Range& range : condition.ranges) {
            trials_[range.parameter].insert(trials_[range.parameter].end(), {range.low, range.high});
        }
        for (const TagId tag : condition.tags) {
            if (std::ranges::count(tags_, tag) == 0) tags_.push_back(tag);
        }
        for (const auto* parts : {&condition.all, &condition.any, &condition.none}) {
            for (const Condition& part : *parts) collect(part);
        }
    }

    // Thresholds themselves are left out, so that ranges may meet at a point, except at the parameter's own ends.
    static std::vector<double> values_between(const Parameter& parameter, std::vector<double> thresholds) {
        std::vector<double> values{parameter.low, parameter.high};
        thresholds.insert(thresholds.end(), values.begin(), values.end());
        for (double& threshold : thresholds) threshold = parameter.clamped(threshold);
        std::ranges::sort(thresholds);
        for (std::size_t index = 1; index < thresholds.size(); ++index) {
            if (thresholds[index] > thresholds[index - 1])
                values.push_back((thresholds[index] + thresholds[index - 1]) / 2);
        }
        return values;
    }

    // These return true when the search is over.
    bool vary_parameter(Trials::const_iterator trial) {
        if (trial == trials_.end()) return vary_tag(0);
        return std::ranges::any_of(trial->second, [&](double value) {
            situation_.values[trial->first.index] = value;
            return vary_parameter(std::next(trial));
        });
    }

    bool vary_tag(std::size_t index) {
        if (index == tags_.size())
            return std::ranges::any_of(rules_, [&](const Rule* rule) { return follow(rule->action.state); });
        if (vary_tag(index + 1)) return true;
        const TagSet without = situation_.tags;
        satisfy_tags(score_, score_.tags.name(tags_[index]), situation_.tags);
        const bool over = vary_tag(index + 1);
        situation_.tags = without;
        return over;
    }

    const Rule* rule_from(StateId state) {
        const PlayerId player = score_.states[state].player;
        situation_.states = {};
        situation_.states[player.index] = state;
        steps_ += rules_.size();
        const auto fires = std::ranges::find_if(rules_, [&](const Rule* rule) {
            return rule->player == player && rule->action.state != state && rule->leaves(state) &&
                   rule->when.holds(situation_) && rule->min_stay.value_or(score_.states[state].min_stay).amount == 0;
        });
        return fires == rules_.end() ? nullptr : *fires;
    }

    bool follow(StateId first) {
        std::vector<std::string_view> path{score_.states.name(first)};
        for (StateId state = first; path.size() <= rules_.size() && steps_ < most_steps;) {
            const Rule* rule = rule_from(state);
            if (rule == nullptr) break;
            state = rule->action.state;
            path.emplace_back(score_.states.name(state));
            if (state != first) continue;
            build_.diagnostics.error(rule->place,
                                     std::format("this rule closes a cycle that takes no time: {}; make the "
                                                 "conditions exclusive, or add 'after' or 'min_stay'",
                                                 joined(path, " to ")));
            return true;
        }
        return steps_ >= most_steps;
    }

    Build& build_;
    const Score& score_;
    Situation situation_;
    std::vector<const Rule*> rules_;
    Trials trials_;
    std::vector<TagId> tags_;
    std::size_t steps_ = 0;
};

}  // namespace

void check_rule_cycles(Build& build) { CycleSearch{build}.run(); }

}  // namespace attacca
