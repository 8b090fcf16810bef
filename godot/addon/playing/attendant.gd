@tool
extends RefCounted
## Once a frame, passes on to a playback what its player is set to, and tells the player when the music has finished.

signal finished

const KINDS: Array[String] = ["AudioStreamPlayer", "AudioStreamPlayer2D", "AudioStreamPlayer3D"]

## By the bus that each plays, and the master's under no name.
var players: Dictionary[String, Node] = {}

var _playback: WeakRef
var _tree := Engine.get_main_loop() as SceneTree
# Godot does not tell a stream which player it is playing in.
var _candidates: Array[Node] = []


func _init(playback: AudioStreamPlaybackAttacca) -> void:
	_playback = weakref(playback)


## For a playback that a player is about to start.
func look_for_player(stream: AudioStreamAttacca) -> void:
	if _tree == null or _tree.root == null:
		return
	_tree.root.tree_exited.connect(_on_quitting)
	for kind: String in KINDS:
		for player: Node in _tree.root.find_children("*", kind, true, false):
			if player.stream == stream:
				_candidates.insert(_candidates.size() if player.has_stream_playback() else 0, player)
	if _candidates:
		follow_pitch(_candidates[0], false)
		# Godot would warn, on the web, that it cannot make a sample of it.
		if OS.has_feature("web"):
			_candidates[0].playback_type = AudioServer.PLAYBACK_TYPE_STREAM
		finished.connect(_tell_player)
		begin()
	elif OS.has_feature("web"):
		push_warning("Attacca: on the web, a score is heard only as a player's own stream, and not inside another.")


func begin() -> void:
	_tree.process_frame.connect(_attend)


func retire() -> void:
	if _tree and _tree.process_frame.is_connected(_attend):
		_tree.process_frame.disconnect(_attend)


func follow_pitch(player: Node, glides: bool) -> void:
	_playback.get_ref()._speeds.set_pitch(player.pitch_scale * AudioServer.playback_speed_scale, glides)


func _attend() -> void:
	var playback: AudioStreamPlaybackAttacca = _playback.get_ref()
	if _candidates:
		players.clear()
		for player: Variant in _candidates:
			if is_instance_valid(player) and player.has_stream_playback() and player.get_stream_playback() == playback:
				players[""] = player
	playback._backend.follow_players(players)
	if players.is_empty():
		retire()
		return
	follow_pitch(players[""], true)
	playback._backend.collect_events()
	if playback._backend.reached_an_end and _has_died_away(playback):
		playback._backend.reached_an_end = false
		finished.emit()


func _has_died_away(playback: AudioStreamPlaybackAttacca) -> bool:
	for player: String in playback._backend.get_players():
		var place := playback.get_position(player)
		if place.segment or place.pending_state or place.paused:
			return false
	return playback._backend.get_snapshot().voices_heard == 0


# While there is another state to ask for, the player stays ready for that.
func _tell_player() -> void:
	var player := players[""]
	if _playback.get_ref()._backend.contract.states.size() == 1:
		player.stop()
	player.finished.emit()


# Godot's mixer keeps a playback until after the scripts have gone.
func _on_quitting() -> void:
	var kept := self
	AudioServer.lock()
	kept._playback.get_ref().set_script(null)
	AudioServer.unlock()
