class_name AttaccaDirector
extends "director_commands.gd"
## Plays a score and is what the game talks to.
##
## The autoload [code]MusicDirector[/code] is one of these, and persists across scenes. One that is placed in a scene
## belongs to that scene and fades out with it. Commands return false, with an error in the debugger, if a name is wrong.

## These are all emitted on the main thread, when the moment is heard. Beats, bars, states, loops and ends are those of
## the player "main".
signal beat(bar_number: int, beat_number: int)
signal bar(bar_number: int)
signal marker(marker_name: String)
signal state_changed(state: String)
signal layers_changed(added: PackedStringArray, removed: PackedStringArray)
signal stinger_played(stinger: String)
signal looped(segment: String)
## Music that does not loop has reached its end.
signal ended(segment: String)
## Every event of every player, with its [code]type[/code], [code]name[/code], [code]player[/code], [code]frame[/code],
## [code]bar[/code] and [code]beat[/code].
signal event_heard(event: Dictionary)

const Outliving := preload("blending/outliving.gd")
const SCORE_SETTING := "attacca/score"
# Godot's mixer holds this many frames back.
const MIXER_DELAY := 64

## Setting the score that is playing changes nothing. With another, what the two share carries over by name.
@export var score: AudioStreamAttacca:
	set = set_score
@export var bus: StringName = &"Music":
	set = set_bus
## Whether the music, and its timers, hold while the tree is paused.
@export var pauses_with_tree: bool = false
## How long the music takes to fade when this node leaves the tree.
@export_range(0.0, 10.0, 0.1, "or_greater", "suffix:s") var exit_fade: float = 1.0

var _player: AudioStreamPlayer
var _waiting: Array[Dictionary] = []
var _held := false
var _paused_by_game := false
var _paused := false


func _init() -> void:
	process_mode = Node.PROCESS_MODE_ALWAYS
	tree_exited.connect(_let_go)


func _enter_tree() -> void:
	var default_score: String = ProjectSettings.get_setting(SCORE_SETTING, "")
	if score == null and get_path() == ^"/root/MusicDirector" and not default_score.is_empty():
		score = load(default_score)
	if score and _playback == null:
		_start()


func _process(_delta: float) -> void:
	if _playback == null:
		return
	_update_pause(0.0)
	var event := _playback.poll_event()
	while not event.is_empty():
		_waiting.append(event)
		event = _playback.poll_event()
	if not _waiting.is_empty():
		_announce(_heard_frame())


func set_score(value: AudioStreamAttacca) -> void:
	if value == score or (_playback and value and not _playback.set_score(value)):
		return
	score = value
	if score == null:
		_let_go()
	elif _playback == null and is_inside_tree():
		_start()


func set_bus(value: StringName) -> void:
	bus = value
	if _player:
		_player.bus = AttaccaBusMap.or_master(bus)


## Fades out, until a state is set again. It ends a pause. With no player it acts on all.
func stop(fade: float = 0.0, player: String = "") -> bool:
	if _playback == null or not _playback.stop_music(fade, player):
		return false
	if player.is_empty():
		_paused_by_game = false
		_paused = false
		_update_pause(0.0)
	return true


## Fades out, then holds the music and its timers. With no player it acts on all.
func pause(fade: float = 0.0, player: String = "") -> bool:
	if not player.is_empty():
		return super(fade, player)
	_paused_by_game = true
	# A player may have been resumed by itself.
	_paused = false
	_update_pause(fade)
	return true


## Goes on from a pause. With no player it acts on all.
func resume(fade: float = 0.0, player: String = "") -> bool:
	if not player.is_empty():
		return super(fade, player)
	_paused_by_game = false
	# A player may have been paused by itself.
	_paused = true
	_update_pause(fade)
	return true


## The whole musical state, as text for a save game.
func save() -> String:
	return _playback.save() if _has_music() else ""


