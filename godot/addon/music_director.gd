class_name AttaccaDirector
extends AttaccaDirectorCommands
## Plays a score, and is what the game talks to.
##
## The autoload [code]MusicDirector[/code] is one of these, and persists across scenes. One that is placed in a scene
## belongs to that scene and fades out with it. Its commands, such as [method AttaccaDirectorCommands.set_state], are in
## [AttaccaDirectorCommands].
## [codeblock]
## MusicDirector.set_state("combat")
## await MusicDirector.bar
## [/codeblock]
## Signals are emitted on the main thread, when the moment is heard. Those of beats, bars, states, segments, loops and
## ends are for the player "main".

## A beat begins. Bars count from 1, and beats from 1 in each bar.
signal beat(bar_number: int, beat_number: int)
## A bar begins.
signal bar(bar_number: int)
## The music has reached a marker.
signal marker(marker_name: String)
## A state has been entered. After [method stop] it is empty.
signal state_changed(state: String)
## A segment has been entered, such as the next piece of a playlist.
signal segment_changed(segment: String)
## Layers have become active, or ceased to be.
signal layers_changed(added: PackedStringArray, removed: PackedStringArray)
## A stinger has reached its sync point.
signal stinger_played(stinger: String)
## A segment has gone round.
signal looped(segment: String)
## Music that does not loop has reached its end.
signal ended(segment: String)
## After [signal ended], the last tail has died away and no player has any music left.
signal finished
## Every event of every player, with its [code]type[/code], [code]name[/code], [code]player[/code], [code]frame[/code],
## [code]bar[/code] and [code]beat[/code].
signal event_heard(event: Dictionary)

const _Listener := preload("playing/listener.gd")
const _Outputs := preload("playing/outputs.gd")
## The project setting that gives the autoload its score.
const SCORE_SETTING := "attacca/score"

## Setting the score that is playing changes nothing. With another, what the two share carries over by name.
@export var score: AudioStreamAttacca:
	set = set_score
## Whether the music starts by itself. If not, it waits for [method play], or for a state.
@export var autoplay: bool = true:
	set(value):
		autoplay = value
		_choose_start()
## The state to start in. If it is empty, the score's own [code]start[/code] is used.
@export var start_state: String = "":
	set(value):
		start_state = value
		_choose_start()
## The volume of all of this director's music, on top of the score's levels.
@export_range(-80.0, 24.0, 0.1, "suffix:dB") var volume_db: float = 0.0
## Plays faster or slower, like tape. It multiplies [member AudioServer.playback_speed_scale] and
## [method AttaccaDirectorCommands.set_speed], and the product stays between 0.25 and 4.
@export_range(0.25, 4.0, 0.01) var pitch_scale: float = 1.0
## The Godot bus that the music plays on.
@export var bus: StringName = &"Music"
## From the name of a bus in the score to a Godot bus, which it then plays on instead of [member bus].
@export var routes: Dictionary[String, StringName] = {}
## An [AudioStreamPlayer2D] or [AudioStreamPlayer3D] with no stream. The music sounds from where it is, with its
## attenuation, volume and pitch.
@export var emitter: Node:
	set(value):
		if value and not (value is AudioStreamPlayer2D or value.is_class("AudioStreamPlayer3D")):
			push_error("Attacca: an emitter must be an AudioStreamPlayer2D or an AudioStreamPlayer3D, and %s is not." % value)
		else:
			emitter = value
## Makes the signals and [method get_position] so much later, for speakers or headphones that lag.
@export_range(-0.1, 0.5, 0.001, "suffix:s") var latency_offset: float = 0.0
## Whether the music, and its timers, hold while the tree is paused.
@export var pauses_with_tree: bool = false
## How long the music takes to fade when this node leaves the tree.
@export_range(0.0, 10.0, 0.1, "or_greater", "suffix:s") var exit_fade: float = 1.0

var _outputs: _Outputs
var _listener: _Listener
var _checked_routes: Dictionary[String, StringName] = {}
var _usable_routes: Dictionary[String, StringName] = {}
var _paused_by_game := false
var _paused := false


func _init() -> void:
	process_mode = Node.PROCESS_MODE_ALWAYS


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
	_check_routes()
	_listener.advance(latency_offset)
	_announce(_listener)


## Sets [member score].
func set_score(value: AudioStreamAttacca) -> void:
	if value == score or (_playback and value and not _playback.set_score(value)):
		return
	score = value
	_checked_routes = {}
	if score == null:
		_let_go()
	elif _playback:
		_listener.forget_players()
	elif is_inside_tree():
		_start()


## Starts every player that has a start state, as [member autoplay] does.
func play() -> bool:
	var accepted := _has_music()
	for player: Dictionary in _playback._backend.contract.get("players", []) if accepted else []:
		var state: Variant = start_state if start_state and player.name == "main" else player.start
		accepted = (state == null or set_state(state)) and accepted
	return accepted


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


