#include "engine/controller.hpp"

#include <format>
#include <set>

#include "engine/cue_file.hpp"
#include "engine/save.hpp"
#include "score/resolver.hpp"

namespace attacca {
namespace {

using Kind = Command::Kind;

void note_use(const Performance& show, const Score& score, std::vector<Music>& music, std::vector<ClipId>& clips) {
    for (const Deck& deck : show.decks) {
        if (deck.used)
            music.insert(music.end(),
                         {deck.music, {deck.pass.segment, {}}, {deck.next.segment, {}}, {deck.after_next.segment, {}}});
    }
    if (show.request.to) music.push_back(score.states[show.request.to].music);
    for (const Voice& voice : show.plan.voices) clips.push_back(voice.clip);
}

std::unexpected<Error> too_many_tags() {
    return fail(std::format("up to {} tags can be set at once", limits::tags_set), Fault::bad_argument);
}

// With each parameter where it is heading.
LayerSet layers_of(const Performance& show, const Score& score) {
    Situation situation = show.situation;
    for (const ParameterId id : score.parameters.ids()) situation.values[id.index] = show.parameters[id.index].target;
    return situation.state ? resolve_layers(score, situation) : LayerSet{};
}

}  // namespace

Controller::Controller(Wires& wires, Loader& loader, const Settings& settings, std::shared_ptr<Stage> stage,
                       bool registered)
    : wires_(wires),
      loader_(loader),
      settings_(settings),
      playing_(stage),
      newest_(std::move(stage)),
      registered_from_(registered ? 0 : UINT64_MAX) {}

// Takes only the receipts that the bulletin reflects, so that it and `outstanding_` together are the whole story.
const Bulletin& Controller::catch_up() {
    if (playing_->generation != wires_.generation.load(std::memory_order_acquire)) playing_ = loader_.playing();
    const Bulletin& bulletin = playing_->bulletins.latest();
    for (Receipt receipt; receipts_ < bulletin.receipts && wires_.receipts.try_dequeue(receipt); ++receipts_) {
        const auto obeyed = outstanding_.extract(receipt.number);
        scheduled_ -= obeyed.mapped().scheduled ? 1 : 0;
        if (const auto& cue = obeyed.mapped().to_record; cue && receipt.frame != never)
            recording_ += print_cue(*cue, receipt.frame);
    }
    return bulletin;
}

Still Controller::foresee() {
    Still still = catch_up().still;
    if (outstanding_.empty()) return still;
    Conductor conductor{*playing_->score, settings_.clock, playing_->voice_room, settings_.seed};
    conductor.copy(still.show);
    for (const auto& [number, each] : outstanding_) {
        if (each.dispatch.at) continue;
        if (each.stage) {
            Conductor next{*each.stage->score, settings_.clock, each.stage->voice_room, settings_.seed};
            next.take_over(conductor, each.stage->changes, still.now);
            conductor = std::move(next);
        } else if (each.still) {
            conductor.copy(each.still->show);
            still.memory = each.still->memory;
            still.now = each.still->now;
        } else if (each.dispatch.command.is_for_conductor()) {
            conductor.apply(each.dispatch.command, still.now);
        }
    }
    return {conductor.performance(), std::move(still.memory), still.now};
}

std::shared_ptr<Score> Controller::score_without_unused() {
    const Bulletin& bulletin = catch_up();
    auto score = std::make_shared<Score>(*newest_->score);
    // Until the audio thread has the newest score, it can still start anything from the one before.
    if (playing_ != newest_) return score;
    std::vector<Music> music;
    std::vector<ClipId> clips;
    note_use(bulletin.still.show, *score, music, clips);
    for (const auto& [number, each] : outstanding_) {
        if (each.still) note_use(each.still->show, *score, music, clips);
        if (each.dispatch.command.kind == Kind::state)
            music.push_back(score->states[each.dispatch.command.id<State>()].music);
    }
    forget_unused(*score, music, clips);
    return score;
}

const Stage& Controller::stage_after(const std::vector<Outstanding>& batch) const {
    return batch.empty() ? *newest_ : *batch.back().stage;
}

Controller::Outstanding Controller::prepare_swap(std::shared_ptr<const Score> score,
                                                 const std::vector<Outstanding>& batch) {
    auto stage = std::make_shared<Stage>(std::move(score), settings_, &stage_after(batch));
    // No other thread has it yet. First the disk is read, and then what came is decoded.
    const Still& still = catch_up().still;
    for (int round = 0; round < 2 && stage->warm_up(still.show.plan, still.now); ++round) stage->store->work();
    return {{.command = {Kind::swap}, .stage = stage.get()}, stage};
}

Result<> Controller::prepare_file(const std::string& name, bool forgetting, std::vector<Outstanding>& batch,
                                  std::optional<LoadedClip> loaded) {
    const std::optional<std::string> path = loose_path(name);
    if (!path || stage_after(batch).score->states.find(name)) return {};
    const auto score = forgetting ? score_without_unused() : std::make_shared<Score>(*stage_after(batch).score);
    if (!loaded) loaded = load_clip(settings_.open, *path);
    const auto added =
        loaded->and_then([&](const std::shared_ptr<const Clip>& clip) { return add_loose_file(*score, *path, clip); });
    if (!added) return fail(std::format("cannot play '{}': {}", *path, added.error().message));
    batch.push_back(prepare_swap(score, batch));
    return {};
}

Result<> Controller::prepare_restore(const Cue& cue, std::vector<Outstanding>& batch) {
    const auto save = parse_save(cue.name);
    if (!save) return pass_on(save);
    for (const auto& [state, facts] : save->files) {
        // A file that was only fading out can be done without.
        if (auto loaded = prepare_file(state, false, batch, {}); !loaded && state == save->requested) return loaded;
    }
    auto still = still_of(*save, stage_after(batch), settings_, tags_);
    if (!still) return pass_on(still);
    const auto kept = std::make_shared<const Still>(std::move(*still));
    batch.push_back({{.command = {Kind::restore}, .at = cue.at, .still = kept.get()}, nullptr, kept});
    return {};
}

Result<Controller::Outstanding> Controller::prepare(const Cue& cue) {
    auto command = resolve(cue, *newest_->score);
    if (!command) return pass_on(command);
    if (cue.kind == Kind::tag || cue.kind == Kind::untag) {
        if (tags_.size() >= limits::names && !tags_.holds(cue.name)) {
            return fail(std::format("an engine takes up to {} different tags", limits::names), Fault::bad_argument);
        }
        command->tag = tags_.keep(cue.name);
    }
    Outstanding prepared{{*command, cue.at}};
    if (settings_.record && cue.kind != Kind::cancel) prepared.to_record = cue;
    return prepared;
}

Result<> Controller::post(std::vector<Outstanding> batch) {
    const Frame rendered = catch_up().rendered;
    for (Outstanding& each : batch) each.scheduled = each.dispatch.at > rendered;
    const auto scheduled = static_cast<std::size_t>(std::ranges::count(batch, true, &Outstanding::scheduled));
    if (scheduled_ + scheduled > limits::commands_waiting)
        return fail(std::format("{} commands are already scheduled for later frames", scheduled_), Fault::queue_full);
    if (const std::size_t live = outstanding_.size() - scheduled_;
        live + batch.size() - scheduled > limits::commands_waiting)
        return fail(std::format("{} commands are already waiting to be rendered", live), Fault::queue_full);
    scheduled_ += scheduled;
    for (Outstanding& each : batch) {
        if (each.stage) {
            loader_.add(each.stage);
            newest_ = each.stage;
        }
        each.dispatch.number = sent_;
        wires_.commands.try_enqueue(outstanding_.emplace(sent_, std::move(each)).first->second.dispatch);
        ++sent_;
    }
    wires_.commands_sent.store(sent_, std::memory_order_release);
    return {};
}

// Whether the limit holds from now until the last tag that waits for a later frame.
bool Controller::has_room_for_tag(const Cue& cue) {
    // The names that have ever been used say cheaply whether the limit can be reached.
    if (tags_.size() < limits::tags_set) return true;
    const Still still = foresee();
    std::multimap<Frame, Command> changes;
    for (const auto& [number, each] : outstanding_) {
        const Dispatch& waiting = each.dispatch;
        if (waiting.at && !waiting.command.tag.empty()) changes.emplace(*waiting.at, waiting.command);
    }
    changes.emplace(cue.at.value_or(Frame{}), Command{.kind = Kind::tag, .tag = cue.name});
    std::set<std::string_view> set(still.show.tags.begin(), still.show.tags.end());
    return std::ranges::all_of(changes, [&](const auto& change) {
        if (change.second.kind == Kind::tag) {
            set.insert(change.second.tag);
        } else {
            set.erase(change.second.tag);
        }
        return set.size() <= limits::tags_set;
    });
}

Result<> Controller::send(const Cue& cue) {
    std::unique_lock lock{lock_};
    std::optional<LoadedClip> clip;
    if (cue.is_file && !newest_->score->states.find(loose_name(cue.name))) {
        // The game's other threads do not wait for the disk.
        lock.unlock();
        clip = load_clip(settings_.open, path_beside("", cue.name));
        lock.lock();
    }
    if (cue.kind == Kind::tag && !has_room_for_tag(cue)) return too_many_tags();
    auto prepared = prepare(cue);
    if (!prepared) return pass_on(prepared);
    std::vector<Outstanding> batch;
    if (cue.kind == Kind::restore) {
        if (auto made = prepare_restore(cue, batch); !made) return made;
        batch.back().to_record = std::move(prepared->to_record);
        return post(std::move(batch));
    }
    if (cue.is_file) {
        if (auto loaded = prepare_file(loose_name(cue.name), true, batch, std::move(clip)); !loaded) return loaded;
        prepared->dispatch.command.target = stage_after(batch).score->states.find(loose_name(cue.name)).index;
    }
    batch.push_back(std::move(*prepared));
    return post(std::move(batch));
}

Result<> Controller::register_score(const LoadedScore& loaded, bool on_the_bar) {
    const std::scoped_lock lock{lock_};
    const std::shared_ptr<const Score> before = score_without_unused();
    if (std::ranges::any_of(outstanding_,
                            [](const auto& each) { return each.second.still && each.second.dispatch.at; })) {
        return fail("a restore is waiting for its frame, and belongs to the score that is playing",
                    Fault::bad_argument);
    }
    ScoreSource source = loaded.source;
    Diagnostics diagnostics{source.path};
    const auto score = compile(source, settings_.open, diagnostics, before.get());
    if (!score) return fail(diagnostics.text());
    std::vector<Outstanding> batch;
    batch.push_back(prepare_swap(score, batch));
    batch.back().dispatch.on_the_bar = on_the_bar;
    return post(std::move(batch)).transform([&] {
        recording_spoilt_ |= registered_from_ != UINT64_MAX || catch_up().rendered > Frame{};
        registered_from_ = std::min(registered_from_, newest_->generation);
    });
}

Result<Controller::Evaluation> Controller::evaluate(const NamedSituation& situation) {
    const std::scoped_lock lock{lock_};
    if (situation.tags.size() > limits::tags_set) return too_many_tags();
    const Still before = foresee();
    std::vector<Cue> cues;
    cues.reserve(situation.settings.size());
    for (const auto& [name, value] : situation.settings)
        cues.push_back({.kind = Kind::set, .name = name, .value = value});
    for (const std::string_view tag : before.show.tags) {
        if (std::ranges::count(situation.tags, tag) == 0) cues.push_back({Kind::untag, std::string{tag}});
    }
    for (const std::string& tag : situation.tags) {
        if (std::ranges::count(before.show.tags, tag) == 0) cues.push_back({Kind::tag, tag});
    }
    if (!situation.state.empty()) cues.push_back({Kind::state, situation.state});

    std::vector<Outstanding> batch;
    Conductor after{*newest_->score, settings_.clock, newest_->voice_room, settings_.seed};
    after.copy(before.show);
    for (const Cue& cue : cues) {
        auto prepared = prepare(cue);
        if (!prepared) return pass_on(prepared);
        after.apply(prepared->dispatch.command, before.now);
        batch.push_back(std::move(*prepared));
    }
    const Score& score = *newest_->score;
    return post(std::move(batch)).transform([&] {
        return Evaluation{newest_->score, layers_of(before.show, score), layers_of(after.performance(), score)};
    });
}

Result<std::string> Controller::save() {
    const std::scoped_lock lock{lock_};
    return print_save(foresee(), *newest_->score, settings_.clock);
}

Result<std::string> Controller::recording() {
    const std::scoped_lock lock{lock_};
    if (!settings_.record) return fail("the engine was not created with ATTACCA_RECORD", Fault::bad_argument);
    if (recording_spoilt_)
        return fail("the score changed during the run, which a cue file cannot say", Fault::bad_argument);
    const Frame rendered = catch_up().rendered;
    return std::format(
        "# Replay with: attacca render SCORE --cues THIS_FILE --rate {} --seed {} --seconds {} -o take.wav\n{}",
        settings_.clock.rate, settings_.seed, settings_.clock.seconds_between({}, {rendered}), recording_);
}

}  // namespace attacca
