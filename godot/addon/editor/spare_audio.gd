@tool
extends RefCounted
## Finds the audio that only scores use. Their banks hold it, so an export needs no second copy.

const ProjectFiles := preload("project_files.gd")
const CONTAINERS: Array[String] = ["AudioStreamInteractive", "AudioStreamSynchronized", "AudioStreamPlaylist"]
const SCRIPTS: Array[String] = ["gd", "cs"]
## These name no audio that a game uses.
const UNREAD: Array[String] = ["import", "uid", "md", "svg"]
const BYTES_SNIFFED := 1024


## It also gives any of Godot's own adaptive streams that plays only such audio, and that nothing uses any more.
static func find(scores: Dictionary[String, PackedStringArray]) -> Dictionary[String, bool]:
	var spare: Dictionary[String, bool] = {}
	for score: String in scores:
		for path: String in scores[score]:
			spare[path] = true
	_add_containers(ProjectFiles.all(), spare)
	var users := _files_under("res://").filter(func(path: String) -> bool: return not (spare.has(path) or scores.has(path) or path == "res://export_presets.cfg"))
	while users and spare:
		for path: String in _used_by(users.pop_back(), spare):
			if spare.erase(path):
				users.append(path)
	return spare


## The paths in a text, or the starts of those that a script would complete.
static func paths_in(text: String) -> PackedStringArray:
	var paths: PackedStringArray = []
	for found: RegExMatch in RegEx.create_from_string(r"(?:res|uid)://[^\"\n%{]+").search_all(text):
		var path := found.get_string()
		var is_known := path.begins_with("res://") or ResourceUID.has_id(ResourceUID.text_to_id(path))
		if is_known:
			paths.append(ResourceUID.ensure_path(path) if FileAccess.file_exists(path) else path.get_slice("'", 0))
	return paths


static func _add_containers(files: Array, spare: Dictionary[String, bool]) -> void:
	var containers := files.filter(func(path: String) -> bool: return EditorInterface.get_resource_filesystem().get_file_type(path) in CONTAINERS)
	var count := 0
	while count != spare.size():
		count = spare.size()
		for path: String in containers:
			var needed := _dependencies_of(path)
			if needed and needed.all(func(each: String) -> bool: return spare.has(each)):
				spare[path] = true


static func _dependencies_of(path: String) -> Array:
	var paths: Array = []
	for entry: String in ResourceLoader.get_dependencies(path):
		var id := ResourceUID.text_to_id(entry.get_slice("::", 0))
		paths.append(ResourceUID.get_id_path(id) if ResourceUID.has_id(id) else entry.split("::")[-1])
	return paths


# Not only those that Godot knows, since a game may read any.
static func _files_under(folder: String) -> Array:
	if folder == "res://addons/attacca" or FileAccess.file_exists(folder.path_join(".gdignore")):
		return []
	var files: Array = []
	for file: String in DirAccess.get_files_at(folder):
		files.append(folder.path_join(file))
	for inner: String in DirAccess.get_directories_at(folder):
		files.append_array(_files_under(folder.path_join(inner)))
	return files


static func _used_by(user: String, spare: Dictionary[String, bool]) -> Array:
	var ending := user.get_extension().to_lower()
	var file := FileAccess.open(user, FileAccess.READ)
	if ending in UNREAD or file == null:
		return []
	if file.get_buffer(BYTES_SNIFFED).has(0):
		return _dependencies_of(user) if ResourceLoader.exists(user) and ending != "bank" else []
	var used: Array = []
	var text := FileAccess.get_file_as_string(user)
	for path: String in paths_in(text):
		used.append(path)
		# The project's settings name folders only to colour them.
		if ending != "godot" and not FileAccess.file_exists(path):
			used.append_array(spare.keys().filter(func(each: String) -> bool: return each.begins_with(path)))
	if ending not in ["tscn", "tres", "toml"]:
		used.append_array(spare.keys().filter(func(each: String) -> bool: return text.contains(each.get_file())))
	return used
