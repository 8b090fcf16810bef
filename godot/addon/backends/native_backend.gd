@tool
extends "backend.gd"
## The engine in the native library, which Godot mixes.

const Library := preload("library.gd")
# Godot's mixer holds this many frames back.
const MIXER_DELAY := 64

var _engine := Library.new_engine()
var _rate := AudioServer.get_mix_rate()


func _init(stream: AudioStreamAttacca) -> void:
	_engine.open(stream._native, roundi(_rate), stream.seed)


func make_output(bus: String) -> AudioStreamPlayback:
	return _engine.make_output(bus)


func route(buses: PackedStringArray) -> void:
	AudioServer.lock()
	_engine.route(buses)
	AudioServer.unlock()


func set_score(stream: AudioStreamAttacca, on_the_bar: bool) -> bool:
	return _engine.set_score(stream._native, on_the_bar)


func send(type: int, subject: String, value: float, fade: float, player: String) -> bool:
	return _engine.send(type, subject, value, fade, player)


func save() -> String:
	return _engine.save()


func get_warnings() -> String:
	return _engine.get_warnings()


func get_position(player: String) -> Dictionary:
	return _engine.get_position(player)


func get_snapshot() -> Dictionary:
	return JSON.parse_string(_engine.describe())


func get_rate() -> float:
	return _rate


func get_heard_frame() -> float:
	return get_mixed_frame() - (maxf(AudioServer.get_time_to_next_mix(), 0.0) + AudioServer.get_output_latency()) * _rate


func get_mixed_frame() -> float:
	return get_position("").frame - MIXER_DELAY


func _take_events() -> Array[Dictionary]:
	var events: Array[Dictionary] = []
	var event: Dictionary = _engine.poll_event()
	while not event.is_empty():
		events.append(event)
		event = _engine.poll_event()
	return events
