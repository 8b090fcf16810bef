@tool
extends RefCounted
## Sees that an export has the add-on's own scripts and the buses, and its library only where there is one.

const ProjectFiles := preload("project_files.gd")
const FOLDER := "res://addons/attacca/"
const EXTENSION := FOLDER + "attacca.gdextension"

var _has_library := false
var _autoloads: PackedStringArray = []
var _extension_list := ""


static func has_library_for(features: PackedStringArray) -> bool:
	var config := ConfigFile.new()
	if config.load(EXTENSION) != OK:
		return false
	for key: String in config.get_section_keys("libraries"):
		if Array(key.split(".")).all(func(tag: String) -> bool: return tag in features) and FileAccess.file_exists(FOLDER + config.get_value("libraries", key)):
			return true
	return false


func begin(has_library: bool, picks_files: bool) -> void:
	_has_library = has_library
	# Godot adds nothing that a script needs to the files that are picked, but it does add every autoload.
	var buses := ResourceUID.ensure_path(ProjectSettings.get_setting("audio/buses/default_bus_layout"))
	for path: String in ProjectFiles.all() if picks_files else PackedStringArray():
		if path == buses or (path.begins_with(FOLDER) and path.get_extension() in ["gd", "gdextension"] and not is_unwanted(path)):
			_autoloads.append("autoload/_attacca_export_%d" % _autoloads.size())
			ProjectSettings.set_setting(_autoloads[-1], path)
	# Godot copies this list into the export, and would fail to load the library at every start.
	if not has_library and FileAccess.file_exists(_list_path()):
		_extension_list = FileAccess.get_file_as_string(_list_path())
		FileAccess.open(_list_path(), FileAccess.WRITE).store_string(_extension_list.replace(EXTENSION + "\n", ""))


func is_unwanted(path: String) -> bool:
	return path.begins_with(FOLDER + "editor/") or (path == EXTENSION and not _has_library)


## Those autoloads must be gone before the project's settings are exported.
func note_files_listed() -> void:
	for autoload: String in _autoloads:
		ProjectSettings.set_setting(autoload, null)
	_autoloads.clear()


func end() -> void:
	note_files_listed()
	if _extension_list:
		FileAccess.open(_list_path(), FileAccess.WRITE).store_string(_extension_list)
	_extension_list = ""


static func _list_path() -> String:
	return EditorInterface.get_editor_paths().get_project_settings_dir().get_base_dir().path_join("extension_list.cfg")
