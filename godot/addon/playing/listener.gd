extends RefCounted
## What is being heard now, which is behind what has been mixed. Its clock runs evenly, though Godot mixes in bursts.

const Backend := preload("../backends/backend.gd")
const Cursor := preload("cursor.gd")
## In seconds: how long the clock takes to make up a difference, and the difference that it does not try to.
const EASING := 0.5
const LARGEST_DRIFT := 0.2
const LATEST_BEAT := 2.0

var _backend: Backend
var _frame := -INF
var _read_at := 0
var _waiting: Array[Dictionary] = []
var _cursors: Dictionary[String, Cursor] = {}


func _init(backend: Backend) -> void:
	_backend = backend
	_cursor_of("main")


## To be called once a frame. A positive offset, in seconds, makes everything later.
func advance(offset: float) -> void:
	for player: String in _cursors:
		_cursors[player].expect(_backend.get_position(player))
	_collect_events()
	_advance_clock(offset * _backend.get_rate())


## The music has died away in what has been mixed.
func expect_finish() -> void:
	_collect_events()
	_waiting.append({"type": "finished", "player": "", "frame": _backend.get_position("").frame})


## The next event that has been heard, or nothing.
func take_event() -> Dictionary:
	while _waiting and _waiting[0].frame <= _frame:
		var event: Dictionary = _waiting.pop_front()
		if _cursors.has(event.player) or event.player in _backend.get_players():
			_cursor_of(event.player).take(event)
		if not _was_missed(event):
			return event
	for cursor: Cursor in _cursors.values():
		cursor.pass_to(_frame)
	return {}


func is_last_on_its_frame(event: Dictionary) -> bool:
	return _waiting.is_empty() or _waiting[0].frame != event.frame


func get_position(player: String) -> Dictionary:
	var mixed := _backend.get_position(player)
	if mixed.player.is_empty() or _backend.contract.is_empty():
		return mixed.merged({"total_beats": 0.0})
	var heard := _cursor_of(mixed.player).at(maxf(_frame, 0.0))
	# A change that has been mixed is pending until it is heard.
	if mixed.pending_state.is_empty() and mixed.state != heard.state:
		mixed.pending_state = mixed.state
		for event: Dictionary in _waiting:
			if event.type == "state" and event.player == mixed.player:
				mixed.pending_frame = event.frame
	return mixed.merged(heard, true)


## A new score may lack some.
func forget_players() -> void:
	for player: String in _cursors.keys():
		if player != "main" and player not in _backend.get_players():
			_cursors.erase(player)


func _collect_events() -> void:
	var event := _backend.poll_event()
	while not event.is_empty():
		_waiting.append(event)
		event = _backend.poll_event()


# In a hidden tab the music goes on, and the game does not.
func _was_missed(event: Dictionary) -> bool:
	return event.type in ["beat", "bar"] and OS.has_feature("web") and _frame - event.frame > LATEST_BEAT * _backend.get_rate()


func _cursor_of(player: String) -> Cursor:
	if not _cursors.has(player):
		_cursors[player] = Cursor.new(_backend.get_position(player), _backend.get_rate())
	return _cursors[player]


func _advance_clock(offset: float) -> void:
	var now := Time.get_ticks_usec()
	var elapsed := (now - _read_at) / 1e6
	_read_at = now
	var reported := _backend.get_heard_frame() - offset
	var expected := _frame + elapsed * _backend.get_rate()
	var drift := reported - expected
	var eased := reported if absf(drift) > LARGEST_DRIFT * _backend.get_rate() else expected + drift * minf(elapsed / EASING, 1.0)
	_frame = maxf(_frame, minf(eased, _backend.get_mixed_frame() - offset))
