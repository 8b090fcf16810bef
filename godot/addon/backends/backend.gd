@tool
extends RefCounted
## What a playback needs of an engine. This one has none, and is silent; the two beside it are native and for the web.

const MOST_EVENTS := 8192
const NO_POSITION := {
	"frame": 0,
	"player": "main",
	"state": "",
	"requested_state": "",
	"speed": 1.0,
	"segment": "",
	"seconds": 0.0,
	"bar": 0,
	"beat": 0,
	"beats_in_bar": 0,
	"beat_fraction": 0.0,
	"tempo": 0.0,
	"paused": false,
	"pending_state": "",
	"pending_frame": -1,
	"rule_line": 0,
	"transition_line": 0,
}

## The score's contract, or nothing if it is not known.
var contract: Dictionary = {}
## Whether a piece has reached its end, and none has begun since.
var reached_an_end := false

var _events: Array[Dictionary] = []
var _requested := ""
var _saved := ""


## A playback for Godot to mix: one of the routed buses, or with no name the master.
func make_output(_bus: String) -> AudioStreamPlayback:
	# With nothing to play, it gives silence for as long as it is asked.
	return AudioStreamPolyphonic.new().instantiate_playback()


## The buses that are to have outputs of their own.
func route(_buses: PackedStringArray) -> void:
	pass


func set_score(_stream: AudioStreamAttacca, _on_the_bar: bool) -> bool:
	return true


# A game's save keeps its music, and the game sees the state that it asked for.
func send(type: int, subject: String, _value: float, _fade: float, _player: String) -> bool:
	match type:
		AttaccaPlaybackCommands._Command.STATE, AttaccaPlaybackCommands._Command.STOP:
			_requested = subject
		AttaccaPlaybackCommands._Command.RESTORE:
			_saved = subject
	return true


func save() -> String:
	return _saved


func get_warnings() -> String:
	return ""


func get_position(_player: String) -> Dictionary:
	return NO_POSITION.merged({"state": _requested, "requested_state": _requested}, true)


## As [code]attacca_snapshot_describe[/code] gives it.
func get_snapshot() -> Dictionary:
	return {}


func get_rate() -> float:
	return AudioServer.get_mix_rate()


## The frame that is leaving the speakers, and the latest that could be.
func get_heard_frame() -> float:
	return 0.0


func get_mixed_frame() -> float:
	return 0.0


## For an engine that Godot does not mix, and that has to copy what these players would do to its outputs.
func follow_players(_players: Dictionary[String, Node]) -> void:
	pass


func get_players() -> Array:
	return contract.get("players", []).map(func(player: Dictionary) -> String: return player.name)


func collect_events() -> void:
	for event: Dictionary in _take_events():
		reached_an_end = event.type == "end" or (reached_an_end and event.type not in ["state", "segment", "stop"])
		_events.append(event)
	if _events.size() > 2 * MOST_EVENTS:
		_events = _events.slice(-MOST_EVENTS)


func poll_event() -> Dictionary:
	if _events.is_empty():
		collect_events()
	return {} if _events.is_empty() else _events.pop_front()


func _take_events() -> Array[Dictionary]:
	return []
