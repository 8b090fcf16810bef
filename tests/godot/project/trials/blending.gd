extends "res://trials/trial.gd"


func _hundred_scenes(stream: AudioStream) -> void:
	for number: int in 100:
		await enter_scene(stream)
		OS.delay_msec(200 if number % 25 == 10 else 23)
	await listen(0.3)
	notes.buses = bus_names()


func hundred_scenes_plain() -> void:
	await _hundred_scenes(looped("noise"))


func hundred_scenes_adaptive() -> void:
	await _hundred_scenes(preload("res://noise.toml"))


func scenes_that_are_kept_or_freed_by_hand() -> void:
	var stream := looped("noise")
	var kept := Node.new()
	kept.add_child(music_player(stream))
	for _round: int in 3:
		add_child(kept)
		await listen(0.1)
		remove_child(kept)
		await listen(0.1)
	notes.whole = kept.has_node(^"Music")
	add_child(kept)
	kept.free()
	await listen(0.3)


func adaptive_streams_keep_their_state() -> void:
	var clips := AudioStreamInteractive.new()
	clips.clip_count = 2
	clips.set_clip_stream(0, looped("left"))
	clips.set_clip_stream(1, looped("right"))
	var first := await enter_scene(clips)
	await listen(0.2)
	(first.get_stream_playback() as AudioStreamPlaybackInteractive).switch_to_clip(1)
	await listen(1.3)
	await enter_scene(clips)
	await listen(0.3)
	mark("interactive")

	first = await enter_scene(preload("res://sides.toml"))
	(first.get_stream_playback() as AudioStreamPlaybackAttacca).set_state("right")
	await listen(1.2)
	var second := await enter_scene(AudioStreamAttacca.load_from_file("res://sides.toml"))
	await listen(0.3)
	mark("attacca")
	(second.get_stream_playback() as AudioStreamPlaybackAttacca).set_state("left")
	await listen(1.2)


func blend() -> void:
	await enter_scene(looped("left"))
	await listen(0.3)
	ProjectMusicController.fade_in_duration = 2.0
	ProjectMusicController.fade_out_duration = 2.0
	Engine.time_scale = 5.0
	await enter_scene(looped("right"))
	await listen(0.5)
	OS.delay_msec(200)
	await listen(2.3)
	notes.buses = bus_names()


func blend_there_and_back() -> void:
	var left := looped("left")
	await enter_scene(left)
	await listen(0.2)
	ProjectMusicController.fade_in_duration = 1.0
	ProjectMusicController.fade_out_duration = 1.0
	for stream: AudioStream in [looped("right"), left]:
		await enter_scene(stream)
		await listen(0.4)
	await listen(1.0)


func fade_with_the_scenes_animation() -> void:
	ProjectMusicController.fade_in_duration = 1.0
	var stream := looped("left")
	var player := await enter_scene(stream)
	player.create_tween().tween_property(player, ^"volume_db", -12.0, 0.2)
	await listen(1.5)
	mark("first")
	player = await enter_scene(stream)
	player.create_tween().tween_property(player, ^"volume_db", -6.0, 0.2)
	await listen(0.6)
	mark("second")
	notes.playing = player.playing
	player.stop()
	await listen(0.3)
	mark("stopped")
	player.stream = looped("right")
	player.play()
	await listen(1.5)


func calls() -> void:
	var controller := ProjectMusicController
	var left := looped("left")
	notes.same_player = controller.play_stream(left) == controller.play_stream(left)
	await _step("play_stream")
	await controller.blend_to(-6.0, 0.1).finished
	await _step("blend_to")
	await controller.fade_out(0.1).finished
	await _step("fade_out")
	await controller.fade_in(0.1).finished
	await _step("fade_in")
	controller.stop()
	await _step("stop")
	controller.play()
	await _step("play")
	var player := AudioStreamPlayer.new()
	player.stream = looped("right")
	add_child(player)
	controller.play_stream(player)
	await _step("given_a_player")
	controller.empty_streams_stop_player = false
	await enter_scene(null)
	await _step("empty_ignored")
	controller.empty_streams_stop_player = true
	await enter_scene(null)
	await _step("empty_stops")
	await _step("drained")
	notes.buses = bus_names()
	notes.given_back = player.bus


func a_player_that_is_the_whole_scene() -> void:
	await enter(music_player(looped("left")))
	await listen(0.3)
	await enter(Node.new())
	await listen(0.4)


func free_and_quit_in_mid_fade() -> void:
	MusicDirector.score = preload("res://examples/demo/score.toml")
	var listener := Node2D.new()
	add_child(listener)
	MusicDirector.beat.connect(listener.queue_redraw.unbind(2))
	ProjectMusicController.fade_in_duration = 5.0
	ProjectMusicController.fade_out_duration = 5.0
	await enter_scene(preload("res://examples/arena/score.toml"))
	var player := await enter_scene(looped("left"))
	MusicDirector.set_state("tension")
	await listen(0.3)
	listener.free()
	player.free()
	await listen(0.6)
	await enter_scene(preload("res://examples/action/score.toml"))
	await listen(0.2)


func _step(label: String) -> void:
	await listen(0.25)
	mark(label)
