@tool
extends RefCounted
## Chooses the engine for this platform.

const Backend := preload("backend.gd")
const Library := preload("library.gd")
const NativeBackend := preload("native_backend.gd")
const WebBackend := preload("web_backend.gd")

static var _has_said_why := false


static func can_sound(stream: AudioStreamAttacca) -> bool:
	return stream._native != null or WebBackend.can_play(stream)


static func open(stream: AudioStreamAttacca) -> Backend:
	var contract := stream._contract()
	var backend: Backend
	if WebBackend.can_play(stream):
		backend = WebBackend.new(stream)
	elif Library.is_present():
		backend = NativeBackend.new(stream)
	else:
		backend = Backend.new()
		_say_why_silent()
	backend.contract = contract
	return backend


static func _say_why_silent() -> void:
	if not _has_said_why:
		var platform := "%s on %s" % [OS.get_name(), Engine.get_architecture_name()]
		push_warning("Attacca: scores are silent, because there is no library for %s. %s" % [platform, Library.HOW_TO_BUILD])
	_has_said_why = true
