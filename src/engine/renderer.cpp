#include "engine/renderer.hpp"

#include <algorithm>

#include "dsp/envelope.hpp"
#include "engine/forecast.hpp"

namespace attacca {
namespace {

constexpr Frames look_ahead_interval{2048};
constexpr double notice_seconds = 0.5;

void silence(const Output& output, Frames done, Frames count) {
    const std::int64_t width = output.second != nullptr ? 1 : 2;
    std::fill_n(output.first + (width * done.count), width * count.count, 0.0F);
    if (output.second != nullptr) std::fill_n(output.second + done.count, count.count, 0.0F);
}

void split_planes(const float* samples, const Output& output, Frames done, Frames count) {
    for (std::int64_t frame = 0; frame < count.count; ++frame) {
        output.first[done.count + frame] = samples[2 * frame];
        output.second[done.count + frame] = samples[(2 * frame) + 1];
    }
}

}  // namespace

Renderer::Renderer(Wires& wires, Stage& stage, const Settings& settings)
    : wires_(wires),
      stage_(&stage),
      clock_(settings.clock),
      kernels_(best_kernels()),
      rings_bell_(settings.own_thread),
      waiting_(2 * limits::commands_waiting) {}

void Renderer::receive() {
    const std::uint64_t sent = wires_.commands_sent.load(std::memory_order_acquire);
    for (; received_ < sent; ++received_) {
        Dispatch dispatch;
        if (!wires_.commands.try_dequeue(dispatch)) return;
        dispatch.at = std::max(dispatch.at.value_or(now_), now_);
        waiting_.push(dispatch);
        std::ranges::push_heap(waiting_, comes_later);
    }
}

void Renderer::acknowledge(const Dispatch& dispatch) {
    wires_.receipts.try_enqueue({dispatch.number, dispatch.at.value_or(now_)});
    ++receipts_;
}

void Renderer::move_gate(float to, double seconds) {
    if (nothing_heard() && (seconds == 0 || to == 0)) {
        gate_ = Fader::steady(to);
    } else {
        gate_.hurry_to(now_, to, fade_from(now_, seconds, Curve::equal_power, clock_));
    }
}

void Renderer::swap(Stage& next) {
    stage_->mixer.remember(music_now(), stage_->spare_memory);
    next.mixer.recall(music_now(), stage_->spare_memory);
    next.conductor.take_over(stage_->conductor, next.changes, music_now());
    next.desk.take_over(stage_->desk, music_now());
    mishaps_before_ = mishaps();
    stage_ = &next;
    ++edition_;
}

void Renderer::finish_reloading() {
    if (!reloading_) return;
    swap(*reloading_->stage);
    acknowledge(*reloading_);
    reloading_.reset();
    reloads_at_ = never;
}

void Renderer::finish_restoring() {
    if (!restoring_ || !frozen()) return;
    const Still& still = *restoring_->still;
    stage_->desk.shift(still.now - music_now());
    offset_ = now_ - still.now;
    stage_->conductor.restore(still.show, still.now);
    stage_->mixer.recall(still.now, still.memory);
    ++edition_;
    if (!paused_) move_gate(1, 0);
    acknowledge(*restoring_);
    restoring_.reset();
}

// What was paused is never heard again, so the stop waits until the gate is shut, and then needs no fade.
void Renderer::finish_stopping() {
    if (!stopping_ || !frozen()) return;
    stopping_ = false;
    stage_->conductor.apply({Command::Kind::stop}, music_now());
    stage_->conductor.fall_silent(music_now());
    stage_->mixer.recall(music_now(), {});
    ++edition_;
    gate_ = Fader::steady(1);
}

void Renderer::cancel_scheduled(std::uint64_t before) {
    waiting_.erase_if([&](Dispatch each) {
        if (each.at <= now_ || each.number > before) return false;
        each.at = never;
        acknowledge(each);
        return true;
    });
    std::ranges::make_heap(waiting_, comes_later);
}

void Renderer::obey(const Dispatch& dispatch) {
    const Command& command = dispatch.command;
    // What only the new score can obey does not wait for the bar.
    if (reloading_ && !stage_->conductor.knows(command)) finish_reloading();
    if (dispatch.on_the_bar) {
        reloading_ = dispatch;
        reloads_at_ = stage_->conductor.cut_to_next_bar(music_now()) + offset_;
        return;
    }
    if (command.kind == Command::Kind::restore) {
        restoring_ = dispatch;
        if (stage_->conductor.performance().plan.voices.empty()) gate_ = Fader::steady(0);
        gate_.hurry_to(now_, 0, {now_, clock_.cut()});
        return;
    }
    if (command.kind == Command::Kind::stop && paused_) {
        paused_ = false;
        stopping_ = true;
        move_gate(0, command.fade_out.value_or(0));
    } else if (command.kind == Command::Kind::cancel) {
        cancel_scheduled(dispatch.number);
    } else if (command.kind == Command::Kind::swap) {
        swap(*dispatch.stage);
    } else if (command.kind == Command::Kind::pause || command.kind == Command::Kind::resume) {
        paused_ = command.kind == Command::Kind::pause;
        move_gate(paused_ ? 0 : 1, (paused_ ? command.fade_out : command.fade_in).value_or(0));
    } else if (command.is_for_desk()) {
        stage_->desk.apply(command, music_now(), stage_->conductor.pace(music_now()), frozen() || nothing_heard());
    } else {
        stage_->conductor.apply(command, music_now());
        ++edition_;
    }
    acknowledge(dispatch);
}

// Commands wait while a restore fades the old music out, or they would be applied to it and lost.
void Renderer::obey_due_commands() {
    while (true) {
        finish_restoring();
        finish_stopping();
        if (restoring_ || waiting_.empty() || waiting_[0].at > now_) break;
        if (stopping_) {
            move_gate(0, 0);
            break;
        }
        std::ranges::pop_heap(waiting_, comes_later);
        Dispatch dispatch = waiting_[waiting_.size() - 1];
        waiting_.pop();
        dispatch.at = now_;
        obey(dispatch);
    }
    if (now_ >= reloads_at_ || frozen()) finish_reloading();
}

Frame Renderer::conduct() {
    Conductor& conductor = stage_->conductor;
    const Frame now = music_now();
    if (conductor.next_due() <= now) {
        conductor.run(now);
        ++edition_;
    }
    for (Event event : conductor.events()) {
        event.frame = now_;
        if (!wires_.events.push(event)) ++lost_events_;
    }
    conductor.events().clear();
    if (stage_->desk.next_due() <= now) {
        stage_->desk.run(now, conductor.pace(now), stage_->mixer.bus_peaks());
        std::ranges::fill(stage_->mixer.bus_peaks(), 0.0F);
    }
    if (conductor.plan_changed()) {
        stage_->mixer.follow(conductor.performance().plan, now);
        next_look_ahead_ = now_;
    }
    return std::min(gate_.silent_from(), std::min(conductor.next_due(), stage_->desk.next_due()) + offset_);
}

bool Renderer::mix(std::span<const Output> outputs, Frames done, Frame stop) {
    const Frames count = stop - now_;
    std::vector<float*>& places = stage_->bus_outputs;
    const auto bus_of = [&](const Output& output) {
        return output.bus != nullptr ? stage_->score->buses.find(output.bus) : Score::master;
    };
    const auto place_for = [&](const Output& output, BusId bus) {
        if (output.second == nullptr) return output.first + (2 * done.count);
        return stage_->interleaved.as<float>() + (2 * Mixer::longest_slice.count * bus.index);
    };
    bool all_named = true;
    std::ranges::fill(places, nullptr);
    for (const Output& output : outputs) {
        const BusId bus = bus_of(output);
        const bool usable = bus && places[bus.index] == nullptr;
        if (usable) places[bus.index] = place_for(output, bus);
        if (!usable || frozen()) silence(output, done, count);
        all_named &= usable;
    }
    if (frozen()) return all_named;

    stage_->mixer.mix(stage_->conductor.performance().plan, stage_->desk.controls(), music_now(), stop - offset_,
                      places);
    for (const Output& output : outputs) {
        const BusId bus = bus_of(output);
        float* samples = bus ? std::exchange(places[bus.index], nullptr) : nullptr;
        if (samples == nullptr) continue;
        apply_faders(kernels_, {&gate_, 1}, 1, samples, now_, stop);
        if (output.second != nullptr) split_planes(samples, output, done, count);
    }
    return all_named;
}

bool Renderer::look_ahead() {
    if (now_ < next_look_ahead_ || !wires_.has_worker.load(std::memory_order_relaxed)) return false;
    next_look_ahead_ = now_ + look_ahead_interval;
    const Performance& show = stage_->conductor.performance();
    bool asked = false;
    if (stage_->store->decodes()) {
        auto coming = forecast_mix(*stage_->score, show, waiting_, now_ + clock_.frames(notice_seconds));
        if (coming) coming->at = coming->at - offset_;
        asked = stage_->look_ahead(show, music_now(), clock_, coming ? &*coming : nullptr);
    }
    return (reloading_ && reloading_->stage->warm_up(show.plan, music_now())) || asked;
}

void Renderer::publish() {
    Bulletin& bulletin = stage_->bulletins.draft();
    if (std::exchange(bulletin.edition, edition_) != edition_) bulletin.still.show = stage_->conductor.performance();
    bulletin.still.now = music_now();
    stage_->mixer.remember(music_now(), bulletin.still.memory);
    bulletin.rendered = now_;
    bulletin.receipts = receipts_;
    bulletin.paused = paused_;
    bulletin.stem_peaks = stage_->mixer.stem_peaks();
    bulletin.voices_heard = frozen() ? 0 : stage_->mixer.voices_heard();
    bulletin.bytes_cached = stage_->store->bytes_cached();
    bulletin.mishaps = mishaps();
    bulletin.lost_events = lost_events_;
    stage_->bulletins.publish();
}

bool Renderer::render(std::span<const Output> outputs, Frames frames) noexcept ATTACCA_REALTIME {
    return run(outputs, frames, false);
}

bool Renderer::render_offline(const Output& output, Frames frames) {
    const std::uint64_t before = mishaps().dropouts;
    return run({&output, 1}, frames, true) && mishaps().dropouts == before;
}

bool Renderer::run(std::span<const Output> outputs, Frames frames, bool waits_for_disk) {
    const Stage* first_stage = stage_;
    const Frame begin = now_;
    const Frame end = begin + frames;
    bool all_named = true;
    receive();
    while (now_ < end) {
        obey_due_commands();
        stage_->store->wait_for_disk(waits_for_disk);
        Frame stop = std::min({end, now_ + Mixer::longest_slice, reloads_at_});
        if (!restoring_ && !waiting_.empty() && waiting_[0].at > now_)
            stop = std::min(stop, waiting_[0].at.value_or(end));
        if (!frozen()) stop = std::min(stop, conduct());
        all_named &= mix(outputs, now_ - begin, stop);
        if (frozen()) offset_.count += (stop - now_).count;
        now_ = stop;
    }

    if (reloading_) reloading_->stage->store->age(clock_.seconds_between({begin}, {end}));
    const bool has_work = look_ahead() || stage_ != first_stage;
    publish();
    wires_.generation.store(stage_->generation, std::memory_order_release);
    if (has_work && rings_bell_) wires_.bell.signal();
    return all_named;
}

}  // namespace attacca
