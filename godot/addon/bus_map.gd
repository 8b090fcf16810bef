@tool
class_name AttaccaBusMap
extends RefCounted
## The usual audio buses of a game.

## Each bus's level in dB.
const BUSES: Dictionary[StringName, float] = {
	&"Music": -8.0, &"SFX": 0.0, &"UI": -3.0, &"Voice": 0.0, &"Ambient": -12.0
}
## Each reverb return's room size, damping and pre-delay in ms.
const REVERBS: Dictionary[StringName, Vector3] = {
	&"Reverb_Small": Vector3(0.3, 0.6, 20.0),
	&"Reverb_Large": Vector3(0.85, 0.4, 60.0),
	&"Reverb_Outdoor": Vector3(0.55, 0.9, 180.0),
}

static var _reported_missing: Dictionary[StringName, bool] = {}


## Adds the buses that are missing, leaves the others as they are, and returns what it added.
static func apply(duck_under_voice: bool = false) -> PackedStringArray:
	var added: PackedStringArray = []
	for bus_name: StringName in BUSES:
		if not exists(bus_name):
			AudioServer.set_bus_volume_db(add_bus(bus_name, &"Master"), BUSES[bus_name])
			added.append(bus_name)
	for bus_name: StringName in REVERBS:
		if not exists(bus_name):
			AudioServer.add_bus_effect(add_bus(bus_name, &"Master"), _reverb(REVERBS[bus_name]))
			added.append(bus_name)
	var music := AudioServer.get_bus_index(&"Music")
	if duck_under_voice and not _is_side_chained(music):
		AudioServer.add_bus_effect(music, _side_chain())
		added.append("ducking from Voice")
	return added


## Whether the project has a bus of this name.
static func exists(bus_name: StringName) -> bool:
	return AudioServer.get_bus_index(bus_name) >= 0


## Adds a bus after the others and returns its index.
static func add_bus(bus_name: StringName, send: StringName) -> int:
	# Unlike add_bus, this takes the mixer's lock.
	AudioServer.bus_count += 1
	var index := AudioServer.bus_count - 1
	AudioServer.set_bus_name(index, bus_name)
	AudioServer.set_bus_send(index, send)
	return index


## The bus, or Master if it is missing, which is said once.
static func or_master(bus_name: StringName) -> StringName:
	if exists(bus_name):
		return bus_name
	if not _reported_missing.has(bus_name):
		_reported_missing[bus_name] = true
		push_warning(
			(
				"Attacca: there is no audio bus called '%s', so the music plays on Master. " % bus_name
				+ "Add it in the Audio panel, or with Project > Tools > Set Up Audio Buses."
			)
		)
	return &"Master"


static func _reverb(room: Vector3) -> AudioEffectReverb:
	var reverb := AudioEffectReverb.new()
	reverb.room_size = room.x
	reverb.damping = room.y
	reverb.predelay_msec = room.z
	reverb.dry = 0.0
	return reverb


# About 6 dB down under speech that peaks at -12 dB.
static func _side_chain() -> AudioEffectCompressor:
	var compressor := AudioEffectCompressor.new()
	compressor.resource_name = "Duck under Voice"
	compressor.sidechain = &"Voice"
	compressor.threshold = -30.0
	compressor.ratio = 1.2
	compressor.attack_us = 2000.0
	compressor.release_ms = 500.0
	return compressor


static func _is_side_chained(bus: int) -> bool:
	for index: int in AudioServer.get_bus_effect_count(bus):
		var compressor := AudioServer.get_bus_effect(bus, index) as AudioEffectCompressor
		if compressor and compressor.sidechain == &"Voice":
			return true
	return false
