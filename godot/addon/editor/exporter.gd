@tool
extends EditorExportPlugin
## Puts each score into an export as one resource that holds its audio.


const Watcher := preload("watcher.gd")


func _get_name() -> String:
	return "Attacca"


func _export_begin(_features: PackedStringArray, _is_debug: bool, _path: String, _flags: int) -> void:
	Watcher.find_scores()


func _export_file(path: String, type: String, _features: PackedStringArray) -> void:
	if type != AttaccaScoreLoader.TYPE or path.get_extension().to_lower() != "toml":
		return
	var stream := AudioStreamAttacca.new()
	var scratch := EditorInterface.get_editor_paths().get_project_settings_dir().path_join("attacca_export.res")
	if not stream.load_score(path):
		get_export_platform().add_message(EditorExportPlatform.EXPORT_MESSAGE_ERROR, "Attacca", stream.get_report())
	var error := ResourceSaver.save(stream, scratch)
	if error != OK:
		var cause := "cannot pack %s: %s" % [path, error_string(error)]
		get_export_platform().add_message(EditorExportPlatform.EXPORT_MESSAGE_ERROR, "Attacca", cause)
		return
	add_file(path + ".res", FileAccess.get_file_as_bytes(scratch), true)
	DirAccess.remove_absolute(scratch)
