@tool
extends EditorPlugin

const SCORE := "res://edited.toml"

var _notes: Dictionary = {}


func _enter_tree() -> void:
	if "editor" in OS.get_cmdline_user_args():
		_run()


func _run() -> void:
	await _wait(3.0)
	var files := EditorInterface.get_resource_filesystem()
	_notes.types = [files.get_file_type(SCORE), files.get_file_type("res://Cargo.toml")]
	var stream: AudioStreamAttacca = load(SCORE)
	_notes.before = _first_frame(stream)
	DirAccess.copy_absolute("res://audio/right.wav", "res://audio/edited.wav")
	await _wait(2.5)
	_notes.after = _first_frame(stream)
	await _audition(load("res://sides.toml"))

	FileAccess.open(SCORE, FileAccess.WRITE).store_string("[segments.a]\nfile = 'audio/edited.wav'\ntemop = 9\n")
	await _wait(2.5)
	EditorInterface.edit_resource(stream)
	await _wait(0.3)
	_notes.labels = _texts("Label")

	var dialog: ConfirmationDialog = preload("res://addons/attacca/editor/bus_dialog.gd").new()
	add_child(dialog)
	dialog.confirmed.emit()
	FileAccess.open("res://notes.json", FileAccess.WRITE).store_string(JSON.stringify(_notes))
	print("trial finished")
	get_tree().quit()


func _audition(stream: AudioStreamAttacca) -> void:
	EditorInterface.edit_resource(stream)
	await _wait(0.3)
	_notes.buttons = _texts("Button")
	for button: Button in EditorInterface.get_inspector().find_children("*", "Button", true, false):
		if button.text == "right":
			button.pressed.emit()
	await _wait(0.5)
	_notes.playing = _texts("Label")
	var text := FileAccess.get_file_as_string(stream.resource_path)
	FileAccess.open(stream.resource_path, FileAccess.WRITE).store_string(text + "\n[states.added]\n")
	await _wait(2.5)
	_notes.reloaded_buttons = _texts("Button")
	var player: AudioStreamPlayer = EditorInterface.get_inspector().find_children("*", "AudioStreamPlayer", true, false)[0]
	var playback: AudioStreamPlaybackAttacca = player.get_stream_playback()
	_notes.reloaded = [playback.get_position().state, playback.set_state("added")]


func _texts(type: String) -> Array:
	var found := EditorInterface.get_inspector().find_children("*", type, true, false)
	return found.map(func(control: Control) -> String: return control.get(&"text"))


func _first_frame(stream: AudioStreamAttacca) -> Array[float]:
	var playback := stream.instantiate_playback()
	playback.start()
	var frame := playback.mix_audio(1.0, 1)[0]
	return [frame.x, frame.y]


func _wait(seconds: float) -> void:
	await get_tree().create_timer(seconds).timeout
