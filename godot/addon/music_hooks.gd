class_name AttaccaHooks
extends Node
## Turns any object's signals into musical commands, with no code.

## What [member hooks] starts as.
const DEFAULTS: Dictionary[StringName, String] = {
	&"enemy_detected_player": "event enemy_detected_player | state tension",
	&"player_took_damage": "event player_took_damage | state combat",
	&"encounter_cleared": "event encounter_cleared | state victory",
	&"boss_started": "event boss_started | state boss",
	&"boss_ended": "event boss_ended | state calm",
	&"dialogue_started": "duck dialogue",
	&"dialogue_ended": "unduck dialogue",
}
# For each command, the list in the score's contract that must hold its name.
const _LISTS: Dictionary[String, String] = {
	"event": "events",
	"state": "states",
	"stinger": "stingers",
	"duck": "ducks",
	"unduck": "ducks",
	"set": "parameters",
	"tag": "",
	"untag": "",
}

## The node whose signals are heard. For an object that is no node, leave it empty and call [method listen_to].
@export var source: NodePath = ^"/root/EventBus"
## The [AttaccaDirector] that gets the commands.
@export var director: NodePath = ^"/root/MusicDirector"
## From a signal's name to a command: [code]event[/code], [code]state[/code], [code]stinger[/code], [code]duck[/code],
## [code]unduck[/code], [code]tag[/code], [code]untag[/code] or [code]set[/code], and a name. [code]set[/code] takes its
## value from the signal. Of several commands with | between them, the first whose name the score has is used.
@export var hooks: Dictionary[StringName, String] = DEFAULTS.duplicate()

var _director: AttaccaDirector
var _ducks_held: Array[String] = []
var _described: AudioStreamAttacca
var _contract: Dictionary = {}


func _ready() -> void:
	_director = get_node_or_null(director) as AttaccaDirector
	if _director == null:
		push_error("Attacca: %s finds no director at '%s'. Is the plug-in enabled?" % [name, director])
	elif has_node(source):
		listen_to(get_node(source))
	elif not source.is_empty():
		push_error("Attacca: %s finds no node at '%s'. Set its 'source'." % [name, source])


# A scene that is left in mid-dialogue must not leave the music ducked.
func _exit_tree() -> void:
	for duck_name: String in _ducks_held:
		if is_instance_valid(_director) and _director.get_playback():
			_director.unduck(duck_name)
	_ducks_held.clear()


## Connects whichever of the signals in [member hooks] this object has.
func listen_to(object: Object) -> void:
	var heard := 0
	for signal_name: StringName in hooks:
		var listener := _on_signal.bind(signal_name)
		if object.has_signal(signal_name):
			heard += 1
			if not object.is_connected(signal_name, listener):
				object.connect(signal_name, listener)
		elif not DEFAULTS.has(signal_name):
			push_error("Attacca: %s has no signal '%s' for %s to hook." % [object, signal_name, name])
	if heard == 0:
		push_warning("Attacca: %s has none of the signals that %s hooks." % [object, name])


# The signal's own arguments come first, and its name last.
func _on_signal(...arguments: Array) -> void:
	var signal_name: StringName = arguments.pop_back()
	if not is_inside_tree() or not is_instance_valid(_director):
		return
	var choices := hooks[signal_name].split("|")
	for index: int in choices.size():
		var command := choices[index].strip_edges()
		var verb := command.get_slice(" ", 0)
		var subject := command.trim_prefix(verb).strip_edges()
		if not _LISTS.has(verb):
			push_error("Attacca: the hook for '%s' must start with one of %s." % [signal_name, _LISTS.keys()])
			return
		if index == choices.size() - 1 or _score_has(_LISTS[verb], subject):
			_run(verb, subject, arguments)
			return


func _score_has(list: String, subject: String) -> bool:
	if _described != _director.score:
		_described = _director.score
		_contract = _described.get_contract() if _described else {}
	for entry: Variant in _contract.get(list, []):
		if (entry.name if entry is Dictionary else entry) == subject:
			return true
	return list.is_empty()


func _run(verb: String, subject: String, arguments: Array) -> void:
	match verb:
		"event":
			_director.post_event(subject)
		"state":
			_director.set_state(subject)
		"stinger":
			_director.trigger_stinger(subject)
		"tag", "untag":
			_director.set_tag(subject, verb == "tag")
		"duck":
			if _director.duck(subject):
				_ducks_held.append(subject)
		"unduck":
			_ducks_held.erase(subject)
			_director.unduck(subject)
		"set":
			if not arguments.is_empty() and typeof(arguments[0]) in [TYPE_FLOAT, TYPE_INT, TYPE_BOOL]:
				_director.set_parameter(subject, type_convert(arguments[0], TYPE_FLOAT))
			else:
				push_error("Attacca: 'set %s' needs a signal whose first argument is a number." % subject)
