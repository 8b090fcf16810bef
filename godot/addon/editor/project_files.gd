@tool
extends RefCounted
## What the FileSystem dock holds.

const ScoreFiles := preload("score_files.gd")


static func all() -> PackedStringArray:
	var paths: PackedStringArray = []
	var folders: Array[EditorFileSystemDirectory] = [EditorInterface.get_resource_filesystem().get_filesystem()]
	while not folders.is_empty() and folders.back() != null:
		var folder: EditorFileSystemDirectory = folders.pop_back()
		for index: int in folder.get_subdir_count():
			folders.append(folder.get_subdir(index))
		for index: int in folder.get_file_count():
			paths.append(folder.get_file_path(index))
	return paths


## Each score and bank, with the files that it needs. A file that a score includes is not one itself.
## This also corrects Godot's record of any that it took for plain text, because it saw them before this add-on.
static func scores() -> Dictionary[String, PackedStringArray]:
	var files := EditorInterface.get_resource_filesystem()
	var found: Dictionary[String, PackedStringArray] = {}
	for path: String in all():
		if AttaccaScoreLoader.holds_score(path):
			found[path] = ScoreFiles.named_by(path)
	for path: String in found:
		if files.get_file_type(path) != "AudioStream" or not ResourceUID.has_id(ResourceLoader.get_resource_uid(path)):
			register(path)
	for path: String in found.keys():
		for needed: String in found.get(path, []):
			found.erase(needed)
	return found


## Godot gives a new file a UID the first time, and lets games find it by that only the second.
static func register(path: String) -> void:
	for time: int in 2:
		EditorInterface.get_resource_filesystem().update_file(path)
