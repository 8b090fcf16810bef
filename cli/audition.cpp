#include "audition.hpp"

#include <map>
#include <nlohmann/json.hpp>

#include "session.hpp"

namespace cli {
namespace {

// Those that read files are left out, so that the page can reach nothing but the score.
void send_all(const attacca::Engine& engine, const Audition::Json& commands) {
    static const std::map<std::string, attacca_command_type> types{
        {"state", ATTACCA_DO_STATE},     {"stop", ATTACCA_DO_STOP},   {"set", ATTACCA_DO_SET},
        {"tag", ATTACCA_DO_TAG},         {"untag", ATTACCA_DO_UNTAG}, {"event", ATTACCA_DO_EVENT},
        {"stinger", ATTACCA_DO_STINGER}, {"seek", ATTACCA_DO_SEEK},   {"duck", ATTACCA_DO_DUCK},
        {"unduck", ATTACCA_DO_UNDUCK},   {"pause", ATTACCA_DO_PAUSE}, {"resume", ATTACCA_DO_RESUME}};
    for (const auto& command : commands) {
        const auto type = types.find(command.at("type"));
        if (type == types.end()) throw Failure{"the studio has no such command"};
        const std::string name = command.value("name", "");
        require(engine.send({.type = type->second, .name = name.c_str(), .value = command.value("value", 0.0)}));
    }
}

}  // namespace

Audition::Audition(const Options& options)
    : options_(options),
      edition_{std::make_shared<attacca::Score>(load_score(options, &report_))},
      watcher_(options.score, *edition_.score),
      engine_(start_engine(*edition_.score, options, ATTACCA_METERS)) {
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
            {"audible", audible_},
            {"recording", recording_},
            {"take", take_.seconds}};
}

void Audition::send(const Json& commands) const {
    const std::scoped_lock lock{lock_};
    send_all(engine_, commands);
}

void Audition::restart(const Json& commands, bool recording) {
    const std::scoped_lock changing{changing_};
    const std::uint32_t recorded = ATTACCA_RECORD;
    attacca::Engine fresh = start_engine(*edition_.score, options_, ATTACCA_METERS | (recording ? recorded : 0));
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
