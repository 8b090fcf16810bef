#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/name_pool.hpp"
#include "compiler/compiler.hpp"
#include "engine/cue.hpp"
#include "engine/loader.hpp"

namespace attacca {

// A score with its source, which an engine needs in order to compile it against the one that it is playing.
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

// The game's half of an engine: it writes commands and reads what the audio thread publishes. Any thread may call it.
class Controller {
public:
    Controller(Wires& wires, Loader& loader, const Settings& settings, std::shared_ptr<Stage> stage, bool registered);

    // After a failure nothing has changed.
    Result<> send(const Cue& cue);
    Result<> register_score(const LoadedScore& loaded, bool on_the_bar);
    Result<std::string> save();
    Result<std::string> recording();

    struct Evaluation {
        std::shared_ptr<const Score> score;
        LayerSet before;
        LayerSet after;
    };
    // Sets the state, the parameters and the whole set of tags on one frame, and resolves the layers before and after.
    Result<Evaluation> evaluate(const NamedSituation& situation);

    // What the calls below pass to `read` is valid during that call only, except for the names in the pool.
    struct View {
        const Stage& stage;
        const Bulletin& bulletin;
        bool registered;
        NamePool& names;
    };

    template <class Read>
    auto view(Read read) {
        const std::scoped_lock lock{lock_};
        const Bulletin& bulletin = catch_up();
        return read(View{*playing_, bulletin, playing_->generation >= registered_from_, names_});
    }

    // Calls `read` with the oldest event, the score that names its subject, and the pool. False if there is none.
    template <class Read>
    bool poll(Read read) {
        const std::scoped_lock lock{lock_};
        const std::optional<Event> event = wires_.events.pop();
        if (!event) return false;
        read(*event, *newest_->score, names_);
        return true;
    }

private:
    // A command that the audio thread has not yet been seen to obey.
    struct Outstanding {
        Dispatch dispatch;
        std::shared_ptr<Stage> stage{};
        std::shared_ptr<const Still> still{};
        std::optional<Cue> to_record{};
        bool scheduled = false;
    };

    const Bulletin& catch_up();
    // The music as it will be once the commands that are on their way have been obeyed.
    Still foresee();
    [[nodiscard]] std::shared_ptr<Score> score_without_unused();
    Result<Outstanding> prepare(const Cue& cue);
    Result<> prepare_file(const std::string& name, bool forgetting, std::vector<Outstanding>& batch,
                          std::optional<LoadedClip> loaded);
    bool has_room_for_tag(const Cue& cue);
    Result<> prepare_restore(const Cue& cue, std::vector<Outstanding>& batch);
    Outstanding prepare_swap(std::shared_ptr<const Score> score, const std::vector<Outstanding>& batch);
    [[nodiscard]] const Stage& stage_after(const std::vector<Outstanding>& batch) const;
    Result<> post(std::vector<Outstanding> batch);

    Wires& wires_;
    Loader& loader_;
    const Settings& settings_;
    std::mutex lock_;
    std::shared_ptr<Stage> playing_;
    std::shared_ptr<Stage> newest_;
    // The generation of the first stage that had a score of the game's.
    std::uint64_t registered_from_;
    std::map<std::uint64_t, Outstanding> outstanding_;
    std::size_t scheduled_ = 0;
    std::uint64_t sent_ = 0;
    std::uint64_t receipts_ = 0;
    NamePool names_;
    NamePool tags_;
    std::string recording_;
    bool recording_spoilt_ = false;
};

}  // namespace attacca
