class_name AttaccaMusicController
extends Node
## Keeps background music going between scenes, and blends from one scene's to the next.
##
## It picks up any [AudioStreamPlayer] on [member audio_bus] that has [member AudioStreamPlayer.autoplay] on.

const _Lane := preload("blending/lane.gd")
const _Track := preload("blending/track.gd")

## The bus whose players are the background music.
@export var audio_bus: StringName = &"Music"

@export_group("Blending")
## How long the music takes to fade out when another scene's comes in.
@export_range(0.0, 10.0, 0.1, "or_greater", "suffix:s") var fade_out_duration: float = 0.0
## How long a scene's music takes to fade in.
@export_range(0.0, 10.0, 0.1, "or_greater", "suffix:s") var fade_in_duration: float = 0.0
## Whether a player with no stream fades the music out. If not, the music goes on.
@export var empty_streams_stop_player: bool = true

## The player that is being heard. It may be that of an earlier scene.
var music_stream_player: AudioStreamPlayer:
	get:
		return _current.player if is_instance_valid(_current) and is_instance_valid(_current.player) else null

var _current: _Track
# The players that have been seen coming, and have not yet entered the tree.
var _expected: Dictionary[int, bool] = {}


func _init() -> void:
	process_mode = Node.PROCESS_MODE_ALWAYS


func _enter_tree() -> void:
	_Lane.remove_strays()
	AttaccaBusMap.or_master(audio_bus)
	get_tree().node_added.connect(_on_node_added)


func _exit_tree() -> void:
	get_tree().node_added.disconnect(_on_node_added)


func _process(_delta: float) -> void:
	if is_instance_valid(_current) and _current.stand_in_has_moved_on():
		play_stream_player(_current.stand_in)


## Plays an [AudioStream], or an [AudioStreamPlayer]'s, as the background music, and returns the player that is heard.
func play_stream(stream_or_player: Object) -> AudioStreamPlayer:
	if stream_or_player is AudioStreamPlayer:
		play_stream_player(stream_or_player as AudioStreamPlayer)
		return music_stream_player
	if stream_or_player != null and stream_or_player is not AudioStream:
		push_error("Attacca: play_stream needs an AudioStream or an AudioStreamPlayer.")
		return null
	var stream := stream_or_player as AudioStream
	var track := _track_playing(stream)
	if track:
		_bring_forward(track)
	elif stream:
		var player := AudioStreamPlayer.new()
		player.stream = stream
		_begin(player).add_child(player)
		player.play()
	else:
		_on_empty_stream()
	return music_stream_player


## Makes a player the background music, whatever its bus and whether or not it has started.
func play_stream_player(player: AudioStreamPlayer) -> void:
	if player == null:
		return
	if not player.is_inside_tree():
		var before := music_stream_player
		if play_stream(player.stream) != before and music_stream_player:
			music_stream_player.volume_db = player.volume_db
			music_stream_player.pitch_scale = player.pitch_scale
		return
	_route(player)
	_start(player)


## Moves the music to a level, on top of its player's own volume.
func blend_to(target_volume_db: float, duration: float = 0.0) -> Tween:
	return _current.fade_to(db_to_linear(target_volume_db), duration) if music_stream_player else null


## Brings the music up to its player's own volume.
func fade_in(duration: float = 0.0) -> Tween:
	if music_stream_player and duration > 0.0:
		_current.silence_if_full()
	return blend_to(0.0, duration)


## The music goes on unheard, so that [method fade_in] brings it back.
func fade_out(duration: float = 0.0) -> Tween:
	return blend_to(-INF, duration)


## Starts the music again after [method stop]. Music that is playing is left alone, unless a position is given.
func play(playback_position: float = 0.0) -> void:
	if music_stream_player and (playback_position > 0.0 or not _current.is_playing()):
		_current.restart(playback_position)


## Stops the music at once.
func stop() -> void:
	for track: _Track in _tracks():
		if track == _current:
			track.stop()
		else:
			track.end()


func _tracks() -> Array[_Track]:
	var tracks: Array[_Track] = []
	for child: Node in get_children():
		if child is _Track and is_instance_valid((child as _Track).player):
			tracks.append(child)
	return tracks


func _track_playing(stream: AudioStream) -> _Track:
	for track: _Track in _tracks():
		if track.plays(stream):
			return track
	return null


func _is_background_music(node: Node) -> bool:
	var player := node as AudioStreamPlayer
	return player != null and player.autoplay and (player.bus == audio_bus or player is BackgroundMusicPlayer)


# A player starts as it enters the tree, a moment before it is reported. So the players of a new scene are routed when
# its root enters, and not one frame of theirs reaches the bus unblended.
func _on_node_added(node: Node) -> void:
	if node is AudioStreamPlayer and not is_ancestor_of(node):
		var player := node as AudioStreamPlayer
		if _expected.erase(player.get_instance_id()):
			_start(player)
		elif _is_background_music(player):
			play_stream_player(player)
	if node.get_child_count() == 0:
		return
	var parent := node.get_parent()
	if parent == get_tree().root or parent.is_node_ready():
		for child: Node in node.find_children("*", "AudioStreamPlayer", true, false):
			if _is_background_music(child) and not _expected.has(child.get_instance_id()):
				_expected[child.get_instance_id()] = true
				_route(child as AudioStreamPlayer)


func _route(player: AudioStreamPlayer) -> void:
	for track: _Track in _tracks():
		if track.player == player or track.stand_in == player:
			if track.player == player or track.plays(player.stream):
				_bring_forward(track)
				return
			track.dismiss_stand_in(false)
	var track := _track_playing(player.stream)
	if track:
		track.set_stand_in(player)
		_bring_forward(track)
	elif player.stream:
		_begin(player)
	else:
		_on_empty_stream()


func _start(player: AudioStreamPlayer) -> void:
	for track: _Track in _tracks():
		if track.player == player and not track.is_playing():
			player.play()
		elif track.stand_in == player:
			track.align_stand_in()


func _on_empty_stream() -> void:
	if empty_streams_stop_player:
		_send_the_others_away(null)


func _begin(player: AudioStreamPlayer) -> _Track:
	var track := _Track.new(player, AttaccaBusMap.or_master(audio_bus), 0.0 if fade_in_duration > 0.0 else 1.0)
	add_child(track)
	track.fade_to(1.0, fade_in_duration)
	_send_the_others_away(track)
	return track


func _bring_forward(track: _Track) -> void:
	# Music that an earlier scene faded out comes back for a scene that asks for it.
	if track != _current or track.is_faded_out():
		track.fade_to(1.0, fade_in_duration)
	if track != _current:
		_send_the_others_away(track)


# Those that are already leaving start their fades again, so that the total power holds.
func _send_the_others_away(kept: _Track) -> void:
	_current = kept
	for track: _Track in _tracks():
		if track != kept:
			track.leave(fade_out_duration)
