@tool
extends Timer
## Loads a score again when it or one of its stems changes, which also shows its errors.

# For each score, the stamp of each file that it asked for.
var _stamps: Dictionary[String, Dictionary] = {}
var _scores: PackedStringArray = []


func _ready() -> void:
	timeout.connect(_check)
	EditorInterface.get_resource_filesystem().filesystem_changed.connect(_find_scores)
	_find_scores()
	start(1.0)


## Also corrects Godot's record of any that it took for plain text, because it saw them before it knew of this add-on.
static func find_scores() -> PackedStringArray:
	var files := EditorInterface.get_resource_filesystem()
	var loader := AttaccaScoreLoader.new()
	var scores: PackedStringArray = []
	var folders: Array[EditorFileSystemDirectory] = [files.get_filesystem()]
	while not folders.is_empty() and folders.back() != null:
		var folder: EditorFileSystemDirectory = folders.pop_back()
		for index: int in folder.get_subdir_count():
			folders.append(folder.get_subdir(index))
		for index: int in folder.get_file_count():
			if loader.holds_score(folder.get_file_path(index)):
				scores.append(folder.get_file_path(index))
	for path: String in scores:
		if files.get_file_type(path) != AttaccaScoreLoader.TYPE:
			files.update_file(path)
	return scores


func _find_scores() -> void:
	_scores = find_scores()
	_check()


func _check() -> void:
	for path: String in _scores:
		if not FileAccess.file_exists(path) or (_stamps.has(path) and _stamps[path] == _stamps_of(_stamps[path].keys())):
			continue
		var stream := ResourceLoader.get_cached_ref(path) as AudioStreamAttacca
		if stream == null:
			stream = AudioStreamAttacca.new()
		# Taken before the load, so that a save during it is not missed.
		var before := _stamps_of(_stamps[path].keys() if _stamps.has(path) else [path])
		stream.load_score(path)
		_stamps[path] = _stamps_of(Array(stream.get_sources()))
		_stamps[path].merge(before, true)
		stream.emit_changed()


func _stamps_of(paths: Array) -> Dictionary:
	var stamps: Dictionary = {}
	for path: String in paths:
		stamps[path] = [FileAccess.get_modified_time(path), FileAccess.get_size(path)] if FileAccess.file_exists(path) else []
	return stamps
