extends Node
## Captures the Master bus while one function runs, for a test to measure.

var notes: Dictionary = {}
var captured := PackedVector2Array()

var _capture := AudioEffectCapture.new()


func run(function: String) -> void:
	process_mode = Node.PROCESS_MODE_ALWAYS
	_capture.buffer_length = 40.0
	AudioServer.add_bus_effect(0, _capture)
	await call(function)
	if captured.is_empty():
		captured = _capture.get_buffer(heard())
	FileAccess.open("res://captured.raw", FileAccess.WRITE).store_buffer(captured.to_byte_array())
	FileAccess.open("res://notes.json", FileAccess.WRITE).store_string(JSON.stringify(notes))
	print("trial finished")
	get_tree().quit()


func heard() -> int:
	return _capture.get_frames_available()


## Waits until this much more has been mixed.
func listen(seconds: float) -> void:
	var until := heard() + roundi(seconds * AudioServer.get_mix_rate())
	while heard() < until:
		await get_tree().process_frame


func mark(label: String) -> void:
	notes[label] = heard()


func looped(file: String) -> AudioStreamWAV:
	var stream := AudioStreamWAV.load_from_file("res://audio/%s.wav" % file, {"compress/mode": 0})
	stream.loop_mode = AudioStreamWAV.LOOP_FORWARD
	stream.loop_end = roundi(stream.get_length() * stream.mix_rate)
	return stream


func music_player(stream: AudioStream) -> AudioStreamPlayer:
	var player := AudioStreamPlayer.new()
	player.name = "Music"
	player.stream = stream
	player.bus = &"Music"
	player.autoplay = true
	return player


## Changes to a scene that holds a music player, and returns that player.
func enter_scene(stream: AudioStream) -> AudioStreamPlayer:
	var scene := Node.new()
	var room := Node.new()
	var player := music_player(stream)
	room.add_child(player)
	scene.add_child(room)
	await enter(scene)
	return player


func enter(scene: Node) -> void:
	get_tree().change_scene_to_node(scene)
	await get_tree().scene_changed


func bus_names() -> Array[String]:
	var names: Array[String] = []
	for index: int in AudioServer.bus_count:
		names.append(AudioServer.get_bus_name(index))
	return names
