extends Node
## The players through which a director is heard. They are kept under the root, so that the director can be moved
## without a break, and its music can fade out after it has gone.

const PlayerLevel := preload("../backends/player_level.gd")
const SECONDS_TO_HAND_OVER := 0.5
## What a director decides for itself, or what would be wrong to take from its emitter.
const NOT_COPIED: Array[String] = ["stream", "playing", "autoplay", "stream_paused", "bus", "volume_db", "volume_linear", "pitch_scale", "max_polyphony", "playback_type"]

var _director: AttaccaDirector
var _playback: AudioStreamPlaybackAttacca
var _players: Dictionary[String, Node]
var _view: SubViewport
var _kind := ""
var _copied: Array[StringName] = []
var _exit_fade := 0.0
# Once it is let go: the frame on which it will have faded out, and the time at which to give up waiting for that.
var _last_frame := -1.0
var _last_time := 0


## Gives a player the playback that it was made with.
class Handing:
	extends AudioStream
	var output: AudioStreamPlayback

	func _instantiate_playback() -> AudioStreamPlayback:
		return output


func _init(director: AttaccaDirector, playback: AudioStreamPlaybackAttacca) -> void:
	_director = director
	_playback = playback
	_players = playback._attendant.players
	_exit_fade = director.exit_fade
	process_mode = Node.PROCESS_MODE_ALWAYS
	# After the game has moved the emitter.
	process_priority = 1 << 20


func _ready() -> void:
	if not _has_director():
		_release_director()
		queue_free()
		return
	update()
	_playback._attendant.begin()


func _process(_delta: float) -> void:
	if _has_director():
		update()
	elif _last_frame < 0.0:
		_fade_out()
	elif _playback._backend.get_heard_frame() >= _last_frame or Time.get_ticks_msec() > _last_time:
		queue_free()


func _exit_tree() -> void:
	_playback._attendant.retire()


func update() -> void:
	if not is_inside_tree():
		return
	_exit_fade = _director.exit_fade
	var emitter: Node = _director.emitter if is_instance_valid(_director.emitter) else null
	var buses: Dictionary[String, StringName] = {"": _director.bus}
	buses.merge(_director._usable_routes)
	var kind := emitter.get_class() if emitter else "AudioStreamPlayer"
	var are_new := kind != _kind or buses.size() != _players.size() or not _players.has_all(buses.keys())
	if are_new:
		# They all start in one step of the mixer.
		AudioServer.lock()
		_make_players(kind, buses.keys())
	if emitter and emitter.is_inside_tree():
		_share_world(emitter.get_viewport())
	for bus: String in buses:
		_set_up(_players[bus], emitter, buses[bus])
	if are_new:
		_playback._attendant.follow_pitch(_players[""], false)
		for player: Node in _players.values():
			if not player.playing:
				player.play()
		AudioServer.unlock()


func _has_director() -> bool:
	return is_instance_valid(_director) and _director.is_inside_tree() and _director._outputs == self


func _release_director() -> void:
	if is_instance_valid(_director) and _director._outputs == self:
		_director._let_go()


func _fade_out() -> void:
	_release_director()
	_playback.stop_music(_exit_fade)
	_last_frame = maxf(_playback.get_position().frame, 0.0) + (_exit_fade + 0.3) * _playback._backend.get_rate()
	_last_time = Time.get_ticks_msec() + roundi(1000.0 * (2.0 * _exit_fade + 2.0))


# The master's is the first. One that is replaced goes on until the new one is mixed, and is then given only silence.
func _make_players(kind: String, buses: Array) -> void:
	for bus: String in _players.keys():
		if kind != _kind or bus not in buses:
			get_tree().create_timer(SECONDS_TO_HAND_OVER, true, false, true).timeout.connect(_players[bus].queue_free)
			_players.erase(bus)
	_kind = kind
	_playback._backend.route(PackedStringArray(buses.slice(1)))
	_copied.clear()
	for property: Dictionary in ClassDB.class_get_property_list(kind, true):
		if property.usage & PROPERTY_USAGE_STORAGE and property.name not in NOT_COPIED:
			_copied.append(property.name)
	for bus: String in buses.filter(func(each: String) -> bool: return not _players.has(each)):
		var handing := Handing.new()
		handing.output = _playback._backend.make_output(bus)
		var player: Node = ClassDB.instantiate(kind)
		player.stream = handing
		player.playback_type = AudioServer.PLAYBACK_TYPE_STREAM
		_players[bus] = player
		(self as Node if kind == "AudioStreamPlayer" else _room()).add_child(player)


func _room() -> SubViewport:
	if _view == null:
		_view = SubViewport.new()
		_view.size = Vector2i(2, 2)
		_view.render_target_update_mode = SubViewport.UPDATE_DISABLED
		add_child(_view)
	return _view


# The listeners of the emitter's world then hear the players.
func _share_world(view: Viewport) -> void:
	var world := &"world_2d" if _kind == "AudioStreamPlayer2D" else &"world_3d"
	_assign(_room(), world, view.call("find_" + world))
	_room().set_meta(PlayerLevel.HEARD_IN, view)


func _set_up(player: Node, emitter: Node, bus: StringName) -> void:
	_assign(player, &"bus", AttaccaBusMap.or_master(bus))
	_assign(player, &"volume_db", _director.volume_db + (emitter.volume_db if emitter else 0.0))
	_assign(player, &"pitch_scale", maxf(_director.pitch_scale * (emitter.pitch_scale if emitter else 1.0), 0.01))
	if emitter == null:
		return
	for property: StringName in _copied:
		_assign(player, property, emitter.get(property))
	if emitter.is_inside_tree() and &"global_transform" in emitter:
		player.global_transform = emitter.global_transform


static func _assign(player: Node, property: StringName, value: Variant) -> void:
	if player.get(property) != value:
		player.set(property, value)
