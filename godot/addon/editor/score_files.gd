@tool
extends RefCounted
## The paths in a score's text. It needs no library, so a score follows its stems on every teammate's machine.

const ENDINGS := "wav|wave|w64|rf64|aif|aiff|aifc|flac|ogg|oga|opus|mp3|mid|midi|toml"
const BYTE_ORDER_MARK: PackedByteArray = [0xEF, 0xBB, 0xBF]


## Every file that a score needs, through all that it includes.
static func named_by(score: String) -> PackedStringArray:
	var found: Dictionary[String, bool] = {score: true}
	var unread: Array[String] = [score]
	while unread:
		var file: String = unread.pop_back()
		for literal: RegExMatch in _paths_in(_text_of(file)):
			var path := _resolved(file, literal)
			if not found.has(path):
				found[path] = true
				unread.append(path)
	found.erase(score)
	return found.keys()


## Rewrites the paths in a score, and in the files that it includes, after files or folders have moved. [param moves] is
## from old paths to new. With [param itself_too], the paths are read from where each of those files used to be.
static func follow_moves(score: String, moves: Dictionary, itself_too: bool, done: Dictionary = {}) -> Error:
	var text := _text_of(score)
	if text.is_empty() or done.has(score):
		return OK
	done[score] = true
	var origin := _moved(score, _reversed(moves)) if itself_too else score
	var edited := text
	var error := OK
	var literals := _paths_in(text)
	literals.reverse()
	for literal: RegExMatch in literals:
		var target := _moved(_resolved(origin, literal), moves)
		if not FileAccess.file_exists(target):
			target = _resolved(score, literal)
		if target != _resolved(score, literal):
			edited = edited.left(literal.get_start()) + JSON.stringify(_relative(target, score)) + edited.substr(literal.get_end())
		error = maxi(error, follow_moves(target, moves, itself_too, done)) as Error
	return error if edited == text else maxi(error, _rewrite(score, edited)) as Error


static func _text_of(path: String) -> String:
	return FileAccess.get_file_as_string(path) if path.get_extension().to_lower() == "toml" and FileAccess.file_exists(path) else ""


static func _paths_in(text: String) -> Array[RegExMatch]:
	if text.is_empty():
		return []
	var tokens := RegEx.create_from_string(r"""#[^\n]*|"((?:[^"\\\n]|\\.)*)"|'([^'\n]*)'""")
	var endings := ENDINGS.split("|")
	return tokens.search_all(text).filter(func(token: RegExMatch) -> bool: return _written(token).get_extension().to_lower() in endings)


static func _written(literal: RegExMatch) -> String:
	var unescaped: Variant = JSON.parse_string(literal.get_string()) if literal.get_string(1).contains("\\") else null
	return unescaped if unescaped is String else literal.get_string(1) + literal.get_string(2)


static func _resolved(owner: String, literal: RegExMatch) -> String:
	var written := _written(literal).replace("\\", "/")
	var folder := ProjectSettings.globalize_path(owner.get_base_dir())
	return ProjectSettings.localize_path((written if written.is_absolute_path() else folder.path_join(written)).simplify_path())


static func _relative(target: String, owner: String) -> String:
	var to := ProjectSettings.globalize_path(target).split("/", false)
	var from := ProjectSettings.globalize_path(owner).get_base_dir().split("/", false)
	var shared := 0
	while shared < mini(from.size(), to.size() - 1) and from[shared] == to[shared]:
		shared += 1
	return "../".repeat(from.size() - shared) + "/".join(to.slice(shared))


static func _moved(path: String, moves: Dictionary) -> String:
	var part := path
	while not moves.has(part) and part != part.get_base_dir():
		part = part.get_base_dir()
	return moves[part] + path.trim_prefix(part) if moves.has(part) else path


static func _reversed(moves: Dictionary) -> Dictionary:
	var reversed: Dictionary = {}
	for old: String in moves:
		reversed[moves[old]] = old
	return reversed


static func _rewrite(path: String, text: String) -> Error:
	var before := FileAccess.get_file_as_bytes(path)
	var mark := BYTE_ORDER_MARK if before.slice(0, 3) == BYTE_ORDER_MARK else PackedByteArray()
	# Writing back text that did not read as UTF-8 would damage it.
	if mark + _text_of(path).to_utf8_buffer() != before:
		push_error("Attacca: %s is not in UTF-8, so change the paths of the files that have moved by hand." % path)
		return ERR_INVALID_DATA
	var file := FileAccess.open(path, FileAccess.WRITE)
	return FileAccess.get_open_error() if file == null else OK if file.store_buffer(mark + text.to_utf8_buffer()) else FAILED
