@tool
extends RefCounted
## How loud Godot's mixer would make a player, for sound that does not pass through it.

## A viewport with this metadata only stands in for the one that it names.
const HEARD_IN := &"heard_in"


## Takes an [AudioStreamPlayer], or one of 2D or 3D.
static func of(player: Node) -> float:
	var level: float = player.volume_linear
	if player.is_inside_tree() and player is AudioStreamPlayer2D:
		level *= _in_2d(player)
	elif player.is_inside_tree() and player.is_class("AudioStreamPlayer3D"):
		level = _in_3d(player)
	return level * _of_bus(maxi(AudioServer.get_bus_index(player.bus), 0))


static func _view_of(player: Node) -> Viewport:
	var view: Variant = player.get_viewport().get_meta(HEARD_IN, false)
	return view if is_instance_valid(view) else player.get_viewport()


# A bus can only send to one before it.
static func _of_bus(bus: int) -> float:
	var level := 0.0 if AudioServer.is_bus_mute(bus) else AudioServer.get_bus_volume_linear(bus)
	for index: int in 0 if AudioServer.is_bus_bypassing_effects(bus) else AudioServer.get_bus_effect_count(bus):
		var amplifier := AudioServer.get_bus_effect(bus, index) as AudioEffectAmplify
		if amplifier and AudioServer.is_bus_effect_enabled(bus, index):
			level *= amplifier.volume_linear
	var send := AudioServer.get_bus_index(AudioServer.get_bus_send(bus))
	return level if bus == 0 else level * _of_bus(send if send > 0 and send < bus else 0)


# Godot gives each side half of a sound that is straight ahead.
static func _in_2d(player: AudioStreamPlayer2D) -> float:
	var view := _view_of(player)
	var listener := view.get_audio_listener_2d()
	var ear := listener.global_position if listener else view.canvas_transform.affine_inverse() * (view.get_visible_rect().size / 2.0)
	return 0.5 * pow(maxf(1.0 - player.global_position.distance_to(ear) / player.max_distance, 0.0), player.attenuation)


# A template may have been built without 3D, so none of its classes is named.
static func _in_3d(player: Node) -> float:
	var view: Node = _view_of(player)
	var listener: Node = view.get_audio_listener_3d() if view.get_audio_listener_3d() else view.get_camera_3d()
	if listener == null:
		return 0.0
	var distance: float = player.global_position.distance_to(listener.global_position)
	var units: float = distance / player.unit_size + 0.00001
	var by_model: Array[float] = [-linear_to_db(units), -2.0 * linear_to_db(units), -20.0 * log(units), 0.0]
	var level := db_to_linear(minf(by_model[player.attenuation_model] + player.volume_db, player.max_db))
	return sqrt(0.5) * level * (maxf(1.0 - distance / player.max_distance, 0.0) if player.max_distance > 0.0 else 1.0)
