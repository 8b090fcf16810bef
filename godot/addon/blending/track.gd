extends Node
## One stream in progress. The player that started it goes on playing it, even after its scene has gone.
##
## A later scene's player of the same stream becomes its stand-in. That one runs unheard, and what the scene does to its
## volume, pitch, pause and parameters, or stopping it, is passed on.

const Lane := preload("lane.gd")
const Outliving := preload("outliving.gd")
# After a stall a fade goes on from where it was, rather than jumping.
const LONGEST_STEP := 0.05
# A player that has been stopped is still mixed for one more block, and needs its bus for that.
const SECONDS_TO_DRAIN := 0.3

var player: AudioStreamPlayer
var stream: AudioStream
var stand_in: AudioStreamPlayer
var _lane: Lane
var _stand_in_lane: Lane
var _stand_in_playback: AudioStreamPlayback
var _passed_on: Dictionary[StringName, Variant] = {}
var _home_bus: StringName
var _autoplay := false
var _guard: Outliving
var _fade: Tween
var _target := 1.0
var _stepped := 0
var _last_playback: AudioStreamPlayback
var _last_volume := 0.0
var _last_pitch := 1.0


func _init(first_player: AudioStreamPlayer, bus: StringName, gain: float) -> void:
	# After the scene's own animations.
	process_priority = 1 << 20
	_home_bus = bus
	_lane = Lane.new(bus, gain)
	_take(first_player)


func _process(_delta: float) -> void:
	if not is_instance_valid(player):
		end()
		return
	if not player.is_inside_tree():
		_note_player()
	_lane.ensure_open()
	var now := Time.get_ticks_usec()
	if _fade and _fade.is_valid():
		_fade.custom_step(minf((now - _stepped) / 1e6, LONGEST_STEP))
	_stepped = now
	if is_instance_valid(stand_in) and stand_in.is_inside_tree():
		_stand_in_lane.ensure_open()
		_pass_on()


func _exit_tree() -> void:
	for lane: Lane in [_lane, _stand_in_lane]:
		if lane:
			lane.close()


func is_playing() -> bool:
	return is_instance_valid(player) and (player.playing or player.stream_paused)


func plays(other: AudioStream) -> bool:
	if not is_playing() or player.stream == null or other == null:
		return false
	return player.stream == other or (not _source_of(other).is_empty() and _source_of(player.stream) == _source_of(other))


## True when its scene has started the stand-in again, on another stream or after a stop.
func stand_in_has_moved_on() -> bool:
	if not is_instance_valid(stand_in) or not stand_in.playing or plays(stand_in.stream):
		return false
	return stand_in.get_stream_playback() != _stand_in_playback


## Equal power: blending the squares is a sine from 0 and a cosine to 0, and holds when a fade is interrupted.
func fade_to(target: float, seconds: float) -> Tween:
	if _fade:
		_fade.kill()
	_target = target
	var first := _lane.gain
	var blend := func(progress: float) -> void:
		_lane.gain = sqrt(lerpf(first * first, target * target, pow(sin(progress * PI / 2.0), 2.0)))
	if seconds <= 0.0:
		blend.call(1.0)
	_fade = create_tween()
	_fade.tween_method(blend, 0.0, 1.0, maxf(seconds, 0.0))
	_fade.pause()
	_stepped = Time.get_ticks_usec()
	return _fade


func is_faded_out() -> bool:
	return _target == 0.0


func silence_if_full() -> void:
	if _lane.gain == 1.0:
		_lane.gain = 0.0


func stop() -> void:
	player.stop()
	if is_instance_valid(stand_in):
		stand_in.stop()


func restart(from_position: float) -> void:
	if not player.is_inside_tree():
		return
	player.play(from_position)
	if is_instance_valid(stand_in) and stand_in.is_inside_tree():
		align_stand_in()


## Fades out, gives back the players that scenes still own, and frees itself.
func leave(seconds: float) -> void:
	if seconds > 0.0:
		fade_to(0.0, seconds).finished.connect(end)
	else:
		end()


func end() -> void:
	if _fade:
		_fade.kill()
	dismiss_stand_in(true)
	if is_instance_valid(player):
		player.stop()
		_give_back()
	player = null
	set_process(false)
	get_tree().create_timer(SECONDS_TO_DRAIN, true, false, true).timeout.connect(queue_free)


func set_stand_in(other: AudioStreamPlayer) -> void:
	dismiss_stand_in(true)
	if _stand_in_lane == null:
		_stand_in_lane = Lane.new(_home_bus, 0.0)
	stand_in = other
	stream = other.stream
	other.bus = _stand_in_lane.bus_name
	other.tree_exiting.connect(_on_stand_in_exiting)
	_stand_in_playback = null
	# Parameters that the new scene merely starts with must not reset an adaptive stream.
	_passed_on.clear()
	for property: Dictionary in other.get_property_list():
		var property_name: String = property.name
		if property_name.begins_with("parameters/"):
			_passed_on[property_name] = other.get(property_name)


## Lines the stand-in up with the music, once it has started.
func align_stand_in() -> void:
	if not is_playing():
		return
	if not stand_in.has_stream_playback():
		stand_in.play()
	var own := player.get_stream_playback()
	if own is AudioStreamPlaybackAttacca:
		var follower: AudioStreamPlaybackAttacca = stand_in.get_stream_playback()
		follower.follow(own as AudioStreamPlaybackAttacca)
	elif stream.get_length() > 0.0:
		stand_in.play(player.get_playback_position())
	_stand_in_playback = stand_in.get_stream_playback()
	_pass_on()


