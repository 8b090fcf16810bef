@tool
extends RefCounted
## The native library, which this platform may lack. No other script may name its classes, or it would fail to parse.

const HOW_TO_BUILD := "The manual's page on Godot says how to build it, under 'Other platforms'."


static func is_present() -> bool:
	return ClassDB.class_exists(&"AttaccaNativeEngine")


## Each of these is null if the library lacks it. Only the editor's has the tools.
static func new_score() -> RefCounted:
	return _make(&"AttaccaNativeScore")


static func new_engine() -> RefCounted:
	return _make(&"AttaccaNativeEngine")


static func new_tools() -> RefCounted:
	return _make(&"AttaccaNativeTools")


## The project's folder, or nothing in an exported game.
static func root() -> String:
	return ProjectSettings.globalize_path("res://") if OS.has_feature("editor") else ""


## Only what lies in an exported game's pack keeps its [code]res://[/code].
static func on_disk(path: String) -> String:
	return path if path.begins_with("res://") and root().is_empty() else ProjectSettings.globalize_path(path)


static func _make(type: StringName) -> RefCounted:
	return ClassDB.instantiate(type) if ClassDB.class_exists(type) else null
