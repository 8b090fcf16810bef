#pragma once

#include <string>
#include <vector>
#include "compiler/compiler.hpp"
#include "engine/link.hpp"
#include "engine/tag_budget.hpp"

namespace attacca {

// A score with its text, which a save of format 1 needs.
struct LoadedScore {
    ScoreSource source;
    std::shared_ptr<const Score> score;
};

// A situation as a game gives it.
struct NamedSituation {
    // Empty to leave the state as it is.
    std::string state;
    std::vector<std::pair<std::string, double>> settings;
    std::vector<std::string> tags;
};

// Turns what a game asks for into messages for the audio thread. Any thread may call it, and none waits for another's
// disk. After a failure nothing has changed.
class Controller {
public:
    // `text` is that of the first score, or null if the engine has none.
    Controller(Link& link, Binder& binder, const Settings& settings, const std::string* text);

    // Returns a line for each thing that it had to fall back on.
    Result<std::vector<std::string>> send(Cue cue);
    Result<> register_score(const LoadedScore& loaded, bool on_the_bar);
    // Whether the score that is playing is one of the game's.
    [[nodiscard]] bool has_score(const Link& link) const { return link.playing().generation >= registered_from_; }

    struct Evaluation {
        std::shared_ptr<const Score> score;
        LayerSet before;
        LayerSet after;
    };

    // Sets the state, the parameters and the whole set of tags on one frame, and resolves the layers before and after.
    Result<Evaluation> evaluate(const NamedSituation& situation);

private:
    Result<SharedBinding> load_file(const std::string& state);
    Result<std::vector<std::string>> restore(Cue cue);
    Result<std::unique_ptr<Letter>> write_letter(Link& link, Cue cue, const SharedBinding& loaded);

    Link& link_;
    Binder& binder_;
    const Settings& settings_;
    // The link's lock guards these.
    TagBudget tags_;
    std::shared_ptr<const std::string> text_;
    // The generation of the first score that was the game's.
    std::uint64_t registered_from_;
};

}  // namespace attacca
