// What the writer and the reader of saves agree on.
#pragma once

#include <array>
#include <span>
#include <string_view>
#include "saves/engine_state.hpp"

namespace attacca {

inline constexpr int save_format = 2;
inline constexpr const char* damaged_save = "the saved state is damaged, or is not one of Attacca's";

// The word for each value of an enum, in its order.
constexpr auto words_for(Curve /*value*/) { return std::array{"linear", "equal-power", "smooth"}; }
constexpr auto words_for(Unit /*value*/) { return std::array{"seconds", "beats", "bars", "samples"}; }
constexpr auto words_for(Pass::Kind /*value*/) { return std::array{"none", "entered", "looped", "follows"}; }
constexpr auto words_for(Pass::Edge /*value*/) { return std::array{"ramp_before", "ramp_after", "covered", "blended"}; }
constexpr auto words_for(Cause::Kind /*value*/) { return std::array{"game", "start", "rule", "end", "new_score"}; }
constexpr auto words_for(Action::Kind /*value*/) { return std::array{"none", "to", "push", "pop"}; }

// The word for a thing that a game would want to be told is gone. Empty for any other.
template <class T>
constexpr std::string_view noun_for = std::is_same_v<T, State>       ? "state"
                                      : std::is_same_v<T, Segment>   ? "segment"
                                      : std::is_same_v<T, Playlist>  ? "playlist"
                                      : std::is_same_v<T, Parameter> ? "parameter"
                                                                     : "";

}  // namespace attacca
