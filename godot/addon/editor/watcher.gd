@tool
extends Timer
## Loads a score again when it or one of its stems changes, which also shows its errors, and follows files that move.

const Constants := preload("constants.gd")
const ProjectFiles := preload("project_files.gd")
const ScoreFiles := preload("score_files.gd")

# For each score, the stamp of each file that it needs.
var _stamps: Dictionary[String, Dictionary] = {}
var _scores: PackedStringArray = []
var _moves: Dictionary[String, String] = {}


func _ready() -> void:
	timeout.connect(_check)
	EditorInterface.get_resource_filesystem().filesystem_changed.connect(_find_scores)
	EditorInterface.get_file_system_dock().files_moved.connect(_note_move)
	EditorInterface.get_file_system_dock().folder_moved.connect(_note_move)
	_find_scores()
	start(1.0)


func _find_scores() -> void:
	if _moves.is_empty():
		_scores = ProjectFiles.scores().keys()


func _note_move(old: String, new: String) -> void:
	_moves[old.trim_suffix("/")] = new.trim_suffix("/")


# The dock moves one file at a time, and the editor goes on running in between.
func _follow_moves() -> void:
	var done: Dictionary = {}
	for score: String in _scores:
		var path: String = _moves.get(score, score)
		if ScoreFiles.follow_moves(path, _moves, true, done) != OK:
			push_error("Attacca: %s could not be changed to follow the files that have moved." % path)
		EditorInterface.get_resource_filesystem().update_file(path)
		Constants.follow_move(score, path)
	_moves.clear()
	_find_scores()


func _check() -> void:
	if _moves:
		_follow_moves()
	for path: String in _scores:
		var stream := ResourceLoader.get_cached_ref(path) as AudioStreamAttacca
		var is_known := _stamps.has(path)
		if not FileAccess.file_exists(path) or (stream and stream._is_loading()):
			continue
		if is_known and _stamps[path] == _stamps_of(_stamps[path].keys()):
			continue
		# Taken before the load, so that a save during it is not missed.
		_stamps[path] = _stamps_of([path] + Array(ScoreFiles.named_by(path)))
		if stream == null:
			stream = AudioStreamAttacca.new()
		stream.changed.connect(_on_loaded.bind(weakref(stream), path), CONNECT_ONE_SHOT)
		stream._load_in_background(path)


func _on_loaded(stream: WeakRef, path: String) -> void:
	Constants.refresh(path, stream.get_ref().get_contract())


func _stamps_of(paths: Array) -> Dictionary:
	var stamps: Dictionary = {}
	for path: String in paths:
		stamps[path] = [FileAccess.get_modified_time(path), FileAccess.get_size(path)] if FileAccess.file_exists(path) else []
	return stamps
