extends "res://trials/trial.gd"
## What games ask of the director.

const SIDES := preload("res://sides.toml")


func routes() -> void:
	AudioServer.set_bus_volume_db(AttaccaBusMap.add_bus(&"Other", &"Master"), linear_to_db(0.5))
	MusicDirector.routes = {"lead": &"Other", "laed": &"Other"}
	MusicDirector.score = preload("res://routed.toml")
	await listen(0.6)
	mark("routed")
	MusicDirector.routes.clear()
	await listen(0.6)
	mark("together")
	MusicDirector.routes["lead"] = &"Other"
	await listen(0.6)


func heard_position() -> void:
	var places: Array = []
	var beats: Array = []
	notes.merge({"places": places, "beats": beats})
	MusicDirector.beat.connect(func(bar: int, beat: int) -> void: beats.append([bar, beat, MusicDirector.get_position()]))
	MusicDirector.score = SIDES
	while heard() < 140000:
		await get_tree().process_frame
		places.append([MusicDirector.get_position(), MusicDirector.get_playback().get_position().frame, beats.size()])
		if places.size() == 100:
			MusicDirector.set_speed(1.5, 0.3)
			OS.delay_msec(200)


func latency_offset() -> void:
	MusicDirector.latency_offset = 0.3
	MusicDirector.score = SIDES
	await MusicDirector.marker
	mark("marker")


func ways_to_start() -> void:
	var segments: Array[String] = []
	notes.segments = segments
	MusicDirector.segment_changed.connect(segments.append)
	MusicDirector.score = SIDES
	MusicDirector.autoplay = false
	MusicDirector.start_state = "right"
	MusicDirector.volume_db = -6.0206
	await listen(0.4)
	mark("waiting")
	MusicDirector.play()
	await listen(0.4)
	notes.sought = MusicDirector.seek(1.5)
	await listen(0.25)
	notes.seconds = MusicDirector.get_playback().get_position().seconds


func a_start_state_is_heard_from_the_first_sample() -> void:
	var director := AttaccaDirector.new()
	director.score = SIDES
	director.start_state = "right"
	director.state_changed.connect(func(state: String) -> void: notes[state] = true)
	add_child(director)
	await listen(0.4)


func pitch() -> void:
	var player := music_player(preload("res://noise.toml"))
	player.pitch_scale = 2.0
	player.autoplay = false
	add_child(player)
	player.play()
	var playback: AudioStreamPlaybackAttacca = player.get_stream_playback()
	await listen(0.25)
	notes.doubled = playback.get_position()
	playback.set_speed(0.75)
	AudioServer.playback_speed_scale = 0.5
	MusicDirector.pitch_scale = 3.0
	MusicDirector.score = SIDES
	await listen(0.3)
	notes.speeds = [playback.get_position().speed, MusicDirector.get_position().speed]
	MusicDirector.set_speed(0.5)
	var saved := MusicDirector.save()
	notes.restored = []
	for scale: float in [2.0, 4.0]:
		MusicDirector.pitch_scale = scale
		MusicDirector.set_speed(1.0)
		await listen(0.2)
		MusicDirector.restore(saved)
		await listen(0.3)
		notes.restored.append(MusicDirector.get_position().speed)


func emitters() -> void:
	var flat := AudioStreamPlayer2D.new()
	flat.panning_strength = 4.0
	add_child(flat)
	var middle := get_viewport().get_visible_rect().size / 2.0
	flat.position = middle + Vector2(-middle.x, 0.0)
	MusicDirector.emitter = flat
	MusicDirector.score = SIDES
	MusicDirector.set_state("combat")
	await listen(0.4)
	mark("left")
	flat.position = middle + Vector2(middle.x, 0.0)
	await listen(0.4)
	mark("right")
	var view := SubViewport.new()
	view.own_world_3d = true
	view.audio_listener_enable_3d = true
	add_child(view)
	view.add_child(Camera3D.new())
	var deep := AudioStreamPlayer3D.new()
	deep.position.z = -10.0
	view.add_child(deep)
	MusicDirector.emitter = deep
	await listen(0.4)
	mark("near")
	deep.position.z = -20.0
	await listen(0.4)


func an_emitter_comes_and_goes() -> void:
	MusicDirector.score = preload("res://noise.toml")
	await listen(0.3)
	MusicDirector.emitter = AudioStreamPlayer2D.new()
	add_child(MusicDirector.emitter)
	await listen(0.7)
	MusicDirector.emitter.free()
	await listen(0.7)


func reparenting() -> void:
	var director := AttaccaDirector.new()
	director.score = preload("res://noise.toml")
	add_child(director)
	remove_child(director)
	await listen(0.1)
	add_child(director)
	for move: int in 5:
		await listen(0.2)
		var parent := Node.new()
		add_child(parent)
		director.reparent(parent)
	await listen(0.2)


func finishing() -> void:
	var signals: Array = []
	notes.signals = signals
	var player := music_player(preload("res://jingle.toml"))
	player.finished.connect(func() -> void: signals.append(["player", heard(), player.playing]))
	MusicDirector.ended.connect(func(_segment: String) -> void: signals.append(["ended", heard(), false]))
	MusicDirector.finished.connect(func() -> void: signals.append(["director", heard(), false]))
	MusicDirector.score = player.stream
	add_child(player)
	await listen(1.6)


func names() -> void:
	MusicDirector.score = AudioStreamAttacca.load_from_file(ResourceUID.path_to_uid("res://sides.toml"))
	notes.uid = ResourceUID.path_to_uid("res://sides.toml")
	notes.tags = ["Night", "Night.Late", "Nihgt", "Nihgt"].map(MusicDirector.set_tag)
	await listen(0.1)


func silent() -> void:
	MusicDirector.score = SIDES
	var player := music_player(SIDES)
	add_child(player)
	var playback: AudioStreamPlaybackAttacca = player.get_stream_playback()
	notes.accepted = [MusicDirector.set_state("right"), playback.trigger_stinger("any"), MusicDirector.restore("kept")]
	await listen(0.3)
	notes.answers = [MusicDirector.get_state(), MusicDirector.get_position().total_beats, MusicDirector.save()]
