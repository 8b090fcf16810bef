@tool
class_name AttaccaScoreLoader
extends ResourceFormatLoader
## Loads a score with its audio, or a bank, as an [AudioStreamAttacca].
##
## Godot's importers claim every file with an extension. A loader can look inside first, and so leaves other TOML alone.

const TYPE := "AudioStreamAttacca"

var _segments := RegEx.create_from_string(r"(?m)^\s*\[?\s*segments\s*[.\]=]")
var _audio := RegEx.create_from_string(r"\b(file|stems)\s*[.\]=]")


func holds_score(path: String) -> bool:
	var ending := path.get_extension().to_lower()
	if ending not in _get_recognized_extensions() or not FileAccess.file_exists(path):
		return false
	if ending == "bank":
		var file := FileAccess.open(path, FileAccess.READ)
		return file != null and file.get_buffer(7) == "ATTACCA".to_ascii_buffer()
	var text := FileAccess.get_file_as_string(path)
	return _segments.search(text) != null and _audio.search(text) != null


func _get_recognized_extensions() -> PackedStringArray:
	return ["toml", "bank"]


func _handles_type(type: StringName) -> bool:
	return ClassDB.is_parent_class(TYPE, type)


func _recognize_path(path: String, type: StringName) -> bool:
	return (type.is_empty() or _handles_type(type)) and holds_score(path)


func _get_resource_type(path: String) -> String:
	return TYPE if _recognize_path(path, &"") else ""


# A faulty score still loads, as silence, so that the scenes which use it open and the inspector can show the errors.
func _load(path: String, _original_path: String, _use_threads: bool, _cache_mode: int) -> Variant:
	var stream := AudioStreamAttacca.new()
	stream.load_score(path)
	return stream
