// What each command takes, from interface/commands.toml.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <string_view>

namespace attacca {

inline constexpr double unlimited = std::numeric_limits<double>::infinity();

enum class Field : std::uint8_t { name, value, fade_out, fade_in };
// What an argument names.
enum class Subject : std::uint8_t { nothing, state, parameter, event, stinger, duck, bus, tag, position, file, save };
enum class Receiver : std::uint8_t { music, buses, engine };
// The players that a command acts on when it names none.
enum class Scope : std::uint8_t { none, main, all };

struct ArgumentSpec {
    Field field = Field::name;
    Subject subject = Subject::nothing;
    bool optional = false;
    double low = -unlimited;
    double high = unlimited;
    // What a message calls a number that is out of range.
    std::string_view noun{};
};

struct CommandSpec {
    std::string_view word;
    std::string_view usage;
    Receiver receiver;
    Scope scope;
    bool steers;
    bool reads_file;
    bool in_cue_files;
    std::size_t argument_count;
    std::array<ArgumentSpec, 3> argument_specs;

    [[nodiscard]] constexpr std::span<const ArgumentSpec> arguments() const {
        return std::span{argument_specs}.first(argument_count);
    }

    // What its name names.
    [[nodiscard]] constexpr Subject subject() const { return argument_specs[0].subject; }
};

// Written by scripts/generate: commands
enum class CommandType : std::uint8_t {
    state,
    stop,
    set,
    tag,
    untag,
    event,
    stinger,
    seek,
    forget,
    duck,
    unduck,
    key,
    volume,
    mute,
    lowpass,
    pause,
    resume,
    restore,
    play,
    cancel,
    unmute,
    push,
    pop,
    speed,
    skip,
    previous,
    highpass
};

inline constexpr std::array command_specs{
    CommandSpec{"state",
                "state STATE",
                Receiver::music,
                Scope::none,
                true,
                false,
                true,
                1,
                {{{Field::name, Subject::state, false}}}},
    CommandSpec{"stop",
                "stop [FADE] [on PLAYER]",
                Receiver::music,
                Scope::all,
                true,
                false,
                true,
                1,
                {{{Field::fade_out, Subject::nothing, true, 0, 86400, "a fade, in seconds,"}}}},
    CommandSpec{"set",
                "set PARAMETER VALUE",
                Receiver::music,
                Scope::none,
                false,
                false,
                true,
                2,
                {{{Field::name, Subject::parameter, false}, {Field::value, Subject::nothing, false}}}},
    CommandSpec{
        "tag", "tag TAG", Receiver::music, Scope::none, false, false, true, 1, {{{Field::name, Subject::tag, false}}}},
    CommandSpec{"untag",
                "untag TAG",
                Receiver::music,
                Scope::none,
                false,
                false,
                true,
                1,
                {{{Field::name, Subject::tag, false}}}},
    CommandSpec{"event",
                "event NAME",
                Receiver::music,
                Scope::none,
                true,
                false,
                true,
                1,
                {{{Field::name, Subject::event, false}}}},
    CommandSpec{"stinger",
                "stinger STINGER",
                Receiver::music,
                Scope::none,
                false,
                false,
                true,
                1,
                {{{Field::name, Subject::stinger, false}}}},
    CommandSpec{"seek",
                "seek POSITION [on PLAYER]",
                Receiver::music,
                Scope::main,
                false,
                false,
                true,
                1,
                {{{Field::name, Subject::position, false}}}},
    CommandSpec{"forget",
                "forget [STATE]",
                Receiver::music,
                Scope::none,
                false,
                false,
                true,
                1,
                {{{Field::name, Subject::state, true}}}},
    CommandSpec{"duck",
                "duck DUCK",
                Receiver::buses,
                Scope::none,
                false,
                false,
                true,
                1,
                {{{Field::name, Subject::duck, false}}}},
    CommandSpec{"unduck",
                "unduck DUCK",
                Receiver::buses,
                Scope::none,
                false,
                false,
                true,
                1,
                {{{Field::name, Subject::duck, false}}}},
    CommandSpec{"key",
                "key DUCK PEAK",
                Receiver::buses,
                Scope::none,
                false,
                false,
                true,
                2,
                {{{Field::name, Subject::duck, false}, {Field::value, Subject::nothing, false}}}},
    CommandSpec{"volume",
                "volume BUS DB [FADE]",
                Receiver::buses,
                Scope::none,
                false,
                false,
                true,
                3,
                {{{Field::name, Subject::bus, false},
                  {Field::value, Subject::nothing, false, -unlimited, 24, "a volume, in dB,"},
                  {Field::fade_in, Subject::nothing, true, 0, 86400, "a fade, in seconds,"}}}},
    CommandSpec{"mute",
                "mute BUS [FADE]",
                Receiver::buses,
                Scope::none,
                false,
                false,
                true,
                2,
                {{{Field::name, Subject::bus, false},
                  {Field::fade_in, Subject::nothing, true, 0, 86400, "a fade, in seconds,"}}}},
    CommandSpec{"lowpass",
                "lowpass BUS HERTZ [GLIDE]",
                Receiver::buses,
                Scope::none,
                false,
                false,
                true,
                3,
                {{{Field::name, Subject::bus, false},
                  {Field::value, Subject::nothing, false, 20, unlimited, "a cut-off, in hertz,"},
                  {Field::fade_in, Subject::nothing, true, 0, 86400, "a fade, in seconds,"}}}},
    CommandSpec{"pause",
                "pause [FADE] [on PLAYER]",
                Receiver::engine,
                Scope::all,
                false,
                false,
                true,
                1,
                {{{Field::fade_out, Subject::nothing, true, 0, 86400, "a fade, in seconds,"}}}},
    CommandSpec{"resume",
                "resume [FADE] [on PLAYER]",
                Receiver::engine,
                Scope::all,
                false,
                false,
                true,
                1,
                {{{Field::fade_in, Subject::nothing, true, 0, 86400, "a fade, in seconds,"}}}},
    CommandSpec{"restore",
                "restore SAVED",
                Receiver::engine,
                Scope::none,
                true,
                false,
                true,
                1,
                {{{Field::name, Subject::save, false}}}},
    CommandSpec{"play",
                "play PATH [FADE_OUT] [FADE_IN]",
                Receiver::music,
                Scope::none,
                true,
                true,
                true,
                3,
                {{{Field::name, Subject::file, false},
                  {Field::fade_out, Subject::nothing, true, 0, 86400, "a fade, in seconds,"},
                  {Field::fade_in, Subject::nothing, true, 0, 86400, "a fade, in seconds,"}}}},
    CommandSpec{"cancel", "cancel", Receiver::engine, Scope::none, false, false, false, 0, {{}}},
    CommandSpec{"unmute",
                "unmute BUS [FADE]",
                Receiver::buses,
                Scope::none,
                false,
                false,
                true,
                2,
                {{{Field::name, Subject::bus, false},
                  {Field::fade_in, Subject::nothing, true, 0, 86400, "a fade, in seconds,"}}}},
    CommandSpec{"push",
                "push STATE",
                Receiver::music,
                Scope::none,
                true,
                false,
                true,
                1,
                {{{Field::name, Subject::state, false}}}},
    CommandSpec{"pop",
                "pop [STATE] [on PLAYER]",
                Receiver::music,
                Scope::main,
                true,
                false,
                true,
                1,
                {{{Field::name, Subject::state, true}}}},
    CommandSpec{"speed",
                "speed RATIO [GLIDE] [on PLAYER]",
                Receiver::music,
                Scope::all,
                false,
                false,
                true,
                2,
                {{{Field::value, Subject::nothing, false, 0.25, 4, "a speed"},
                  {Field::fade_in, Subject::nothing, true, 0, 86400, "a fade, in seconds,"}}}},
    CommandSpec{"skip", "skip [on PLAYER]", Receiver::music, Scope::main, false, false, true, 0, {{}}},
    CommandSpec{"previous", "previous [on PLAYER]", Receiver::music, Scope::main, false, false, true, 0, {{}}},
    CommandSpec{"highpass",
                "highpass BUS HERTZ [GLIDE]",
                Receiver::buses,
                Scope::none,
                false,
                false,
                true,
                3,
                {{{Field::name, Subject::bus, false},
                  {Field::value, Subject::nothing, false, 0, 20000, "a cut-off, in hertz,"},
                  {Field::fade_in, Subject::nothing, true, 0, 86400, "a fade, in seconds,"}}}},
};
// End of generated text.

constexpr const CommandSpec& spec_of(CommandType type) { return command_specs[static_cast<std::size_t>(type)]; }

}  // namespace attacca
