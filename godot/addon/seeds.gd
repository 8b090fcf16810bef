@tool
extends RefCounted
## The seeds of the project's scores. A score's file has no place for one, so they are a project setting.

const SETTING := "attacca/seeds"


static func of(path: String) -> int:
	var seeds: Dictionary = ProjectSettings.get_setting(SETTING, {})
	return 0 if seeds.is_empty() else seeds.get(_key(path), 0)


static func keep(path: String, value: int) -> void:
	if value == of(path):
		return
	var seeds: Dictionary = ProjectSettings.get_setting(SETTING, {}).merged({_key(path): value}, true)
	if value == 0:
		seeds.erase(_key(path))
	ProjectSettings.set_setting(SETTING, seeds)
	ProjectSettings.save()


# A UID stays with a file that is moved.
static func _key(path: String) -> String:
	return path if path.begins_with("uid://") else ResourceUID.path_to_uid(path)
