@tool
extends EditorPlugin

const Actions := preload("res://addons/attacca/editor/actions.gd")
const JobDialog := preload("res://addons/attacca/editor/job_dialog.gd")
const SCORE := "res://edited.toml"

var _notes: Dictionary = {}


func _enter_tree() -> void:
	if OS.get_cmdline_user_args():
		# Not an await, which would be cancelled when a missing library has the scripts loaded again.
		get_tree().create_timer(2.0).timeout.connect(_run)


func _run() -> void:
	while EditorInterface.get_resource_filesystem().is_scanning():
		await get_tree().process_frame
	await call(OS.get_cmdline_user_args()[0])
	FileAccess.open("res://notes.json", FileAccess.WRITE).store_string(JSON.stringify(_notes))
	print("trial finished")
	get_tree().quit()


func editing() -> void:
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


func tools() -> void:
	var actions := Actions.new()
	_notes.offered = ["res://songs/", "res://turns.tres", "res://sides.toml", "res://Cargo.toml"].map(
		func(path: String) -> Array: return actions.available_for(path).keys()
	)
	actions.make_score("res://songs/")
	_notes.made = await _outcome()
	actions.make_score("res://songs/")
	_notes.made_again = await _outcome()
	actions.convert_to_score("res://turns.tres")
	_notes.converted = await _outcome()
	actions.audit("res://broken.toml")
	_notes.audited = await _outcome()

	var request := HTTPRequest.new()
	add_child(request)
	request.request(actions.studio_address("res://songs/score.toml") + "model")
	var answer: Array = await request.request_completed
	_notes.studio = JSON.parse_string(answer[3].get_string_from_utf8()).title

	var sides: AudioStreamAttacca = load("res://sides.toml")
	sides.seed = 77
	actions.write_constants("res://sides.toml")
	var text := FileAccess.get_file_as_string("res://sides.toml")
	FileAccess.open("res://sides.toml", FileAccess.WRITE).store_string(text + "\n[states.'2 \"odd\" \\ name']\n")
	await _wait(2.5)
	_notes.constants = (ResourceLoader.load("res://sides_names.gd", "", ResourceLoader.CACHE_MODE_IGNORE) as Script).get_script_constant_map()


func moves() -> void:
	_notes.needs = ResourceLoader.get_dependencies("res://songs/score.toml")
	for move: Array in [["songs/a.wav", "songs/parts/first take.wav"], ["songs/parts", "parts"], ["songs/score.toml", "score.toml"]]:
		await _move("res://" + move[0], "res://" + move[1])
		EditorInterface.get_resource_filesystem().scan()
		await _wait(0.5)
	_notes.report = (load("res://score.toml") as AudioStreamAttacca).get_report()


func moves_without_the_library() -> void:
	EditorInterface.edit_resource(load("res://sides.toml"))
	await _move("res://audio/left.wav", "res://audio/moved.wav")
	_notes.labels = _texts("Label")


# As the FileSystem dock does it.
func _move(old: String, new: String) -> void:
	DirAccess.rename_absolute(old, new)
	var dock := EditorInterface.get_file_system_dock()
	(dock.folder_moved if DirAccess.dir_exists_absolute(new) else dock.files_moved).emit(old, new)
	await _wait(1.6)


func _outcome() -> String:
	var dialog: AcceptDialog = get_tree().root.find_children("*", "AcceptDialog", true, false).filter(func(each: Node) -> bool: return each is JobDialog).back()
	while dialog.ok_button_text != "Close":
		await get_tree().process_frame
	var text: String = dialog.find_children("*", "RichTextLabel", true, false)[0].text
	dialog.confirmed.emit()
	await _wait(0.1)
	return text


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
