@tool
class_name AttaccaScoreLoader
extends ResourceFormatLoader
## Loads a score or a bank as an [AudioStreamAttacca]. Godot calls it; a game has no need to.
##
## Godot's importers claim every file with an extension. A loader can look inside first, and so leaves other TOML alone.

const _Seeds := preload("seeds.gd")
const _TYPE := "AudioStreamAttacca"
# It needs RegEx, which a game's own template may lack, and only the editor asks for what it does.
const _SCORE_FILES := "res://addons/attacca/editor/score_files.gd"


## Whether this is one of Attacca's banks, or TOML that has a score's keys.
static func holds_score(path: String) -> bool:
	var ending := path.get_extension().to_lower()
	if ending not in ["toml", "bank"] or not FileAccess.file_exists(path):
		return false
	if ending == "bank":
		var file := FileAccess.open(path, FileAccess.READ)
		return file != null and file.get_buffer(7) == "ATTACCA".to_ascii_buffer()
	var text := "\n" + FileAccess.get_file_as_string(path).remove_chars(" \t[\"'").replace_chars(".]", "=".unicode_at(0))
	if text.contains("\nsegments="):
		return text.contains("file=") or text.contains("stems=")
	return text.contains("\ninclude=") and (text.contains("\nstates=") or text.contains("\nstart=") or text.contains("\ntempo="))


func _get_recognized_extensions() -> PackedStringArray:
	return ["toml", "bank"]


func _handles_type(type: StringName) -> bool:
	return type == _TYPE or (ClassDB.class_exists(type) and ClassDB.is_parent_class(&"AudioStream", type))


func _recognize_path(path: String, type: StringName) -> bool:
	return (type.is_empty() or _handles_type(type)) and holds_score(path)


func _get_resource_type(path: String) -> String:
	return "AudioStream" if holds_score(path) else ""


func _get_resource_script_class(path: String) -> String:
	return _TYPE if holds_score(path) else ""


func _get_dependencies(path: String, _add_types: bool) -> PackedStringArray:
	return load(_SCORE_FILES).named_by(path) if OS.has_feature("editor") else PackedStringArray()


func _rename_dependencies(path: String, renames: Dictionary) -> Error:
	return load(_SCORE_FILES).follow_moves(path, renames, false)


# A faulty score still loads, as silence, so that the scenes which use it open and the inspector can show the errors.
func _load(path: String, _original_path: String, _use_threads: bool, _cache_mode: int) -> Variant:
	var stream := AudioStreamAttacca.new()
	stream.seed = _Seeds.of(path)
	if Engine.is_editor_hint():
		stream._load_in_background(path)
	else:
		stream.load_score(path)
	return stream
