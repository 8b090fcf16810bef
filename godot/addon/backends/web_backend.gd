@tool
extends "backend.gd"
## The engine in an AudioWorklet of its own, where a slow frame cannot reach it. Godot mixes only silence for it.

const PlayerLevel := preload("player_level.gd")
## The export adds it to the pack.
const SCRIPT := "res://addons/attacca/web/attacca.js"

var _engine: JavaScriptObject
# It is asked for once a frame, and again after a command.
var _snapshot: Dictionary = {}


func _init(stream: AudioStreamAttacca) -> void:
	if not JavaScriptBridge.eval("'AttaccaEngine' in window", true):
		JavaScriptBridge.eval(FileAccess.get_file_as_string(SCRIPT) + ";window.AttaccaEngine = AttaccaGodot.Engine; 0", true)
	_engine = JavaScriptBridge.create_object("AttaccaEngine", str(stream.seed))
	set_score(stream, false)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and _engine:
		_engine.close()


static func can_play(stream: AudioStreamAttacca) -> bool:
	return OS.has_feature("web") and stream.data.has("index")


func route(buses: PackedStringArray) -> void:
	_engine.route(JSON.stringify(buses))


func set_score(stream: AudioStreamAttacca, _on_the_bar: bool) -> bool:
	_engine.setScore(stream.data.bank.uri_encode(), Marshalls.raw_to_base64(stream.data.index))
	_snapshot = {}
	return true


func send(type: int, subject: String, value: float, fade: float, player: String) -> bool:
	var refusal: String = _engine.send(JSON.stringify([type, subject, value, fade, player], "", false, true))
	_snapshot = {}
	if refusal:
		push_error("Attacca: " + refusal)
	elif get_warnings():
		push_warning("Attacca: " + get_warnings())
	return refusal.is_empty()


func save() -> String:
	return _engine.save()


func get_warnings() -> String:
	return _engine.lastWarnings()


func get_position(player: String) -> Dictionary:
	for place: Dictionary in get_snapshot().players:
		if place.player == (player if player else "main"):
			return _typed_as(NO_POSITION, place)
	push_error("Attacca: the score has no player '%s'" % player)
	return NO_POSITION.merged({"player": ""}, true)


func get_snapshot() -> Dictionary:
	if _snapshot.is_empty():
		_snapshot = JSON.parse_string(_engine.describe())
	return _snapshot


func get_rate() -> float:
	return _engine.rate()


func get_heard_frame() -> float:
	return _engine.heardFrame()


func get_mixed_frame() -> float:
	return INF


func follow_players(players: Dictionary[String, Node]) -> void:
	for bus: String in players:
		_engine.setLevel(bus, PlayerLevel.of(players[bus]))
	_engine.hold(not players.has("") or not players[""].playing)


func _take_events() -> Array[Dictionary]:
	var news: Dictionary = JSON.parse_string(_engine.poll())
	_snapshot = {}
	for error: String in news.errors:
		push_error("Attacca: " + error)
	var events: Array[Dictionary] = []
	for event: Dictionary in news.events:
		events.append(_typed_as({"type": "", "frame": 0, "name": "", "player": "", "bar": 0, "beat": 0}, event))
	return events


# JSON has no whole numbers.
static func _typed_as(model: Dictionary, values: Dictionary) -> Dictionary:
	var typed: Dictionary = {}
	for key: String in model:
		typed[key] = type_convert(values[key], typeof(model[key]))
	return typed
