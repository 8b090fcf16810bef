@tool
extends VBoxContainer
## Plays a score in the inspector, with a control for everything that a game can do to it.

var _stream: AudioStreamAttacca
var _player := AudioStreamPlayer.new()
var _play := Button.new()
var _place := Label.new()
var _state_buttons: Dictionary[String, Button] = {}
# Each sets one control's value on a playback that has just started.
var _settings: Array[Callable] = []


func _init(stream: AudioStreamAttacca = null) -> void:
	_stream = stream


func _ready() -> void:
	if _stream == null:
		return
	var contract := _stream.get_contract()
	var report := _stream.get_report().strip_edges()
	if not report.is_empty():
		var color_name := &"error_color" if report.contains(": error: ") else &"warning_color"
		_add_label(report).add_theme_color_override(&"font_color", get_theme_color(color_name, &"Editor"))
	if contract.is_empty():
		return
	_player.stream = _stream
	add_child(_player)
	_add_transport()
	var states: Array = contract.states
	var state_names := states.map(func(state: Dictionary) -> String: return state.name)
	for button: Button in _add_buttons("States", state_names, true):
		_state_buttons[button.text] = button
		button.pressed.connect(func() -> void: _playing().set_state(button.text))
	for button: Button in _add_buttons("Events", contract.events, false):
		button.pressed.connect(func() -> void: _playing().post_event(button.text))
	for button: Button in _add_buttons("Stingers", contract.stingers, false):
		button.pressed.connect(func() -> void: _playing().trigger_stinger(button.text))
	for button: Button in _add_buttons("Tags", contract.tags, true):
		_follow(button.toggled, func() -> void: _playback().set_tag(button.text, button.button_pressed))
	for button: Button in _add_buttons("Ducks", contract.ducks, true):
		_follow(button.toggled, func() -> void: _playback().call(&"duck" if button.button_pressed else &"unduck", button.text))
	for parameter: Dictionary in contract.parameters:
		_add_slider(parameter)
	add_child(HSeparator.new())


func _process(_delta: float) -> void:
	var place := _playback().get_position() if _player.playing else {}
	_play.text = "Stop" if _player.playing else "Play"
	_place.text = _describe(place)
	for state: String in _state_buttons:
		_state_buttons[state].set_pressed_no_signal(state == place.get("state"))


func _notification(what: int) -> void:
	# With a faulty score they never became children.
	if what == NOTIFICATION_PREDELETE:
		for node: Node in [_player, _play, _place]:
			if node.get_parent() == null:
				node.free()


func _describe(place: Dictionary) -> String:
	if place.is_empty():
		return ""
	var text: String = "bar %d, beat %d" % [place.bar, place.beat] if place.beat > 0 else "%.1f s" % place.seconds
	if place.pending_frame >= 0:
		text += "  →  %s in %.1f s" % [place.pending_state, (place.pending_frame - place.frame) / AudioServer.get_mix_rate()]
	return text


func _playback() -> AudioStreamPlaybackAttacca:
	return _player.get_stream_playback()


func _playing() -> AudioStreamPlaybackAttacca:
	if not _player.playing:
		_stream.hold_next_playback()
		_player.play()
		for setting: Callable in _settings:
			setting.call()
		_playback().resume()
	return _playback()


func _follow(changed: Signal, setting: Callable) -> void:
	_settings.append(setting)
	changed.connect(
		func(_value: Variant) -> void:
			if _player.playing:
				setting.call()
	)


func _add_transport() -> void:
	_play.custom_minimum_size.x = 64 * EditorInterface.get_editor_scale()
	_play.pressed.connect(_toggle)
	_place.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	_place.clip_text = true
	var row := HBoxContainer.new()
	row.add_child(_play)
	row.add_child(_place)
	add_child(row)


func _toggle() -> void:
	if _player.playing:
		_player.stop()
	else:
		_playing()


func _add_label(text: String) -> Label:
	var label := Label.new()
	label.text = text
	label.auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	label.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	add_child(label)
	return label


func _add_buttons(heading: String, names: Array, toggles: bool) -> Array[Button]:
	var buttons: Array[Button] = []
	if names.is_empty():
		return buttons
	_add_label(heading).modulate.a = 0.7
	var flow := HFlowContainer.new()
	flow.auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	add_child(flow)
	for button_name: String in names:
		var button := Button.new()
		button.text = button_name
		button.toggle_mode = toggles
		flow.add_child(button)
		buttons.append(button)
	return buttons


func _add_slider(parameter: Dictionary) -> void:
	var slider := EditorSpinSlider.new()
	slider.label = parameter.name
	slider.min_value = parameter.range[0]
	slider.max_value = parameter.range[1]
	slider.step = (slider.max_value - slider.min_value) / 1000.0
	slider.value = parameter.default
	add_child(slider)
	_follow(slider.value_changed, func() -> void: _playback().set_parameter(slider.label, slider.value))