## What the last [method restore] had to fall back on, a line each. Ask straight after it.
func get_warnings() -> PackedStringArray:
	return _playback.get_warnings().split("\n", false) if _playback else PackedStringArray()


## The state, segment, bar, beat and so on of a player, as last mixed. Empty with no score.
func get_position(player: String = "") -> Dictionary:
	return _playback.get_position(player) if _playback else {}


## The state that a player has been asked for, at once. [method get_position] has the one that is playing.
func get_state(player: String = "") -> String:
	return get_position(player).get("requested_state", "")


func get_active_layers() -> PackedStringArray:
	return _playback.get_active_layers() if _playback else PackedStringArray()


## Null with no score.
func get_playback() -> AudioStreamPlaybackAttacca:
	return _playback


func _start() -> void:
	# A player holds its stream for good, so it gets an empty one, and a score that is replaced can be freed.
	var empty := AudioStreamAttacca.new()
	empty.seed = score.seed
	_player = AudioStreamPlayer.new()
	_player.stream = empty
	_player.bus = AttaccaBusMap.or_master(bus)
	_player.process_mode = Node.PROCESS_MODE_ALWAYS
	add_child(_player, false, Node.INTERNAL_MODE_BACK)
	Outliving.keep_playing(_player)
	# Held until the end of this frame, so that what the game sets now is in force from the first sample.
	empty.hold_next_playback()
	_player.play()
	_playback = _player.get_stream_playback()
	_playback.set_score(score)
	_held = true
	_paused = true
	_release.call_deferred()


func _release() -> void:
	_held = false
	_update_pause(0.0)


func _update_pause(fade: float) -> void:
	if _playback == null or not is_inside_tree():
		return
	var wanted := _held or _paused_by_game or (pauses_with_tree and get_tree().paused)
	if wanted != _paused and (_playback.pause(fade) if wanted else _playback.resume(fade)):
		_paused = wanted


func _heard_frame() -> int:
	var unheard := maxf(AudioServer.get_time_to_next_mix(), 0.0) + AudioServer.get_output_latency()
	var mixed: int = _playback.get_position().frame
	return mixed - MIXER_DELAY - roundi(unheard * AudioServer.get_mix_rate())


func _announce(heard: int) -> void:
	var added: PackedStringArray = []
	var removed: PackedStringArray = []
	while not _waiting.is_empty() and _waiting[0].frame <= heard:
		var event: Dictionary = _waiting.pop_front()
		var subject: String = event.name
		event_heard.emit(event)
		var of_any_player: bool = event.type in ["marker", "stinger", "layer_added", "layer_removed"]
		match event.type if event.player == "main" or of_any_player else "":
			"beat":
				beat.emit(event.bar, event.beat)
			"bar":
				bar.emit(event.bar)
			"marker":
				marker.emit(subject)
			"state", "stop":
				state_changed.emit(subject)
			"stinger":
				stinger_played.emit(subject)
			"loop":
				looped.emit(subject)
			"end":
				ended.emit(subject)
			"layer_added":
				added.append(subject)
			"layer_removed":
				removed.append(subject)
		var last_on_its_frame: bool = _waiting.is_empty() or _waiting[0].frame != event.frame
		if last_on_its_frame and not (added.is_empty() and removed.is_empty()):
			layers_changed.emit(added, removed)
			added = []
			removed = []


# The player moves to the root to fade out there. When the game is quitting, it just goes with this node.
func _let_go() -> void:
	var tree := Engine.get_main_loop() as SceneTree
	if _playback == null or tree == null or tree.root == null or not tree.root.is_inside_tree():
		return
	_playback.stop_music(exit_fade)
	remove_child(_player)
	if tree.root.is_node_ready():
		tree.root.add_child(_player, false, Node.INTERNAL_MODE_BACK)
	else:
		tree.root.add_child.call_deferred(_player, false, Node.INTERNAL_MODE_BACK)
	Outliving.free_after(_player, _playback, exit_fade)
	_player = null
	_playback = null
	_waiting.clear()
