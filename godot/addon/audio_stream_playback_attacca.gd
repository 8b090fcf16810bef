@tool
class_name AudioStreamPlaybackAttacca
extends AttaccaPlaybackCommands
## One playing of a score, from [method AudioStreamPlayer.get_stream_playback].
##
## Its commands are in [AttaccaPlaybackCommands]. They are those of an [AttaccaDirector], with
## [method AttaccaPlaybackCommands.stop_music] for its stop and [method AttaccaPlaybackCommands.seek_to] for its seek.

const _Attendant := preload("playing/attendant.gd")
const _Backend := preload("backends/backend.gd")
const _Backends := preload("backends/backends.gd")
const _Speeds := preload("playing/speeds.gd")

var _backend: _Backend
var _speeds: _Speeds
var _attendant: _Attendant
var _unused_tags: Dictionary[String, bool] = {}


# This script goes onto a playback of the backend's, so that no script runs on the audio thread.
static func _create(stream: AudioStreamAttacca) -> AudioStreamPlaybackAttacca:
	var backend := _Backends.open(stream)
	var output := backend.make_output("")
	output.set_script(AudioStreamPlaybackAttacca)
	var playback: AudioStreamPlaybackAttacca = output
	playback._backend = backend
	playback._speeds = _Speeds.new(backend)
	playback._attendant = _Attendant.new(playback)
	return playback


## Goes on with another score from the next block. What the two share carries over by name.
func set_score(score: AudioStreamAttacca) -> bool:
	return _take_score(score, false)


## As [method set_score], but heard from the next bar line.
func reload_score(score: AudioStreamAttacca) -> bool:
	return _take_score(score, true)


## The whole musical state, as text for a save game.
func save() -> String:
	return _speeds.save()


## What the last [method AttaccaPlaybackCommands.restore] had to fall back on, a line each. Ask straight after it.
func get_warnings() -> String:
	return _speeds.warnings


## Where a player is as last mixed, which is ahead of what is heard. [method AttaccaDirector.get_position] lists the keys.
func get_position(player: String = "") -> Dictionary:
	return _backend.get_position(player)


## The IDs of the layers that are active.
func get_active_layers() -> PackedStringArray:
	return _backend.get_snapshot().get("active_layers", [])


## Takes the oldest event, which has been mixed but may not have been heard yet. It is empty if there is none.
func poll_event() -> Dictionary:
	return _backend.poll_event()


## Falls silent, and passes every later call on to another playback.
func follow(leader: AudioStreamPlaybackAttacca) -> void:
	if leader == null or leader._backend == _backend:
		return
	if has_method(&"follow_output"):
		call(&"follow_output", leader)
	_backend = leader._backend
	_speeds = leader._speeds
	_attendant.retire()


func _send(type: int, subject: String, value: float, fade: float, player: String) -> bool:
	match type:
		_Command.SPEED:
			return _speeds.set_speed(value, fade, player)
		_Command.RESTORE:
			return _speeds.restore(subject)
		_Command.TAG, _Command.UNTAG:
			return _backend.send(type, subject, value, fade, player) and _check_tag(subject)
	return _backend.send(type, subject, value, fade, player)


# It is set all the same, since a later score may use it.
func _check_tag(tag: String) -> bool:
	if _backend.contract.is_empty():
		return true
	for known: String in _backend.contract.tags:
		if tag == known or tag.begins_with(known + "."):
			return true
	if not _unused_tags.has(tag):
		_unused_tags[tag] = true
		push_warning("Attacca: the score does not use the tag '%s'. Its tags are %s." % [tag, _backend.contract.tags])
	return false


func _take_score(score: AudioStreamAttacca, on_the_bar: bool) -> bool:
	var contract := score._contract() if score else {}
	var is_silent: bool = _backend.get_script() == _Backend
	if score == null or not (is_silent or _Backends.can_sound(score)):
		push_error("Attacca: a score must be an AudioStreamAttacca that has loaded.")
		return false
	if not _backend.set_score(score, on_the_bar):
		return false
	_backend.contract = contract
	_speeds.meet_players()
	return true
