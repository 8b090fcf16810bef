#include "engine/controller.hpp"

#include <format>
#include "codec/shared_clips.hpp"
#include "compiler/residence.hpp"
#include "saves/format_1.hpp"

namespace attacca {
namespace {

std::unexpected<Error> too_many_tags() {
    return fail(std::format("up to {} tags can be set at once", limits::tags_set), Fault::bad_argument);
}

// Two threads may have loaded one file at once, and only the first is kept.
bool is_stale(const Link& link, const SharedBinding& file) {
    const SharedBinding known = link.binding_of_file(file->score->states.name(StateId{0}));
    return known && known != file;
}

}  // namespace

Controller::Controller(Link& link, Binder& binder, const Settings& settings, const std::string* text)
    : link_(link),
      binder_(binder),
      settings_(settings),
      text_(std::make_shared<std::string>(text != nullptr ? *text : "")),
      registered_from_(text != nullptr ? 0 : UINT64_MAX) {}

Result<SharedBinding> Controller::load_file(const std::string& state) {
    if (SharedBinding known = Link::Access{link_}->binding_of_file(state)) return known;
    const std::string path = state.substr(loose_prefix.size());
    const LoadedClip clip =
        settings_.streams && settings_.open_streams
            ? open_clip(settings_.open, path).and_then([](const auto& it) { return choose_residence(it); })
            : load_clip(settings_.open, path);
    const auto score = clip.and_then([&](const auto& it) { return score_of_file(path, it); });
    if (!score) return fail(std::format("cannot play '{}': {}", path, score.error().message));
    return binder_.bind(*score);
}

Result<std::unique_ptr<Letter>> Controller::write_letter(Link& link, Cue cue, const SharedBinding& loaded) {
    auto letter = std::make_unique<Letter>(std::move(cue));
    const Cue& it = letter->cue;
    const Binding& binding = *link.newest()->binding;
    const Subject subject = spec_of(it.type).subject();
    // A file that is playing is a state like any other.
    SharedBinding file = loaded ? link.binding_of_file(loaded->score->states.name(StateId{0})) : nullptr;
    if (!file) file = subject == Subject::state ? link.binding_of_file(it.name) : loaded;
    const auto command = check(it, file && subject == Subject::state ? *file->score : *binding.score);
    if (!command) return pass_on(command);
    letter->command = *command;
    if (file) letter->command.file = letter->files.emplace_back(file)->score.get();
    if (subject == Subject::bus) binder_.keep(binding.buses[binding.score->buses.find(it.name).index]);
    return letter;
}

Result<std::vector<std::string>> Controller::restore(Cue cue) {
    const auto save = parse_save(cue.name);
    if (!save) return pass_on(save);
    while (true) {
        std::vector<SharedBinding> bindings;
        LoadedFiles files;
        std::vector<std::string> warnings;
        for (const std::string& name : save->files()) {
            const auto file = load_file(name);
            if (file) files[name] = bindings.emplace_back(*file)->score.get();
            if (!file) warnings.push_back(file.error().message);
        }
        const auto [change, text] = [&] {
            const Link::Access link{link_};
            return std::pair{link->newest(), text_};
        }();
        const Score& score = *change->binding->score;
        auto state = std::make_unique<EngineState>(change->blank_state());
        const auto read = [&](const nlohmann::json& music) { return read_save(music, files, settings_.clock, *state); };
        const auto fallbacks =
            save->format == 1 ? upgrade_format_1(save->music, score, *text, files).and_then(read) : read(save->music);
        if (!fallbacks) return fallbacks;
        warnings.append_range(*fallbacks);
        if (std::ranges::any_of(state->conductor.players(),
                                [&](const Player& it) { return !it.tape().in_step(state->now); }))
            binder_.prepare_for_speed();

        const Link::Access link{link_};
        if (link->newest() != change ||
            std::ranges::any_of(bindings, [&](const auto& file) { return is_stale(*link, file); }))
            continue;
        auto letter = write_letter(*link, std::move(cue), nullptr);
        if (!letter) return pass_on(letter);
        (*letter)->files = std::move(bindings);
        (*letter)->state = std::move(state);
        tags_.note((*letter)->cue);
        return link->post({&*letter, 1}).transform([&] { return warnings; });
    }
}

Result<std::vector<std::string>> Controller::send(Cue cue) {
    if (cue.type == CommandType::restore) return restore(std::move(cue));
    if (cue.type == CommandType::speed && cue.value != 1) binder_.prepare_for_speed();
    Result<SharedBinding> file;
    if (spec_of(cue.type).reads_file) file = load_file(std::string{loose_prefix} + path_beside("", cue.name));
    if (!file) return pass_on(file);

    const Link::Access link{link_};
    if (cue.type == CommandType::tag && !tags_.has_room(*link, cue)) return too_many_tags();
    auto letter = write_letter(*link, std::move(cue), *file);
    if (!letter) return pass_on(letter);
    const Cue& sent = (*letter)->cue;
    if (const Result<> posted = link->post({&*letter, 1}); !posted) return pass_on(posted);
    tags_.note(sent);
    return {};
}

Result<> Controller::register_score(const LoadedScore& loaded, bool on_the_bar) {
    SharedBinding binding = Link::Access{link_}->binding_of(loaded.score.get());
    if (!binding) binding = binder_.bind(loaded.score);
    auto text = std::make_shared<const std::string>(loaded.source.text);

    const Link::Access link{link_};
    const SharedBinding known = link->binding_of(loaded.score.get());
    return link->post_score(known ? known : binding, on_the_bar).transform([&] {
        text_.swap(text);
        if (registered_from_ != UINT64_MAX || link->status().rendered > Frame{}) link->recorder().spoil();
        registered_from_ = std::min(registered_from_, link->newest()->generation);
    });
}

Result<Controller::Evaluation> Controller::evaluate(const NamedSituation& situation) {
    if (situation.tags.size() > limits::tags_set) return too_many_tags();
    const Link::Access link{link_};
    const Conductor& before = link->predicted().conductor;
    std::vector<Cue> cues;
    cues.reserve(situation.settings.size());
    for (const auto& [name, value] : situation.settings) cues.push_back({CommandType::set, name, value});
    for (const std::string_view tag : before.director().tags().all()) {
        if (!std::ranges::contains(situation.tags, tag)) cues.push_back({CommandType::untag, std::string{tag}});
    }
    for (const std::string& tag : situation.tags) {
        if (!before.director().tags().holds(tag)) cues.push_back({CommandType::tag, tag});
    }
    if (!situation.state.empty()) cues.push_back({CommandType::state, situation.state});

    Evaluation result{link->newest()->binding->score, before.layers_to_come(), {}};
    std::vector<std::unique_ptr<Letter>> letters;
    for (const Cue& cue : cues) {
        auto letter = write_letter(*link, cue, nullptr);
        if (!letter) return pass_on(letter);
        letters.push_back(std::move(*letter));
    }
    return link->post(letters).transform([&] {
        for (const Cue& cue : cues) tags_.note(cue);
        result.after = link->predicted().conductor.layers_to_come();
        return result;
    });
}

}  // namespace attacca
