@tool
extends VBoxContainer
## Plays a score in the inspector, with a control for everything that a game can do to it.

const Library := preload("../backends/library.gd")

var _stream: AudioStreamAttacca
var _player := AudioStreamPlayer.new()
var _play := Button.new()
var _place := Label.new()
var _report := Label.new()
var _controls := VBoxContainer.new()
# What the controls were made for. They stay as they are through an edit that changes none of it.
var _names: Array = []
var _state_buttons: Dictionary[String, Button] = {}
# Each sets one control's value on a playback that has just started.
var _settings: Array[Callable] = []
var _values: Dictionary[String, Variant] = {}


func _init(stream: AudioStreamAttacca = null) -> void:
	_stream = stream
	_report.auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	_report.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	add_child(_report)
	add_child(_player)
	_add_transport()
	add_child(_controls)
	add_child(HSeparator.new())


func _ready() -> void:
	if _stream == null:
		return
	_player.stream = _stream
	_stream.changed.connect(_reload)
	_show_score()


func _reload() -> void:
	if _player.playing and not _is_faulty():
		_playback().reload_score(_stream)
	_show_score()


func _is_faulty() -> bool:
	return _stream.get_report().contains(": error: ")


func _show_score() -> void:
	if _stream._is_loading() or not Library.is_present():
		_report.text = "Loading..." if Library.is_present() else "There is no library for this platform, so scores are silent. " + Library.HOW_TO_BUILD
		_play.get_parent().hide()
		return
	_report.text = _stream.get_report().strip_edges()
	_report.visible = not _report.text.is_empty()
	_report.add_theme_color_override(&"font_color", get_theme_color(&"error_color" if _is_faulty() else &"warning_color", &"Editor"))
	var contract := _stream.get_contract()
	_play.get_parent().visible = not contract.is_empty()
	if contract.is_empty():
		return
	var states: Array = contract.states
	var state_names := states.map(func(state: Dictionary) -> String: return state.name)
	var names: Array = [state_names, contract.events, contract.stingers, contract.tags, contract.ducks, contract.parameters]
	if names != _names:
		_names = names
		_make_controls(contract, state_names)


func _make_controls(contract: Dictionary, state_names: Array) -> void:
	for control: Node in _controls.get_children():
		control.queue_free()
	_state_buttons.clear()
	_settings.clear()
	for button: Button in _add_buttons("States", state_names, true):
		_state_buttons[button.text] = button
		button.pressed.connect(func() -> void: _playing().set_state(button.text))
	for button: Button in _add_buttons("Events", contract.events, false):
		button.pressed.connect(func() -> void: _playing().post_event(button.text))
	for button: Button in _add_buttons("Stingers", contract.stingers, false):
		button.pressed.connect(func() -> void: _playing().trigger_stinger(button.text))
	for button: Button in _add_buttons("Tags", contract.tags, true):
		_keep(button, &"button_pressed", button.toggled, "tag " + button.text)
		_follow(button.toggled, func() -> void: _playback().set_tag(button.text, button.button_pressed))
	for button: Button in _add_buttons("Ducks", contract.ducks, true):
		_keep(button, &"button_pressed", button.toggled, "duck " + button.text)
		_follow(button.toggled, func() -> void: _playback().call(&"duck" if button.button_pressed else &"unduck", button.text))
	for parameter: Dictionary in contract.parameters:
		_add_slider(parameter)


func _process(_delta: float) -> void:
	var place := _playback().get_position() if _player.playing else {}
	_play.text = "Stop" if _player.playing else "Play"
	_place.text = _describe(place)
	for state: String in _state_buttons:
		_state_buttons[state].set_pressed_no_signal(state == place.get("state"))


# The engine keeps these values through a reload, so a control that is made again takes its old one.
func _keep(control: Control, property: StringName, changed: Signal, key: String) -> void:
	control.set(property, _values.get(key, control.get(property)))
	changed.connect(func(value: Variant) -> void: _values[key] = value)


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
		# The settings are in force from the first sample.
		AudioServer.lock()
		_player.play()
		for setting: Callable in _settings:
			setting.call()
		AudioServer.unlock()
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
	_place.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	var row := HBoxContainer.new()
	row.add_child(_play)
	row.add_child(_place)
	add_child(row)


func _toggle() -> void:
	if _player.playing:
		_player.stop()
	else:
		_playing()


func _add_buttons(heading: String, names: Array, toggles: bool) -> Array[Button]:
	var buttons: Array[Button] = []
	if names.is_empty():
		return buttons
	var label := Label.new()
	label.text = heading
	label.modulate.a = 0.7
	_controls.add_child(label)
	var flow := HFlowContainer.new()
	flow.auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	_controls.add_child(flow)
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
	_keep(slider, &"value", slider.value_changed, "parameter " + slider.label)
	_controls.add_child(slider)
	_follow(slider.value_changed, func() -> void: _playback().set_parameter(slider.label, slider.value))
