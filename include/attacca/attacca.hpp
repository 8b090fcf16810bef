// A thin C++20 wrapper over attacca.h, whose comments say what each call does and which threads may make it.
// Handles free themselves, and failures are returned, not thrown, so it suits games that build without exceptions.
#pragma once

#include <attacca/attacca.h>

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace attacca {
inline namespace v1 {

// Converts to true on success.
class Status {
public:
    Status(attacca_result code = ATTACCA_OK) : code_(code), message_(code != ATTACCA_OK ? attacca_last_error() : "") {}

    static Status warning(const char* text) {
        Status status;
        status.message_ = text;
        return status;
    }

    explicit operator bool() const { return code_ == ATTACCA_OK; }
    [[nodiscard]] attacca_result code() const { return code_; }
    [[nodiscard]] const std::string& message() const { return message_; }

private:
    attacca_result code_;
    std::string message_;
};

// A status and, on success, a value.
template <class T>
class [[nodiscard]] Outcome : public Status {
public:
    Outcome(attacca_result code, T value) : Status(code), value_(std::move(value)) {}

    T& operator*() & { return value_; }
    const T& operator*() const& { return value_; }
    T operator*() && { return std::move(value_); }
    T* operator->() { return &value_; }
    const T* operator->() const { return &value_; }

private:
    T value_;
};

namespace detail {

template <auto Free>
struct Release {
    template <class T>
    void operator()(T* handle) const {
        Free(handle);
    }
};

template <class T, auto Free>
using Owned = std::unique_ptr<T, Release<Free>>;

// Calls a function whose last argument receives a pointer, and wraps that pointer.
template <class Wrapper, class Pointer, class Call>
Outcome<Wrapper> receive(Call call) {
    Pointer pointer = nullptr;
    const attacca_result code = call(&pointer);
    return {code, Wrapper{pointer}};
}

template <class Call>
Outcome<std::string> receive_text(Call call) {
    const auto text = receive<Owned<char, attacca_text_free>, char*>(call);
    return {text.code(), text ? text->get() : ""};
}

inline attacca_names names_of(std::span<const char* const> names) {
    return {names.data(), static_cast<std::uint32_t>(names.size())};
}

}  // namespace detail

using Report = detail::Owned<const attacca_report, attacca_report_free>;
using Snapshot = detail::Owned<const attacca_snapshot, attacca_snapshot_free>;
using Evaluation = detail::Owned<const attacca_evaluation, attacca_evaluation_free>;
using Cues = detail::Owned<const attacca_cues, attacca_cues_free>;

inline std::span<const char* const> items(attacca_names names) { return {names.items, names.count}; }

namespace detail {

// Stands in for a `const attacca_report**` argument.
class ReportSlot {
public:
    explicit ReportSlot(Report* report) : report_(report) {}
    ReportSlot(const ReportSlot&) = delete;
    ReportSlot& operator=(const ReportSlot&) = delete;
    ~ReportSlot() {
        if (report_ != nullptr) report_->reset(received_);
    }

    const attacca_report** get() { return report_ != nullptr ? &received_ : nullptr; }

private:
    Report* report_;
    const attacca_report* received_ = nullptr;
};

}  // namespace detail

struct Situation {
    const char* state = nullptr;
    std::vector<attacca_setting> settings{};
    std::vector<const char*> tags{};

    [[nodiscard]] attacca_situation view() const {
        return {sizeof(attacca_situation), state, settings.data(), static_cast<std::uint32_t>(settings.size()),
                detail::names_of(tags)};
    }
};

struct Layers {
    std::vector<std::string> active;
    std::vector<std::string> removed;
};

class Score {
public:
    explicit Score(attacca_score* handle = nullptr) : handle_(handle) {}

    static Outcome<Score> load(const char* path, const attacca_files* files = nullptr, Report* report = nullptr) {
        return detail::receive<Score, attacca_score*>(
            [&](auto** out) { return attacca_score_load(path, files, out, detail::ReportSlot{report}.get()); });
    }

    static Outcome<Score> from_text(std::string_view text, const char* path, const attacca_files* files = nullptr,
                                    Report* report = nullptr) {
        return detail::receive<Score, attacca_score*>([&](auto** out) {
            return attacca_score_load_memory(text.empty() ? "" : text.data(), text.size(), path, files, out,
                                             detail::ReportSlot{report}.get());
        });
    }

    [[nodiscard]] attacca_score* get() const { return handle_.get(); }
    Status check(Report* report = nullptr) const {
        return attacca_score_check(get(), detail::ReportSlot{report}.get());
    }

    Outcome<std::string> describe() const {
        return detail::receive_text([&](char** out) { return attacca_score_describe(get(), out); });
    }

    Status waveform(const char* file, std::span<float> peaks) const {
        return attacca_score_waveform(get(), file, peaks.data(), static_cast<std::uint32_t>(peaks.size()));
    }

    [[nodiscard]] std::span<const char* const> names(attacca_kind kind) const {
        attacca_names list{};
        attacca_score_names(get(), kind, &list);
        return items(list);
    }

    Outcome<Layers> resolve(const Situation& situation) const {
        const auto ids = names(ATTACCA_LAYERS);
        std::vector<std::uint8_t> active(ids.size());
        const attacca_situation view = situation.view();
        const attacca_result code =
            attacca_score_resolve(get(), &view, active.data(), static_cast<std::uint32_t>(ids.size()));
        Layers layers;
        for (std::size_t index = 0; code == ATTACCA_OK && index < ids.size(); ++index) {
            (active[index] != 0 ? layers.active : layers.removed).emplace_back(ids[index]);
        }
        return {code, std::move(layers)};
    }

    Outcome<Cues> load_cues(const char* path, std::uint32_t rate, const attacca_files* files = nullptr,
                            Report* report = nullptr) const {
        return detail::receive<Cues, const attacca_cues*>([&](auto** out) {
            return attacca_cues_load(path, files, get(), rate, out, detail::ReportSlot{report}.get());
        });
    }

private:
    detail::Owned<attacca_score, attacca_score_free> handle_;
};

class Builder {
public:
    Builder() {
        attacca_builder* handle = nullptr;
        attacca_builder_create(&handle);
        handle_.reset(handle);
    }

    [[nodiscard]] attacca_builder* get() const { return handle_.get(); }

    Status add_stem(const char* segment, const char* stem, const char* path, bool required = false) const {
        return attacca_builder_add_stem(get(), segment, stem, path, required ? 1 : 0);
    }

    Status add_state(const char* name, const char* play) const { return attacca_builder_add_state(get(), name, play); }

    Status add_parameter(const char* name, double low = 0, double high = 1, double initial = 0) const {
        return attacca_builder_add_parameter(get(), name, low, high, initial);
    }

    Status add_layer(attacca_layer_spec layer) const {
        layer.size = sizeof layer;
        return attacca_builder_add_layer(get(), &layer);
    }

    Status add_expectation(const char* id, const Situation& situation, const std::vector<const char*>& active,
                           const std::vector<const char*>& removed = {}) const {
        const attacca_situation view = situation.view();
        return attacca_builder_add_expectation(get(), id, &view, detail::names_of(active), detail::names_of(removed));
    }

    Status add_toml(const char* toml) const { return attacca_builder_add_toml(get(), toml); }

    Status add_default_arrangement(const char* folder, const char* ending = ".ogg") const {
        return attacca_builder_add_default_arrangement(get(), folder, ending);
    }

    Outcome<std::string> text() const {
        return detail::receive_text([&](char** out) { return attacca_builder_text(get(), out); });
    }

    Outcome<Score> build(const attacca_files* files = nullptr, Report* report = nullptr) const {
        return detail::receive<Score, attacca_score*>(
            [&](auto** out) { return attacca_builder_build(get(), files, out, detail::ReportSlot{report}.get()); });
    }

private:
    detail::Owned<attacca_builder, attacca_builder_free> handle_;
};

class Engine {
public:
    explicit Engine(attacca_engine* handle = nullptr) : handle_(handle) {}

    // With an empty Score, the engine starts with none.
    static Outcome<Engine> create(const Score& score, attacca_config config = {}) {
        config.size = sizeof config;
        return detail::receive<Engine, attacca_engine*>(
            [&](auto** out) { return attacca_engine_create(&config, score.get(), out); });
    }

    [[nodiscard]] attacca_engine* get() const { return handle_.get(); }
    Status register_score(const Score& score) const { return attacca_engine_register(get(), score.get()); }
    Status reload(const Score& score) const { return attacca_engine_reload(get(), score.get()); }
    Status work() const { return attacca_engine_work(get()); }

    Status render_offline(std::span<float> interleaved) const {
        return attacca_render_offline(get(), interleaved.data(), static_cast<std::uint32_t>(interleaved.size() / 2));
    }

    // These three are for the audio thread, so they return the bare code.
    attacca_result render(std::span<float> interleaved) const noexcept {
        return attacca_render(get(), interleaved.data(), static_cast<std::uint32_t>(interleaved.size() / 2));
    }

    attacca_result render(std::span<float> left, std::span<float> right) const noexcept {
        if (left.size() != right.size()) return ATTACCA_BAD_ARGUMENT;
        return attacca_render_planar(get(), left.data(), right.data(), static_cast<std::uint32_t>(left.size()));
    }

    attacca_result render(std::span<const attacca_output> buses, std::uint32_t frames) const noexcept {
        return attacca_render_buses(get(), buses.data(), static_cast<std::uint32_t>(buses.size()), frames);
    }

    // Written by scripts/generate: commands
    Status set_state(const char* state) const { return send({.type = ATTACCA_DO_STATE, .name = state}); }
    Status stop(double fade = 0, const char* player = nullptr) const {
        return send({.type = ATTACCA_DO_STOP, .fade_out = fade, .player = player});
    }
    Status set_parameter(const char* parameter, double value) const {
        return send({.type = ATTACCA_DO_SET, .name = parameter, .value = value});
    }
    Status set_tag(const char* tag, bool present = true) const {
        return send({.type = present ? ATTACCA_DO_TAG : ATTACCA_DO_UNTAG, .name = tag, .value = 1});
    }
    Status post_event(const char* name) const { return send({.type = ATTACCA_DO_EVENT, .name = name}); }
    Status trigger_stinger(const char* stinger) const { return send({.type = ATTACCA_DO_STINGER, .name = stinger}); }
    Status seek(const char* position, const char* player = nullptr) const {
        return send({.type = ATTACCA_DO_SEEK, .name = position, .player = player});
    }
    Status forget(const char* state = nullptr) const { return send({.type = ATTACCA_DO_FORGET, .name = state}); }
    Status duck(const char* duck) const { return send({.type = ATTACCA_DO_DUCK, .name = duck}); }
    Status unduck(const char* duck) const { return send({.type = ATTACCA_DO_UNDUCK, .name = duck}); }
    Status key_duck(const char* duck, double peak) const {
        return send({.type = ATTACCA_DO_KEY, .name = duck, .value = peak});
    }
    Status set_volume(const char* bus, double db, double fade = 0) const {
        return send({.type = ATTACCA_DO_VOLUME, .name = bus, .value = db, .fade_in = fade});
    }
    Status set_mute(const char* bus, bool muted = true, double fade = 0) const {
        return send({.type = muted ? ATTACCA_DO_MUTE : ATTACCA_DO_UNMUTE, .name = bus, .value = 1, .fade_in = fade});
    }
    Status set_lowpass(const char* bus, double hertz, double glide = 0) const {
        return send({.type = ATTACCA_DO_LOWPASS, .name = bus, .value = hertz, .fade_in = glide});
    }
    Status pause(double fade = 0, const char* player = nullptr) const {
        return send({.type = ATTACCA_DO_PAUSE, .fade_out = fade, .player = player});
    }
    Status resume(double fade = 0, const char* player = nullptr) const {
        return send({.type = ATTACCA_DO_RESUME, .fade_in = fade, .player = player});
    }
    Status restore(const char* saved) const { return send({.type = ATTACCA_DO_RESTORE, .name = saved}); }
    Status play_file(const char* path, double fade_out = 0, double fade_in = 0) const {
        return send({.type = ATTACCA_DO_PLAY_FILE, .name = path, .fade_out = fade_out, .fade_in = fade_in});
    }
    Status cancel_scheduled() const { return send({.type = ATTACCA_DO_CANCEL}); }
    Status push_state(const char* state) const { return send({.type = ATTACCA_DO_PUSH, .name = state}); }
    Status pop_state(const char* state = nullptr, const char* player = nullptr) const {
        return send({.type = ATTACCA_DO_POP, .name = state, .player = player});
    }
    Status set_speed(double ratio, double glide = 0, const char* player = nullptr) const {
        return send({.type = ATTACCA_DO_SPEED, .value = ratio, .fade_in = glide, .player = player});
    }
    Status skip(const char* player = nullptr) const { return send({.type = ATTACCA_DO_SKIP, .player = player}); }
    Status previous(const char* player = nullptr) const {
        return send({.type = ATTACCA_DO_PREVIOUS, .player = player});
    }
    Status set_highpass(const char* bus, double hertz, double glide = 0) const {
        return send({.type = ATTACCA_DO_HIGHPASS, .name = bus, .value = hertz, .fade_in = glide});
    }
    // End of generated text.

    // On success, the status's message holds any warnings.
    Status send(attacca_command command) const {
        command.size = sizeof command;
        const attacca_result code = attacca_send(get(), &command);
        return code == ATTACCA_OK ? Status::warning(attacca_last_warning()) : code;
    }

    Outcome<Evaluation> evaluate(const Situation& situation) const {
        const attacca_situation view = situation.view();
        return detail::receive<Evaluation, const attacca_evaluation*>(
            [&](auto** out) { return attacca_evaluate(get(), &view, out); });
    }

    Outcome<std::string> save() const {
        return detail::receive_text([&](char** out) { return attacca_save(get(), out); });
    }

    Outcome<std::string> recording() const {
        return detail::receive_text([&](char** out) { return attacca_recording(get(), out); });
    }

    [[nodiscard]] std::optional<attacca_event> poll_event() const {
        attacca_event event{};
        event.size = sizeof event;
        attacca_poll_event(get(), &event);
        return event.type != ATTACCA_EVENT_NONE ? std::optional{event} : std::nullopt;
    }

    // That of a player, or of "main". Its names are empty if there is no such player.
    [[nodiscard]] attacca_position position(const char* player = nullptr) const {
        attacca_position place{};
        place.size = sizeof place;
        place.state = place.segment = place.pending_state = place.player = place.requested_state = "";
        attacca_get_position_on(get(), &place, player);
        return place;
    }

    Outcome<std::string> describe() const {
        return detail::receive_text([&](char** out) { return attacca_snapshot_describe(snapshot().get(), out); });
    }

    // Null only for an empty Engine, or when memory has run out.
    [[nodiscard]] Snapshot snapshot() const {
        return *detail::receive<Snapshot, const attacca_snapshot*>(
            [&](auto** out) { return attacca_snapshot_take(get(), out); });
    }

private:
    detail::Owned<attacca_engine, attacca_engine_destroy> handle_;
};

}  // namespace v1
}  // namespace attacca
