extends Node
## On the web it runs whichever of its functions the page names in `asked`. Elsewhere it writes what it mixes to a file.

var _signals: Array = []
var _totals: Array[float] = []
var _frame_milliseconds := 0
var _player := AudioStreamPlayer.new()


func _ready() -> void:
	if OS.has_feature("web"):
		MusicDirector.bar.connect(func(bar: int) -> void: _signals.append(["bar", bar, MusicDirector.get_position().bar]))
		MusicDirector.state_changed.connect(func(state: String) -> void: _signals.append(["state", state]))
		JavaScriptBridge.eval("window.atStart = %s" % JSON.stringify([MusicDirector.get_state(), MusicDirector.set_state("combta")]), true)
		return
	var playback: AudioStreamPlaybackAttacca = MusicDirector.score.instantiate_playback()
	playback.start()
	var file := FileAccess.open(OS.get_cmdline_user_args()[0], FileAccess.WRITE)
	for block: int in 400:
		if block == 100:
			playback.set_state("roam")
		file.store_buffer(playback.mix_audio(1.0, 480).to_byte_array())
	get_tree().quit()


func _process(_delta: float) -> void:
	if not OS.has_feature("web"):
		return
	_totals.append(MusicDirector.get_position().get("total_beats", 0.0))
	var asked: String = JavaScriptBridge.eval("(window.asked ??= []).shift() ?? ''", true)
	if asked:
		JavaScriptBridge.eval("window.answer(%s)" % JSON.stringify(call(asked)), true)
	var until := Time.get_ticks_msec() + _frame_milliseconds
	while Time.get_ticks_msec() < until:
		pass


func slow_down() -> void:
	_frame_milliseconds = 200


func fight() -> Array:
	return [MusicDirector.post_event("alarm"), MusicDirector.get_state(), MusicDirector.get_position().pending_state]


func report() -> Dictionary:
	_frame_milliseconds = 0
	return {"signals": _signals, "totals": _totals, "position": MusicDirector.get_position()}


func turn_down() -> void:
	AudioServer.set_bus_volume_linear(1, 0.5)
	MusicDirector.volume_db = linear_to_db(0.5)


func mute() -> void:
	AudioServer.set_bus_mute(1, not AudioServer.is_bus_mute(1))


func save_and_go_back() -> Array:
	MusicDirector.set_state("calm")
	var saved := MusicDirector.save()
	MusicDirector.set_state("combat")
	return [MusicDirector.restore(saved), MusicDirector.get_warnings(), MusicDirector.get_state(), MusicDirector.restore("{")]


func route() -> void:
	MusicDirector.routes = {"music": &"Master"}


func change_score() -> bool:
	MusicDirector.score = load("res://second.toml")
	return MusicDirector.set_state("bells")


func play_in_a_player() -> void:
	MusicDirector.exit_fade = 0.0
	MusicDirector.score = null
	_player.stream = load("res://score.toml")
	_player.volume_linear = 0.25
	add_child(_player)
	_player.play()


func pause_the_player() -> void:
	_player.stream_paused = true
