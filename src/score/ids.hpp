#pragma once

#include "base/id.hpp"

namespace attacca {

using BusId = Id<struct Bus>;
using ChordId = Id<struct Chord>;
using ClipId = Id<struct Recording>;
using DrawId = Id<struct Draw>;
using DuckId = Id<struct Duck>;
using EventId = Id<struct GameEvent>;
using GainCurveId = Id<struct GainCurve>;
using GroupId = Id<struct LayerGroup>;
using LayerId = Id<struct Layer>;
using MarkerId = Id<struct MarkerName>;
using ParameterId = Id<struct Parameter>;
using PlayerId = Id<struct PlayerSpec>;
using PlaylistId = Id<struct Playlist>;
using SegmentId = Id<struct Segment>;
using StateId = Id<struct State>;
using StemId = Id<struct Stem>;
using StingerId = Id<struct Stinger>;
using TagId = Id<struct Tag>;
using TransitionId = Id<struct Transition>;
using TriggerId = Id<struct Trigger>;

}  // namespace attacca
