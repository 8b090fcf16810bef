@tool
extends RefCounted
## Writes a score's names as a script of constants, so that the script editor completes them and finds a wrong one.

const HEADING := "# Attacca writes this from the score beside it, and writes it again when that changes.\n"
## From each list in a score's contract to what its constants start with.
const PREFIXES: Dictionary[String, String] = {
	"states": "STATE",
	"events": "EVENT",
	"parameters": "PARAMETER",
	"tags": "TAG",
	"stingers": "STINGER",
	"ducks": "DUCK",
	"buses": "BUS",
	"players": "PLAYER",
	"markers": "MARKER",
	"segments": "SEGMENT",
}


static func path_for(score: String) -> String:
	return score.get_basename() + "_names.gd"


## For [code]music/score.toml[/code] it is MusicNames, and for [code]music/boss.toml[/code] BossNames.
static func class_for(score: String) -> String:
	var title := score.get_file().get_basename()
	if title == "score" and score.get_base_dir().get_file():
		title = score.get_base_dir().get_file()
	var wanted := _identifier(title.to_pascal_case() + "Names")
	for known: Dictionary in ProjectSettings.get_global_class_list():
		if known["class"] == wanted and known.path != path_for(score):
			return _identifier(score.trim_prefix("res://").get_basename().replace("/", "_").to_pascal_case() + "Names")
	return wanted


## It leaves alone a script that it did not write.
static func write(score: String, contract: Dictionary) -> Error:
	var path := path_for(score)
	var before := FileAccess.get_file_as_string(path) if FileAccess.file_exists(path) else HEADING
	if not before.replace("\r", "").begins_with(HEADING):
		return ERR_ALREADY_EXISTS
	# A game's scripts use the class's name, so it stays.
	var named := before.get_slice("class_name ", 1).get_slice("\n", 0).strip_edges() if before != HEADING else class_for(score)
	var text := HEADING + "class_name %s\nextends RefCounted\n" % named + _constants(contract)
	if text == before.replace("\r", ""):
		return OK
	var file := FileAccess.open(path, FileAccess.WRITE)
	if file == null:
		return FileAccess.get_open_error()
	file.store_string(text)
	file.close()
	EditorInterface.get_resource_filesystem().update_file(path)
	return OK


static func refresh(score: String, contract: Dictionary) -> void:
	if contract and FileAccess.file_exists(path_for(score)):
		write(score, contract)


## Keeps the script beside a score that has moved.
static func follow_move(old: String, new: String) -> void:
	var is_ours := FileAccess.file_exists(path_for(old)) and FileAccess.get_file_as_string(path_for(old)).begins_with(HEADING.strip_edges())
	if is_ours and not FileAccess.file_exists(path_for(new)):
		for ending: String in ["", ".uid"]:
			DirAccess.rename_absolute(path_for(old) + ending, path_for(new) + ending)
		EditorInterface.get_resource_filesystem().scan()


static func _constants(contract: Dictionary) -> String:
	var text := ""
	var taken: Dictionary[String, bool] = {}
	for list: String in PREFIXES:
		text += "\n" if contract[list] else ""
		for entry: Variant in contract[list]:
			var written: String = entry.name if entry is Dictionary else entry
			var constant := _identifier(PREFIXES[list] + "_" + written.to_snake_case().to_upper())
			while taken.has(constant):
				constant += "_"
			taken[constant] = true
			text += "const %s := %s\n" % [constant, JSON.stringify(written)]
	return text


static func _identifier(text: String) -> String:
	var kept := ""
	for character: String in text:
		kept += character if ("_" + character).is_valid_unicode_identifier() else "_"
	return kept if kept.is_valid_unicode_identifier() else "_" + kept
