@tool
class_name AudioStreamAttacca
extends AudioStream
## A score or a bank, which plays in any [AudioStreamPlayer].
##
## Load a [code].toml[/code] or [code].bank[/code] file as you would any resource. To steer it, give it to an
## [AttaccaDirector], or call the [AudioStreamPlaybackAttacca] of the player that plays it.

const _Backends := preload("backends/backends.gd")
const _Library := preload("backends/library.gd")
const _Seeds := preload("seeds.gd")

## Decides every random choice. What you set in the inspector is kept in the project's settings.
@warning_ignore("shadowed_global_identifier")
@export var seed: int = 0:
	set(value):
		seed = value
		if Engine.is_editor_hint() and resource_path == _data.get("path"):
			_Seeds.keep(resource_path, value)
## Where the score is: its [code]path[/code], and in an exported game its bank. Use [method load_score] to change it.
@export_storage var data: Dictionary:
	get:
		return _data
	set(value):
		_data = value
		if value.has("bank") and _Library.is_present():
			_adopt(value.path, _opened(value.bank))
		elif value.has("path") and not value.has("contract"):
			load_score(value.path)

var _data: Dictionary = {}
# The last score that loaded, and what was wrong with the last that was tried.
var _native: RefCounted
var _report := ""
var _known_contract: Dictionary = {}
var _task := -1
var _fetched: Array = []


## Loads a score or a bank from any path, or from a [code]uid://[/code]. It gives null, with errors in the debugger, if
## that is missing or faulty.
static func load_from_file(path: String) -> AudioStreamAttacca:
	var stream := AudioStreamAttacca.new()
	stream.seed = _Seeds.of(path)
	return stream if stream.load_score(path) else null


## Loads a score into this stream. If it is faulty this gives false, and the stream keeps the score that it had.
func load_score(path: String) -> bool:
	_finish_loading()
	path = ResourceUID.ensure_path(path)
	# An exported game holds the score only as a resource.
	var exported: AudioStreamAttacca = load(path) if not FileAccess.file_exists(path) and ResourceLoader.exists(path) else null
	if exported:
		_data = exported._data
		_native = exported._native
		_known_contract = {}
		seed = seed if seed != 0 else exported.seed
		return true
	if not _Library.is_present():
		_data = {"path": path}
		return FileAccess.file_exists(path)
	return _adopt(path, _opened(path))


## The errors and warnings of the last load, a line each.
func get_report() -> String:
	_finish_loading()
	return _report


## The score's states, parameters, events and other names, as [code]attacca check --json[/code] gives them. It is empty
## if the score has not loaded.
func get_contract() -> Dictionary:
	return _contract().duplicate(true)


func _instantiate_playback() -> AudioStreamPlayback:
	var on_main_thread := OS.get_thread_caller_id() == OS.get_main_thread_id()
	# The editor would play a minute of it for a thumbnail.
	if Engine.is_editor_hint() and not on_main_thread:
		return AudioStreamPolyphonic.new().instantiate_playback()
	var playback := AudioStreamPlaybackAttacca._create(self)
	if on_main_thread:
		playback._attendant.look_for_player(self)
	return playback


func _is_monophonic() -> bool:
	return true


func _contract() -> Dictionary:
	_finish_loading()
	if _known_contract.is_empty():
		_known_contract = JSON.parse_string(_native.describe() if _native else _data.get("contract", "{}"))
	return _known_contract


# For the editor, which must not wait for the disk. Whatever needs the score waits for it, and `changed` follows.
func _load_in_background(path: String) -> void:
	_finish_loading()
	_data = {"path": path}
	if _Library.is_present():
		_task = WorkerThreadPool.add_task(_fetch.bind(path, self))


# It is given this stream so that the task keeps it alive.
func _fetch(path: String, stream: AudioStreamAttacca) -> void:
	_fetched = _opened(path)
	(func() -> void: stream._finish_loading()).call_deferred()


func _is_loading() -> bool:
	return _task >= 0


func _finish_loading() -> void:
	if _is_loading():
		WorkerThreadPool.wait_for_task_completion(_task)
		_task = -1
		_adopt(_data.path, _fetched)
		_fetched = []
		emit_changed()


# Whether it loaded, and the native score.
static func _opened(path: String) -> Array:
	var native := _Library.new_score()
	return [native.open(_Library.on_disk(path), _Library.root()), native]


func _adopt(path: String, opened: Array) -> bool:
	_report = opened[1].get_report()
	if _data.get("path") != path and (opened[0] or _native == null):
		_data = {"path": path}
	if opened[0]:
		_native = opened[1]
		_known_contract = {}
	return opened[0]
