#include "engine/renderer.hpp"

#include <algorithm>
#include "dsp/envelope.hpp"
#include "engine/look_ahead.hpp"

namespace attacca {
namespace {

constexpr Frames look_ahead_interval{2048};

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

Feed feed_of(const Player& player) { return {player.name(), &player.plan(), &player.tape(), &player.gate()}; }

// When a cut must start to end on the player's next bar line. With no bars to count, now.
Frame cut_to_next_bar(const Player& player, Frame now) {
    const Timeline timeline = player.timeline(now);
    const Clock clock = timeline.clock;
    const SyncPoint bar = timeline.next_point({Sync::Kind::bars}, clock.seconds_between({}, {Frame{} + clock.cut()}));
    return player.gate().paused() ? now : player.tape().frame_of({bar.at.frame() - clock.cut()}, now);
}

}  // namespace

Renderer::Renderer(Queues& queues, AssetStore& store, const VarispeedFilters& filters, ScoreChange& first,
                   const Settings& settings)
    : queues_(queues),
      store_(store),
      clock_(settings.clock),
      kernels_(best_kernels()),
      rings_bell_(settings.own_thread),
      change_(&first),
      conductor_(std::move(first.room->conductor)),
      mixer_(clock_, store, filters, *first.binding, std::move(first.room->mixer)),
      transport_(clock_, conductor_, mixer_) {
    first.room.reset();
    connect_players();
}

void Renderer::connect_players() {
    mixer_.feeds().clear();
    for (const Player& player : conductor_.players()) mixer_.feeds().push(feed_of(player));
    mixer_.follow(music_now());
}

void Renderer::receive() {
    const std::uint64_t sent = queues_.messages_sent.load(std::memory_order_acquire);
    for (Message message; received_ < sent && queues_.messages.try_dequeue(message); ++received_) {
        message.at = std::max(message.at.value_or(Frame{}), transport_.now());
        waiting_.push(message);
        std::ranges::push_heap(waiting_, comes_later);
    }
}

void Renderer::acknowledge(const Message& message) {
    queues_.receipts.try_enqueue({message.number, message.at.value_or(never)});
    ++receipts_;
}

void Renderer::finish_reloading() {
    if (!reloading_) return;
    const auto [message, change] = *std::exchange(reloading_, std::nullopt);
    reloads_at_ = never;
    change_ = change;
    mixer_.adopt(*change->binding, change->room->mixer, music_now());
    conductor_.adopt(change->room->conductor, music_now());
    connect_players();
    unused_.clear();
    has_garbage_ = true;
    ++edition_;
    acknowledge(message);
}

void Renderer::take_score(const Message& message) {
    finish_reloading();
    reloading_ = {message, message.score->exchange(nullptr)};
    if (!reloading_->second->on_the_bar) return finish_reloading();
    reloads_at_ = cut_to_next_bar(conductor_.main(), music_now()) + transport_.offset();
}

void Renderer::finish_restoring() {
    if (!restoring_ || !transport_.frozen()) return;
    const EngineState& state = *restoring_->state;
    const auto add = [&](const auto& file) { return mixer_.add(*file, music_now()); };
    if (std::ranges::all_of(restoring_->files, add)) {
        mixer_.buses().shift(state.now - music_now());
        conductor_.restore(state.conductor, music_now(), state.now);
        transport_.jump(state.now);
        mixer_.recall(state.now, state.memory, block_end_ - transport_.offset());
        next_look_ahead_ = transport_.now();
    } else {
        transport_.jump(music_now());
    }
    unused_.clear();
    ++edition_;
    acknowledge(*std::exchange(restoring_, std::nullopt));
}

void Renderer::cancel_scheduled(std::uint64_t before) {
    waiting_.erase_if([&](Message each) {
        if (each.at <= transport_.now() || each.number > before) return false;
        each.at = never;
        acknowledge(each);
        return true;
    });
    std::ranges::make_heap(waiting_, comes_later);
}

void Renderer::obey(const Message& message) {
    if (message.score != nullptr) return take_score(message);
    const Command& command = message.command;
    // What only the new score can obey does not wait for the bar.
    if (reloading_ && (message.state != nullptr || !can_obey(conductor_.score(), command))) finish_reloading();
    if (message.state != nullptr) {
        restoring_ = message;
        return transport_.fade_for_jump();
    }
    const Frame now = music_now();
    if (spec_of(command.type).receiver == Receiver::buses) {
        mixer_.buses().apply(command, now, conductor_.main().timeline(now).tempo(),
                             transport_.frozen() || transport_.nothing_heard());
        return acknowledge(message);
    }
    switch (command.type) {
        case CommandType::cancel: cancel_scheduled(message.number); break;
        case CommandType::pause: transport_.pause(command); break;
        case CommandType::resume: transport_.resume(command); break;
        case CommandType::stop: transport_.stop(command); break;
        default:
            if (!message.files.empty()) unused_.clear();
            if (message.files.empty() || mixer_.add(*message.files.front(), now)) conductor_.apply(command, now);
    }
    ++edition_;
    acknowledge(message);
}

// The old music goes on until the disk has delivered what a restore will play.
bool Renderer::awaits_disk(const Message& message) {
    if (message.state == nullptr || !store_.may_be_late() || !queues_.has_worker.load(std::memory_order_relaxed))
        return false;
    finish_reloading();
    const Frame now = transport_.now();
    restore_gives_up_ = std::min(restore_gives_up_, now + clock_.frames(longest_wait_for_disk));
    const auto add = [&](const auto& file) { return mixer_.add(*file, music_now()); };
    bool ready = true;
    if (now < restore_gives_up_ && std::ranges::all_of(message.files, add)) {
        for (const Player& player : message.state->conductor.players())
            ready &= mixer_.is_ready(feed_of(player), message.state->now, block_end_ - now);
    }
    has_ordered_ = true;
    // A game that restores as it starts is not to hear the start state meanwhile.
    if (!ready && transport_.nothing_heard()) transport_.fade_for_jump();
    return !ready;
}

// Commands wait while a restore or a stop fades the old music out, or they would be applied to it and lost.
void Renderer::obey_due_messages() {
    while (true) {
        finish_restoring();
        if (transport_.finish_stops()) ++edition_;
        if (restoring_ || waiting_.empty() || waiting_[0].at > transport_.now()) break;
        if (transport_.is_stopping()) {
            transport_.hurry_stops();
            break;
        }
        if (awaits_disk(waiting_[0])) break;
        restore_gives_up_ = never;
        std::ranges::pop_heap(waiting_, comes_later);
        Message message = waiting_.back();
        waiting_.pop();
        message.at = transport_.now();
        obey(message);
    }
    if (transport_.now() >= reloads_at_ || transport_.frozen()) finish_reloading();
}

void Renderer::report_events(Player& player) {
    const Frame now = music_now();
    for (const Event& event : player.events()) {
        // At another speed, its exact time can be nearer to a frame beside this one.
        const Frame at = player.tape().in_step(now) || player.gate().shut(now)
                             ? now
                             : player.tape().frame_of(event.at, now - Frames{4});
        last_event_ = std::max(last_event_, at + transport_.offset());
        const char* name = event.score != nullptr
                               ? mixer_.binding_of(event.score).name_of(spec_of(event.type).subject, event.subject)
                               : "";
        if (!queues_.events.push({event.type, event.bar, event.beat, last_event_, name, player.name()})) ++lost_events_;
    }
    player.events().clear();
}

// Passes what the players and the director have decided on to the mixer.
void Renderer::follow_music() {
    if (std::exchange(followed_edition_, edition_) == edition_) return;
    bool plans_changed = false;
    for (Player& player : conductor_.players()) plans_changed |= player.take_plan_changed();
    if (plans_changed) {
        mixer_.follow(music_now());
        next_look_ahead_ = transport_.now();
    }
    const Binding& current = mixer_.current();
    for (const BusId id : current.score->buses.ids())
        current.buses[id.index]->curves = conductor_.director().bus_curves(id);

    unused_.clear();
    if (mixer_.bindings().size() == 1) return;
    for (const Binding* each : mixer_.bindings()) {
        if (each != &current) unused_.push(each);
    }
    const Score* last = nullptr;
    find_scores(conductor_, [&](const Score* score) {
        if (std::exchange(last, score) != score)
            unused_.erase_if([&](const Binding* each) { return each->score.get() == score; });
    });
}

void Renderer::let_go_of_scores() {
    if (restore_gives_up_ != never || restoring_) return;
    has_garbage_ |= unused_.erase_if([&](const Binding* each) { return mixer_.remove(*each, music_now()); }) > 0;
}

Frame Renderer::conduct() {
    const Frame now = music_now();
    if (conductor_.next_due() <= now) {
        conductor_.run(now);
        for (Player& player : conductor_.players()) report_events(player);
        ++edition_;
    }
    BusGraph& buses = mixer_.buses();
    if (buses.next_due() <= now) buses.run(now, conductor_.main().timeline(now).tempo());
    follow_music();
    const Frame due = std::min({conductor_.next_due(), buses.next_due(), mixer_.slice_end(now)});
    return std::min(transport_.gate().fader().silent_from(), due + transport_.offset());
}

bool Renderer::mix(std::span<const Output> outputs, Frames done, Frame stop) {
    const Frame now = transport_.now();
    const bool frozen = transport_.frozen();
    const Frames count = stop - now;
    bool all_named = true;
    for (const Output& output : outputs) {
        BusChannel* bus = mixer_.buses().find(output.bus);
        const bool usable = bus != nullptr && bus->output == nullptr;
        if (usable) bus->output = output.second == nullptr ? output.first + (2 * done.count) : bus->samples.as<float>();
        if (!usable || frozen) silence(output, done, count);
        all_named &= usable;
    }
    if (!frozen) mixer_.mix(music_now(), stop - transport_.offset());
    store_.age(clock_.seconds_between({now}, {stop}));
    for (const Output& output : outputs) {
        BusChannel* bus = mixer_.buses().find(output.bus);
        float* samples = bus != nullptr ? std::exchange(bus->output, nullptr) : nullptr;
        if (samples == nullptr || frozen) continue;
        apply_faders(kernels_, {&transport_.gate().fader(), 1}, 1, samples, now, stop);
        if (output.second != nullptr) split_planes(samples, output, done, count);
    }
    return all_named;
}

void Renderer::publish() {
    EngineStatus& status = change_->statuses.draft();
    if (std::exchange(status.edition, edition_) != edition_) status.state.conductor = conductor_;
    status.state.now = music_now();
    mixer_.remember(music_now(), status.state.memory);
    status.rendered = transport_.now();
    status.receipts = receipts_;
    status.paused = transport_.gate().paused();
    status.bindings = mixer_.bindings();
    status.stem_peaks = mixer_.stem_peaks();
    status.voices_heard = transport_.frozen() ? 0 : mixer_.voices_heard();
    status.bytes_cached = store_.bytes_cached();
    status.reads = store_.counts();
    status.lost_events = lost_events_;
    change_->statuses.publish();
    queues_.generation.store(change_->generation, std::memory_order_release);
}

bool Renderer::render(std::span<const Output> outputs, Frames frames) noexcept ATTACCA_REALTIME {
    return run(outputs, frames, false);
}

Result<> Renderer::render_offline(const Output& output, Frames frames) {
    const std::uint64_t before = store_.counts().dropouts;
    run({&output, 1}, frames, true);
    if (store_.counts().dropouts == before) return {};
    return fail(store_.failure());
}

bool Renderer::run(std::span<const Output> outputs, Frames frames, bool waits_for_disk) {
    const Frame begin = transport_.now();
    const Frame end = begin + frames;
    bool all_named = true;
    store_.begin_block(clock_.seconds_between({begin}, {end}), waits_for_disk);
    block_end_ = end;
    mixer_.prepare(music_now(), end - transport_.offset(), transport_.frozen());
    receive();
    for (Frame now = begin; now < end; now = transport_.now()) {
        obey_due_messages();
        Frame stop = std::min({end, now + longest_slice, reloads_at_});
        if (!restoring_ && !waiting_.empty() && waiting_[0].at > now)
            stop = std::min(stop, waiting_[0].at.value_or(end));
        if (transport_.frozen()) {
            follow_music();
        } else {
            stop = std::min(stop, conduct());
        }
        let_go_of_scores();
        all_named &= mix(outputs, now - begin, stop);
        transport_.advance_to(stop);
    }
    bool has_work = std::exchange(has_ordered_, false);
    if (end >= next_look_ahead_ && store_.decodes() && queues_.has_worker.load(std::memory_order_relaxed)) {
        next_look_ahead_ = end + look_ahead_interval;
        has_work |= look_ahead(conductor_, mixer_, store_, waiting_, music_now(), transport_.offset(), clock_);
    }
    publish();
    if (has_garbage_) queues_.has_garbage = true;
    if ((std::exchange(has_garbage_, false) || has_work) && rings_bell_) queues_.bell.signal();
    return all_named;
}

}  // namespace attacca
