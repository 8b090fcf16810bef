@tool
extends RefCounted
## Multiplies the speed that the game sets for each player by Godot's own pitch, which stays out of saves.

const Backend := preload("../backends/backend.gd")
const Command := AttaccaPlaybackCommands._Command
const SLOWEST := 0.25
const FASTEST := 4.0
const GLIDE := 0.03

## Those of the last restore.
var warnings := ""

var _backend: Backend
var _pitch := 1.0
# The game's own, by player. While the pitch is 1, one that is missing is whatever the engine has.
var _speeds: Dictionary[String, float] = {}


func _init(backend: Backend) -> void:
	_backend = backend


func set_speed(ratio: float, glide: float, player: String) -> bool:
	if not _backend.send(Command.SPEED, "", ratio, glide, player):
		return false
	var players: Array = [player] if player else _backend.get_players()
	for each: String in players:
		_speeds[each] = ratio
	if _pitch != 1.0:
		_send(players, _pitch, glide)
	return true


func set_pitch(pitch: float, glides: bool) -> void:
	if pitch == _pitch:
		return
	for player: String in _backend.get_players():
		if not _speeds.has(player):
			_speeds[player] = _backend.get_position(player).speed
	_pitch = pitch
	_send(_backend.get_players(), pitch, GLIDE if glides else 0.0)


## A new score may have brought more.
func meet_players() -> void:
	if _pitch != 1.0:
		_send(_backend.get_players(), _pitch, 0.0)


func save() -> String:
	if _pitch == 1.0:
		return _backend.save()
	AudioServer.lock()
	_send(_backend.get_players(), 1.0, 0.0)
	var saved := _backend.save()
	meet_players()
	AudioServer.unlock()
	return saved


func restore(saved: String) -> bool:
	var accepted := _backend.send(Command.RESTORE, saved, 1.0, 0.0, "")
	warnings = _backend.get_warnings() if accepted else ""
	if accepted:
		_speeds = _speeds_in(saved if _pitch != 1.0 else "")
		meet_players()
	return accepted


# The engine would tell them only once it has obeyed the restore.
static func _speeds_in(saved: String) -> Dictionary[String, float]:
	var speeds: Dictionary[String, float] = {}
	var parser := JSON.new()
	if parser.parse(saved) == OK and parser.data is Dictionary and parser.data.get("attacca_save", 1) > 1:
		for player: String in parser.data.music.players:
			speeds[player] = parser.data.music.players[player].clock.speed
	return speeds


func _send(players: Array, pitch: float, glide: float) -> void:
	for player: String in players:
		_backend.send(Command.SPEED, "", clampf(_speeds.get_or_add(player, 1.0) * pitch, SLOWEST, FASTEST), glide, player)
