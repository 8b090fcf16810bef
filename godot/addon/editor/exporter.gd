@tool
extends EditorExportPlugin
## Puts each score into an export as a bank, with the engine that its platform needs and no second copy of its audio.

const Library := preload("../backends/library.gd")
const ProjectFiles := preload("project_files.gd")
const RuntimeFiles := preload("runtime_files.gd")
const ScoreFiles := preload("score_files.gd")
const Seeds := preload("../seeds.gd")
const SpareAudio := preload("spare_audio.gd")
const WebBackend := preload("../backends/web_backend.gd")
const CODEC_OPTION := "attacca/codec"
## In the order of the library's.
const CODECS: Array[String] = ["Keep", "FLAC", "Vorbis", "Light"]
## A score with more audio than this streams.
const MOST_BYTES_HELD := 8 << 20
const HEADER_BYTES := 32
const INDEX_SIZE_AT := 12

var _runtime := RuntimeFiles.new()
var _scores: Dictionary[String, PackedStringArray] = {}
var _spare: Dictionary[String, bool] = {}
var _added: Dictionary[String, bool] = {}
var _left_out: PackedStringArray = []
var _output := ""
var _is_web := false
var _can_sound := false
var _has_failed := false


func _get_name() -> String:
	return "Attacca"


func _supports_platform(_platform: EditorExportPlatform) -> bool:
	return true


func _get_export_options(platform: EditorExportPlatform) -> Array[Dictionary]:
	var option := {"name": CODEC_OPTION, "type": TYPE_INT, "hint": PROPERTY_HINT_ENUM, "hint_string": ",".join(CODECS)}
	return [{"option": option, "default_value": CODECS.find("Vorbis" if platform.get_os_name() == "Web" else "Keep")}]


func _export_begin(features: PackedStringArray, _is_debug: bool, path: String, _flags: int) -> void:
	_scores = ProjectFiles.scores()
	_spare = SpareAudio.find(_scores)
	_added.clear()
	_left_out.clear()
	_output = path
	_has_failed = false
	_is_web = "web" in features
	var has_library := not _is_web and RuntimeFiles.has_library_for(features)
	_can_sound = has_library or (_is_web and FileAccess.file_exists(WebBackend.SCRIPT))
	_runtime.begin(has_library, _picks_files())
	if _can_sound and _is_web:
		add_file(WebBackend.SCRIPT, FileAccess.get_file_as_bytes(WebBackend.SCRIPT), false)
	if _scores and not _can_sound:
		var warning := "There is no library for %s, so scores will be silent. " % get_export_platform().get_os_name()
		get_export_platform().add_message(EditorExportPlatform.EXPORT_MESSAGE_WARNING, "Attacca", warning + Library.HOW_TO_BUILD)
	var own: String = ProjectSettings.get_setting(AttaccaDirector.SCORE_SETTING, "")
	if own and not FileAccess.file_exists(own):
		_fail("The game's score, %s, is missing. Choose another in Project Settings > Attacca." % own)
	elif own and _picks_files():
		_add_score(ResourceUID.ensure_path(own))


func _export_file(path: String, _type: String, _features: PackedStringArray) -> void:
	_runtime.note_files_listed()
	if _runtime.is_unwanted(path):
		skip()
	elif _spare.has(path) and not _is_asked_for(path):
		_left_out.append(path)
		skip()
	elif AttaccaScoreLoader.holds_score(path) and not _spare.has(path):
		_add_score(path)
		skip()
	elif path.get_extension() in SpareAudio.SCRIPTS and _picks_files():
		# Godot does not count what a script loads among its dependencies.
		for named: String in SpareAudio.paths_in(FileAccess.get_file_as_string(path)):
			if _scores.has(named):
				_add_score(named)


# A plug-in cannot fail an export, but a build server must not ship a game whose music is missing.
func _export_end() -> void:
	_runtime.end()
	if _left_out:
		print("Attacca: left these out of the export, since only scores use them: %s." % ", ".join(_left_out))
	if _has_failed and Array(OS.get_cmdline_args()).any(func(word: String) -> bool: return word.begins_with("--export-")):
		(Engine.get_main_loop() as SceneTree).quit.call_deferred(1)


func _picks_files() -> bool:
	return get_export_preset().get_export_filter() in [EditorExportPreset.EXPORT_SELECTED_SCENES, EditorExportPreset.EXPORT_SELECTED_RESOURCES]


func _is_asked_for(path: String) -> bool:
	for filter: String in get_export_preset().get_include_filter().split(",", false):
		if path.matchn(filter.strip_edges()) or path.trim_prefix("res://").matchn(filter.strip_edges()):
			return true
	return _picks_files() and get_export_preset().has_export_file(path)


func _fail(message: String) -> void:
	_has_failed = true
	get_export_platform().add_message(EditorExportPlatform.EXPORT_MESSAGE_ERROR, "Attacca", message)


func _add_score(path: String) -> void:
	if _added.has(path):
		return
	_added[path] = true
	var stream := AudioStreamAttacca.new()
	stream.seed = Seeds.of(path)
	if not stream.load_score(path):
		_fail(stream.get_report())
	var data := {"path": path, "contract": stream._native.describe() if stream._native else "{}"}
	if _can_sound and not stream.get_report().contains(": error: "):
		data.merge(_add_bank(path))
	stream._data = data
	var scratch := _scratch("score.res")
	var error := ResourceSaver.save(stream, scratch)
	if error != OK:
		_fail("Cannot write %s: %s." % [scratch, error_string(error)])
		return
	add_file(path + ".res", FileAccess.get_file_as_bytes(scratch), false)
	add_file(path + ".remap", ("[remap]\n\npath=\"%s.res\"\n" % path.c_escape()).to_utf8_buffer(), false)
	DirAccess.remove_absolute(scratch)


# Returns what the stream needs to find it.
func _add_bank(path: String) -> Dictionary:
	var is_bank := path.get_extension().to_lower() == "bank"
	if is_bank and not _is_web:
		add_file(path + ".bank", FileAccess.get_file_as_bytes(path), false)
		return {"bank": path + ".bank"}
	# On the web it lies beside the page, to stream from there. Godot's own server gives out no file that ends in .bank.
	var beside := "%s.music-%s.pck" % [_output.get_basename(), path.md5_text().left(8)]
	var bank := beside if _is_web else _scratch("score.bank")
	if not _pack(path, bank, 0 if is_bank else get_option(CODEC_OPTION)):
		return {}
	if _is_web:
		var file := FileAccess.open(bank, FileAccess.READ)
		var header := file.get_buffer(HEADER_BYTES)
		return {"bank": bank.get_file(), "index": header + file.get_buffer(header.decode_u32(INDEX_SIZE_AT))}
	add_file(path + ".bank", FileAccess.get_file_as_bytes(bank), false)
	DirAccess.remove_absolute(bank)
	return {"bank": path + ".bank"}


func _pack(path: String, bank: String, codec: int) -> bool:
	var tools := Library.new_tools()
	if tools == null:
		_fail("This editor has no library with which to pack %s. %s" % [path, Library.HOW_TO_BUILD])
		return false
	var bytes := 0
	for needed: String in ScoreFiles.named_by(path):
		bytes += FileAccess.get_size(needed)
	var outcome: Dictionary = tools.pack(Library.on_disk(path), Library.on_disk(bank), codec, bytes > MOST_BYTES_HELD, _is_web)
	if not outcome.ok:
		_fail(outcome.text.replace(Library.root(), "res://"))
	return outcome.ok


func _scratch(file: String) -> String:
	return EditorInterface.get_editor_paths().get_project_settings_dir().path_join("attacca-export-" + file)
