extends "res://trials/trial.gd"

signal enemy_detected_player
signal player_took_damage(amount: int, by: String)
signal dialogue_started
signal dialogue_ended
signal heat_changed(heat: float)

const SIDES := preload("res://sides.toml")


func change_after_a_stall() -> void:
	Engine.time_scale = 0.1
	var heard_at: Array = []
	notes.signals = heard_at
	MusicDirector.bar.connect(func(bar: int) -> void: heard_at.append(["bar", bar, heard()]))
	MusicDirector.marker.connect(func(marker: String) -> void: heard_at.append(["marker", marker, heard()]))
	MusicDirector.state_changed.connect(func(state: String) -> void: heard_at.append(["state", state, heard()]))
	MusicDirector.layers_changed.connect(
		func(added: PackedStringArray, _removed: PackedStringArray) -> void: heard_at.append(["layers", added[0], heard()])
	)
	MusicDirector.score = SIDES
	await listen(0.75)
	MusicDirector.set_state("right")
	OS.delay_msec(200)
	await listen(1.3)
	notes.state = MusicDirector.get_state()
	notes.layers = MusicDirector.get_active_layers()


func duck_under_a_slider() -> void:
	AudioServer.set_bus_volume_db(1, -40.0)
	MusicDirector.score = SIDES
	MusicDirector.duck("dialogue")
	MusicDirector.duck("dialogue")
	await listen(0.4)
	MusicDirector.unduck("dialogue")
	await listen(0.4)
	mark("ducked")
	MusicDirector.unduck("dialogue")
	await listen(0.4)
	notes.slider = AudioServer.get_bus_volume_db(1)


func pause_with_the_tree() -> void:
	MusicDirector.score = SIDES
	get_tree().paused = true
	await listen(0.4)
	mark("playing")
	MusicDirector.pauses_with_tree = true
	await listen(0.4)
	mark("paused")
	get_tree().paused = false
	await listen(0.4)


func save_and_restore() -> void:
	MusicDirector.score = SIDES
	await listen(0.2)
	var saved := MusicDirector.save()
	MusicDirector.set_state("right")
	await listen(1.2)
	mark("changed")
	await enter(Node.new())
	notes.restored = MusicDirector.restore(saved)
	await listen(0.3)


func players_pushes_and_speed() -> void:
	var entered: Array = []
	notes.entered = entered
	MusicDirector.event_heard.connect(
		func(event: Dictionary) -> void:
			if event.type == "state":
				entered.append([event.player, event.name])
	)
	MusicDirector.score = SIDES
	await listen(0.2)
	MusicDirector.set_speed(2.0, 0.1, "main")
	MusicDirector.push_state("right")
	notes.at_once = MusicDirector.get_state()
	await listen(0.8)
	mark("pushed")
	MusicDirector.pop_state()
	MusicDirector.set_state("hum")
	await listen(1.9)
	mark("both")
	MusicDirector.pause(0.0, "main")
	await listen(0.3)
	notes.speeds = [MusicDirector.get_position().speed, MusicDirector.get_position("ambience").speed]


func belong_to_a_scene() -> void:
	var scene := Node.new()
	var director := AttaccaDirector.new()
	director.score = SIDES
	director.exit_fade = 0.5
	scene.add_child(director)
	var nodes := get_tree().root.get_child_count(true)
	await enter(scene)
	await listen(0.3)
	await enter(Node.new())
	await listen(1.2)
	notes.nodes_left = get_tree().root.get_child_count(true) - nodes


func hooks() -> void:
	MusicDirector.score = preload("res://examples/action/score.toml")
	var states: Array[String] = []
	notes.states = states
	MusicDirector.state_changed.connect(func(state: String) -> void: states.append(state))
	var hooked := AttaccaHooks.new()
	hooked.source = get_path()
	hooked.hooks[&"heat_changed"] = "set enemies_aware"
	add_child(hooked)
	heat_changed.emit(3.0)
	await listen(0.2)
	enemy_detected_player.emit()
	await listen(0.2)
	player_took_damage.emit(5, "wolf")
	await listen(0.2)
	notes.saved = JSON.parse_string(MusicDirector.save())

	# A score with no rules gets states instead, and a duck ends with the node that began it.
	MusicDirector.score = SIDES
	await listen(2.4)
	player_took_damage.emit(5, "wolf")
	dialogue_started.emit()
	dialogue_started.emit()
	dialogue_ended.emit()
	await listen(1.4)
	mark("ducked")
	hooked.free()
	await listen(0.4)


func scores_come_and_go() -> void:
	var first := AudioStreamAttacca.load_from_file("res://sides.toml")
	MusicDirector.exit_fade = 0.0
	MusicDirector.score = first
	await listen(0.1)
	MusicDirector.score = null
	await listen(0.3)
	mark("none")
	MusicDirector.score = first
	await listen(0.3)
	mark("again")
	MusicDirector.score = AudioStreamAttacca.new()
	notes.refused = MusicDirector.score == first
	var replaced: WeakRef = weakref(first)
	first = null
	MusicDirector.score = SIDES
	await listen(0.1)
	notes.freed = replaced.get_ref() == null


func no_music_bus() -> void:
	AudioServer.remove_bus(1)
	MusicDirector.score = SIDES
	var scene := Node.new()
	var player := BackgroundMusicPlayer.new()
	player.stream = looped("right")
	scene.add_child(player)
	await enter(scene)
	await enter(Node.new())
	await listen(0.4)


func bus_map() -> void:
	AudioServer.set_bus_volume_db(1, -1.5)
	AttaccaBusMap.add_bus(&"Foley", &"Music")
	notes.added = AttaccaBusMap.apply(true)
	notes.added_again = AttaccaBusMap.apply(true)
	notes.levels = {}
	for bus: String in bus_names():
		notes.levels[bus] = AudioServer.get_bus_volume_db(AudioServer.get_bus_index(bus))
	MusicDirector.score = SIDES
	await listen(0.3)
	mark("alone")
	var voice := music_player(looped("right"))
	voice.bus = &"Voice"
	add_child(voice)
	await listen(0.5)