## What the last [method AttaccaDirectorCommands.restore] had to fall back on, a line each.
func get_warnings() -> PackedStringArray:
	return _playback.get_warnings().split("\n", false) if _playback else PackedStringArray()


## Where a player is in what is being heard. It moves evenly, and agrees with the signals. With no score it is empty.
## [br][br]The keys are [code]state[/code], [code]segment[/code], [code]seconds[/code] into that, [code]bar[/code],
## [code]beat[/code], [code]beat_fraction[/code], [code]beats_in_bar[/code], [code]tempo[/code], [code]speed[/code],
## [code]paused[/code], [code]frame[/code], [code]player[/code], [code]requested_state[/code],
## [code]pending_state[/code], [code]pending_frame[/code], [code]rule_line[/code], [code]transition_line[/code] and
## [code]total_beats[/code], which counts on through loops and changes and never runs backwards.
func get_position(player: String = "") -> Dictionary:
	return _listener.get_position(player) if _playback else {}


## The state that a player has been asked for, at once. [method get_position] has the one that is heard.
func get_state(player: String = "") -> String:
	return _playback.get_position(player).requested_state if _playback else ""


## The IDs of the layers that are active.
func get_active_layers() -> PackedStringArray:
	return _playback.get_active_layers() if _playback else PackedStringArray()


## The playback that this director steers, or null with no score.
func get_playback() -> AudioStreamPlaybackAttacca:
	return _playback


func _start() -> void:
	_playback = AudioStreamPlaybackAttacca._create(score)
	_playback.start()
	_playback._attendant.finished.connect(_note_finish)
	_listener = _Listener.new(_playback._backend)
	_outputs = _Outputs.new(self, _playback)
	_paused = false
	if start_state or not autoplay:
		_choose_start()
	# At the end of this frame, so that what the game sets now is in force from the first sample.
	_attach.call_deferred(weakref(self), _outputs)


static func _attach(reference: WeakRef, outputs: _Outputs) -> void:
	var director: AttaccaDirector = reference.get_ref()
	if director and director._outputs == outputs:
		director._update_pause(0.0)
		director._check_routes()
	(Engine.get_main_loop() as SceneTree).root.add_child(outputs, false, Node.INTERNAL_MODE_BACK)


func _choose_start() -> void:
	if _outputs == null or _outputs.is_inside_tree():
		return
	# Without a stop, the score's own start would be heard first.
	_playback.stop_music()
	if autoplay:
		play()


# The outputs see that they are no longer wanted, and fade out.
func _let_go() -> void:
	if _playback:
		_playback._attendant.finished.disconnect(_note_finish)
	_playback = null
	_listener = null
	_outputs = null


func _update_pause(fade: float) -> void:
	if _playback == null or not is_inside_tree():
		return
	var wanted := _paused_by_game or (pauses_with_tree and get_tree().paused)
	if wanted != _paused and (_playback.pause(fade) if wanted else _playback.resume(fade)):
		_paused = wanted


# A game may change the dictionary in place.
func _check_routes() -> void:
	if routes == _checked_routes and not (routes.is_empty() and _usable_routes):
		return
	_checked_routes = routes.duplicate()
	_usable_routes.clear()
	var buses: Array = _playback._backend.contract.get("buses", routes.keys()).filter(func(each: String) -> bool: return each != "master")
	for own: String in routes:
		if own in buses:
			_usable_routes[own] = routes[own]
		else:
			push_error("Attacca: %s cannot route '%s'. The score's buses are %s." % [name, own, buses])


func _note_finish() -> void:
	_listener.expect_finish()


func _announce(listener: _Listener) -> void:
	var added: PackedStringArray = []
	var removed: PackedStringArray = []
	var event := listener.take_event()
	while not event.is_empty() and listener == _listener:
		if event.type == "finished":
			finished.emit()
		else:
			event_heard.emit(event)
			_emit_for(event)
		if event.type in ["layer_added", "layer_removed"]:
			(added if event.type == "layer_added" else removed).append(event.name)
		if listener.is_last_on_its_frame(event) and (added or removed):
			layers_changed.emit(added, removed)
			added = []
			removed = []
		event = listener.take_event()


func _emit_for(event: Dictionary) -> void:
	match event.type if event.player == "main" or event.type in ["marker", "stinger"] else "":
		"beat":
			beat.emit(event.bar, event.beat)
		"bar":
			bar.emit(event.bar)
		"marker":
			marker.emit(event.name)
		"state", "stop":
			state_changed.emit(event.name)
		"segment":
			segment_changed.emit(event.name)
		"stinger":
			stinger_played.emit(event.name)
		"loop":
			looped.emit(event.name)
		"end":
			ended.emit(event.name)
