@tool
extends EditorPlugin

const AUTOLOADS: Dictionary[String, String] = {
	"MusicDirector": "res://addons/attacca/music_director.gd",
	"ProjectMusicController": "res://addons/attacca/project_music_controller.tscn",
}
const BUS_MENU_ITEM := "Set Up Audio Buses..."
const Actions := preload("actions.gd")
const BusDialog := preload("bus_dialog.gd")
const Exporter := preload("exporter.gd")
const Inspector := preload("inspector.gd")
const Watcher := preload("watcher.gd")

var _actions := Actions.new()
var _exporter := Exporter.new()
var _inspector := Inspector.new()


func _enable_plugin() -> void:
	for autoload: String in AUTOLOADS:
		var existing: String = ProjectSettings.get_setting("autoload/" + autoload, "")
		if existing.is_empty():
			add_autoload_singleton(autoload, AUTOLOADS[autoload])
		elif not _is_ours(autoload):
			push_warning("Attacca: the project has its own '%s'. To use ours, point it at %s." % [autoload, AUTOLOADS[autoload]])


func _disable_plugin() -> void:
	for autoload: String in AUTOLOADS:
		if _is_ours(autoload):
			remove_autoload_singleton(autoload)


func _enter_tree() -> void:
	var setting := AttaccaDirector.SCORE_SETTING
	if not ProjectSettings.has_setting(setting):
		ProjectSettings.set_setting(setting, "")
	ProjectSettings.set_initial_value(setting, "")
	ProjectSettings.set_as_basic(setting, true)
	ProjectSettings.add_property_info(
		{"name": setting, "type": TYPE_STRING, "hint": PROPERTY_HINT_FILE, "hint_string": "*.toml,*.bank"}
	)
	_mend_autoloads()
	_inspector.actions = _actions
	add_context_menu_plugin(EditorContextMenuPlugin.CONTEXT_SLOT_FILESYSTEM, _actions)
	add_export_plugin(_exporter)
	add_inspector_plugin(_inspector)
	add_tool_menu_item(BUS_MENU_ITEM, func() -> void: EditorInterface.popup_dialog_centered(BusDialog.new()))
	add_child(Watcher.new())


func _exit_tree() -> void:
	remove_tool_menu_item(BUS_MENU_ITEM)
	remove_inspector_plugin(_inspector)
	remove_export_plugin(_exporter)
	remove_context_menu_plugin(_actions)


# Godot names an autoload by its UID, and made one up for a copy of the add-on that brought none.
func _mend_autoloads() -> void:
	for autoload: String in AUTOLOADS:
		var target: String = ProjectSettings.get_setting("autoload/" + autoload, "").trim_prefix("*")
		if not target.begins_with("uid://") or target == ResourceUID.path_to_uid(AUTOLOADS[autoload]):
			continue
		if not ResourceUID.has_id(ResourceUID.text_to_id(target)) or _is_ours(autoload):
			var order := ProjectSettings.get_order("autoload/" + autoload)
			remove_autoload_singleton(autoload)
			add_autoload_singleton(autoload, AUTOLOADS[autoload])
			ProjectSettings.set_order("autoload/" + autoload, order)
			ProjectSettings.save()
			push_warning("Attacca: pointed the autoload %s at this copy of the add-on. It named %s, which is gone." % [autoload, target])


func _is_ours(autoload: String) -> bool:
	var target: String = ProjectSettings.get_setting("autoload/" + autoload, "")
	return ResourceUID.ensure_path(target.trim_prefix("*")) == AUTOLOADS[autoload]