func dismiss_stand_in(stop_it: bool) -> void:
	if is_instance_valid(stand_in):
		if stop_it:
			stand_in.stop()
		stand_in.bus = _home_bus
		stand_in.tree_exiting.disconnect(_on_stand_in_exiting)
	stand_in = null


func _pass_on() -> void:
	if _stand_in_playback == null:
		return
	if not stand_in.has_stream_playback():
		_stand_in_playback = null
		# One that has merely run out first is not a reason to cut the music short.
		if not _near_the_end():
			player.stop()
		return
	for property: StringName in [&"volume_db", &"pitch_scale", &"stream_paused"]:
		if player.get(property) != stand_in.get(property):
			player.set(property, stand_in.get(property))
	for property: StringName in _passed_on:
		if _passed_on[property] != stand_in.get(property):
			_passed_on[property] = stand_in.get(property)
			player.set(property, _passed_on[property])
	if stand_in.get_stream_playback() != _stand_in_playback and plays(stand_in.stream):
		_follow_restart()


# The scene may already have given commands to the stand-in's new playback.
func _follow_restart() -> void:
	var state := _state_of(stand_in.get_stream_playback())
	restart(stand_in.get_playback_position())
	_restore(state)


static func _state_of(playback: AudioStreamPlayback) -> String:
	return (playback as AudioStreamPlaybackAttacca).save() if playback is AudioStreamPlaybackAttacca else ""


func _restore(state: String) -> void:
	if state and player.has_stream_playback():
		(player.get_stream_playback() as AudioStreamPlaybackAttacca).restore(state)


func _on_stand_in_exiting() -> void:
	if not is_instance_valid(player) or not is_inside_tree():
		return
	_pass_on()
	# A pause that came from the tree ends with the scene that was paused.
	if not stand_in.can_process():
		player.stream_paused = false


func _near_the_end() -> bool:
	return stream.get_length() > 0.0 and player.get_playback_position() > stream.get_length() - SECONDS_TO_DRAIN


static func _source_of(audio: AudioStream) -> String:
	if audio is AudioStreamAttacca:
		return (audio as AudioStreamAttacca).data.get("path", "")
	return audio.resource_path


func _take(taken: AudioStreamPlayer) -> void:
	player = taken
	stream = taken.stream
	player.bus = _lane.bus_name
	_autoplay = player.autoplay
	Outliving.keep_playing(player)
	player.tree_exiting.connect(_on_player_exiting)
	player.tree_exited.connect(_on_player_exited)
	player.tree_entered.connect(_on_player_entered)


func _give_back() -> void:
	Outliving.let_pause(player)
	player.tree_exiting.disconnect(_on_player_exiting)
	player.tree_exited.disconnect(_on_player_exited)
	player.tree_entered.disconnect(_on_player_entered)
	player.bus = _home_bus
	player.autoplay = _autoplay
	_stand_down()


func _stand_down() -> void:
	if is_instance_valid(_guard):
		_guard.queue_free()
	_guard = null


func _on_player_entered() -> void:
	player.autoplay = _autoplay
	_last_playback = null
	_stand_down()


func _on_player_exiting() -> void:
	# A scene that is kept and shown again must not start its music over.
	player.autoplay = _autoplay and not is_playing()
	_note_player()


func _note_player() -> void:
	_last_playback = player.get_stream_playback() if is_playing() else null
	_last_volume = player.volume_db
	_last_pitch = player.pitch_scale
	stream = player.stream


func _on_player_exited() -> void:
	if not is_inside_tree():
		return
	var parent := player.get_parent()
	if parent:
		# The parent takes no new child until it has finished leaving too.
		parent.tree_exited.connect(_post_guard.bind(parent), CONNECT_ONE_SHOT)
	else:
		_guard = Outliving.new()
		_guard.parent_dying.connect(_replace_player)
		player.add_child(_guard, false, Node.INTERNAL_MODE_BACK)


func _post_guard(parent: Node) -> void:
	_guard = Outliving.new()
	_guard.parent_dying.connect(_rescue_player)
	parent.add_child(_guard, false, Node.INTERNAL_MODE_BACK)


func _rescue_player() -> void:
	_guard = null
	if not is_inside_tree() or not is_instance_valid(player):
		return
	player.get_parent().remove_child(player)
	player.owner = null
	player.set_script(null)
	for child: Node in player.get_children():
		child.free()
	for group: StringName in player.get_groups():
		player.remove_from_group(group)
	_autoplay = false
	player.autoplay = false
	player.process_mode = Node.PROCESS_MODE_ALWAYS
	add_child(player)


# A player that is itself the root of what is freed cannot be saved, so a new one takes up from where it was.
func _replace_player() -> void:
	_guard = null
	if not is_inside_tree() or _last_playback == null:
		return
	var heir := AudioStreamPlayer.new()
	heir.stream = stream
	heir.volume_db = _last_volume
	heir.pitch_scale = _last_pitch
	add_child(heir)
	_take(heir)
	var state := _state_of(_last_playback)
	heir.play(0.0 if state else _last_playback.get_playback_position())
	_restore(state)
	_last_playback = null
