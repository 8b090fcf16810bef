#include "audition.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "commands/command_table.hpp"
#include "session.hpp"

namespace cli {
namespace {

// The composer will export over the files while they play.
constexpr std::uint32_t audition_flags = ATTACCA_METERS | ATTACCA_IN_MEMORY;

// Those that read files are left out, so that the page can reach nothing but the score.
void send_all(const attacca::Engine& engine, const Audition::Json& commands) {
    for (const auto& command : commands) {
        const auto& specs = attacca::command_specs;
        const auto spec = std::ranges::find(specs, command.at("type").get<std::string>(), &attacca::CommandSpec::word);
        if (spec == specs.end() || spec->reads_file || spec->subject() == attacca::Subject::save)
            throw Failure{"the studio has no such command"};
        const std::string name = command.value("name", "");
        const std::string player = command.value("player", "");
        const double fade = command.value("fade", 0.0);
        require(engine.send({0, static_cast<attacca_command_type>(spec - specs.begin()), name.c_str(),
                             command.value("value", 1.0), fade, fade, 0, player.c_str()}));
    }
}

}  // namespace

Audition::Audition(const Options& options)
    : options_(options),
      edition_{std::make_shared<attacca::Score>(load_score(options, &report_))},
      watcher_(options.score, *edition_.score),
      engine_(start_engine(*edition_.score, options, audition_flags)) {
    open_device();
}

Audition::~Audition() { bow_out(engine_, options_); }

void Audition::open_device() {
    try {
        device_.emplace(engine_, options_.rate, options_.block);
    } catch (const NoDevice&) {
        audible_ = false;
        device_.emplace(engine_, options_.rate, options_.block, Device::Kind::stand_in);
    }
}

void Audition::keep_up() {
    const std::scoped_lock changing{changing_};
    auto news = recording_ ? std::nullopt : watcher_.poll(engine_);
    const std::scoped_lock lock{lock_};
    if (device_->lost()) open_device();
    if (!news) return;
    report_ = std::move(news->report);
    refused_ = news->score.get() == nullptr;
    if (!refused_) edition_ = {std::make_shared<attacca::Score>(std::move(news->score)), edition_.number + 1};
}

Audition::Edition Audition::edition() const {
    const std::scoped_lock lock{lock_};
    return edition_;
}

Audition::Json Audition::status() const {
    const std::scoped_lock lock{lock_};
    const auto snapshot = engine_.describe();
    require(snapshot);
    return {{"music", Json::parse(*snapshot)},
            {"edition", edition_.number},
            {"report", report_},
            {"refused", refused_},
            {"audible", audible_ || page_is_the_device()},
            {"playsHere", page_is_the_device()},
            {"recording", recording_},
            {"take", take_.seconds}};
}

std::string Audition::render_for(double page) {
    constexpr std::size_t frames = 2048;
    std::vector<float> samples(2 * frames);
    const std::scoped_lock lock{lock_};
    newest_page_ = std::max(newest_page_, page);
    if (page < newest_page_) return "";
    engine_.render(samples);
    return {reinterpret_cast<const char*>(samples.data()), samples.size() * sizeof(float)};
}

void Audition::send(const Json& commands) const {
    const std::scoped_lock lock{lock_};
    send_all(engine_, commands);
}

void Audition::restart(const Json& commands, bool recording) {
    const std::scoped_lock changing{changing_};
    const std::uint32_t recorded = ATTACCA_RECORD;
    attacca::Engine fresh = start_engine(*edition_.score, options_, audition_flags | (recording ? recorded : 0));
    send_all(fresh, commands);
    finish_take();
    bow_out(engine_, options_);
    const std::scoped_lock lock{lock_};
    device_->pull_from(fresh);
    engine_ = std::move(fresh);
    recording_ = recording;
}

void Audition::stop_recording() {
    const std::scoped_lock changing{changing_};
    finish_take();
}

void Audition::finish_take() {
    const std::scoped_lock lock{lock_};
    if (!std::exchange(recording_, false)) return;
    const auto cues = engine_.recording();
    require(cues);
    take_ = {edition_.score, *cues, static_cast<double>(engine_.position().frame) / options_.rate};
}

Audition::Take Audition::take() const {
    const std::scoped_lock lock{lock_};
    if (take_.seconds == 0) throw Failure{"nothing has been recorded"};
    return take_;
}

}  // namespace cli
