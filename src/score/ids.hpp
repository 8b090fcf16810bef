#pragma once

#include "base/id.hpp"

namespace attacca {

using BusId = Id<struct Bus>;
using ClipId = Id<struct Recording>;
using DriveId = Id<struct Drive>;
using DuckId = Id<struct Duck>;
using EventId = Id<struct GameEvent>;
using GroupId = Id<struct LayerGroup>;
using LayerId = Id<struct Layer>;
using MarkerId = Id<struct MarkerName>;
using ParameterId = Id<struct Parameter>;
using PlaylistId = Id<struct Playlist>;
using SegmentId = Id<struct Segment>;
using StateId = Id<struct State>;
using StemId = Id<struct Stem>;
using StingerId = Id<struct Stinger>;
using TagId = Id<struct Tag>;
using TransitionId = Id<struct Transition>;

}  // namespace attacca
