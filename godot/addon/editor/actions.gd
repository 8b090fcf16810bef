@tool
extends EditorContextMenuPlugin
## What a composer would otherwise need the command line for, in the FileSystem dock's menu and in the inspector.

const Constants := preload("constants.gd")
const JobDialog := preload("job_dialog.gd")
const Library := preload("../backends/library.gd")
const ProjectFiles := preload("project_files.gd")
const SpareAudio := preload("spare_audio.gd")

# Each score's studio, and its address. They close with the editor.
var _studios: Dictionary[String, Array] = {}


## By label, what can be done with a file or a folder.
func available_for(path: String) -> Dictionary[String, Callable]:
	if DirAccess.dir_exists_absolute(path):
		return {"Make a Score from This Folder": make_score}
	if AttaccaScoreLoader.holds_score(path):
		return {"Open in the Studio": open_studio, "Audit": audit, "Write Constants": write_constants, "Use as the Game's Score": use}
	var text := FileAccess.get_file_as_string(path) if path.get_extension() in ["tres", "tscn"] else ""
	if SpareAudio.CONTAINERS.any(func(type: String) -> bool: return text.contains(type)):
		return {"Convert to a Score": convert_to_score}
	return {}


func make_score(folder: String) -> void:
	var score := folder.path_join("score.toml")
	_run("Make a Score", &"draft", [folder, score], _welcome.bind(score))


func convert_to_score(resource: String) -> void:
	var score := resource.get_basename() + ".toml"
	_run("Convert to a Score", &"convert", [resource, score], _welcome.bind(score))


func audit(score: String) -> void:
	var page := EditorInterface.get_editor_paths().get_project_settings_dir().path_join("attacca-audit-%s.html" % score.md5_text())
	_run("Audit of " + score.get_file(), &"audit", [score, page], _list_findings.bind(page))


func open_studio(score: String) -> void:
	var address := studio_address(score)
	if address:
		OS.shell_open(address)


## Starts the studio unless it is running. The address is empty if it cannot be.
func studio_address(score: String) -> String:
	if _studios.has(score):
		return _studios[score][1]
	var tools := Library.new_tools()
	if tools == null:
		_run("Studio", &"", [], Callable())
		return ""
	var outcome: Dictionary = tools.open_studio(Library.on_disk(score))
	if not outcome.ok:
		_say("the studio cannot open %s. %s" % [score, outcome.text if outcome.text else "Mend its errors first."], EditorToaster.SEVERITY_ERROR)
		return ""
	_studios[score] = [tools, outcome.text]
	return outcome.text


func write_constants(score: String) -> void:
	var contract := (load(score) as AudioStreamAttacca).get_contract()
	var error := Constants.write(score, contract) if contract else ERR_PARSE_ERROR
	if error == OK:
		_say("wrote %s." % Constants.path_for(score))
	else:
		_say("cannot write %s: %s." % [Constants.path_for(score), error_string(error)], EditorToaster.SEVERITY_ERROR)


func use(score: String) -> void:
	ProjectSettings.set_setting(AttaccaDirector.SCORE_SETTING, ResourceUID.path_to_uid(score))
	ProjectSettings.save()
	_say("MusicDirector now plays %s." % score)


func _popup_menu(paths: PackedStringArray) -> void:
	if paths.size() != 1:
		return
	var actions := available_for(paths[0])
	var icon := EditorInterface.get_editor_theme().get_icon(&"AudioStream", &"EditorIcons")
	for label: String in actions:
		add_context_menu_item(label, func(_paths: Variant) -> void: actions[label].call(paths[0]), icon)


func _run(heading: String, method: StringName, paths: Array[String], describe: Callable) -> void:
	EditorInterface.popup_dialog_centered(JobDialog.new(heading, method, paths, describe))


func _welcome(said: String, _dialog: AcceptDialog, score: String) -> String:
	ProjectFiles.register(score)
	EditorInterface.get_resource_filesystem().scan_sources()
	EditorInterface.edit_resource(load(score))
	if not ProjectSettings.get_setting(AttaccaDirector.SCORE_SETTING, ""):
		use(score)
		said += "\nIt is now the game's score, in Project Settings > Attacca."
	return "Wrote %s, which you can play in the inspector.\n\n%s" % [score, said]


func _list_findings(json: String, dialog: AcceptDialog, page: String) -> String:
	dialog.add_button("Open the Report, to Listen", true).pressed.connect(OS.shell_open.bind(Library.on_disk(page)))
	var lines: PackedStringArray = []
	for finding: Dictionary in JSON.parse_string(json).findings:
		lines.append("%s: %s\n%s\n" % [finding.severity.capitalize(), finding.message, finding.advice])
	return "\n".join(lines) if lines else "The audit found nothing that a listener would object to."


func _say(message: String, severity: EditorToaster.Severity = EditorToaster.SEVERITY_INFO) -> void:
	EditorInterface.get_editor_toaster().push_toast("Attacca: " + message, severity)
