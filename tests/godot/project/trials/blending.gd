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


func what_a_stand_in_does_last_is_passed_on() -> void:
	var stream: AudioStream = preload("res://sides.toml")
	await enter_scene(stream)
	await enter_scene(stream)
	get_tree().paused = true
	await _step("paused")
	get_tree().change_scene_to_node(Node.new())
	get_tree().paused = false
	await _step("left_while_paused")
	var player := await enter_scene(stream)
	await listen(0.1)
	player.play()
	(player.get_stream_playback() as AudioStreamPlaybackAttacca).set_state("right")
	await _step("restarted")
	player.stop()
	await enter(Node.new())
	await _step("stopped_and_left")


func players_that_are_freed() -> void:
	for _round: int in 4:
		var freed := music_player(looped("left"))
		add_child(freed)
		await listen(0.05)
		freed.queue_free()
		await get_tree().process_frame
	await listen(0.6)
	notes.buses = bus_names()
	notes.tracks = ProjectMusicController.get_child_count()

	var player := music_player(looped("left"))
	player.pitch_scale = 0.5
	add_child(player)
	await listen(0.1)
	remove_child(player)
	await listen(0.6)
	notes.before = player.get_playback_position()
	player.free()
	notes.after = ProjectMusicController.music_stream_player.get_playback_position()
	notes.pitch = ProjectMusicController.music_stream_player.pitch_scale


func the_games_handler_of_an_exit() -> void:
	var scene := Node.new()
	var player := music_player(looped("left"))
	var other := Node.new()
	scene.add_child(player)
	add_child(scene)
	get_tree().root.add_child(other)
	var slow_handler := func() -> void:
		other.free()
		mark("handler_began")
		OS.delay_msec(400)
		mark("handler_ended")
	player.tree_exiting.connect(slow_handler, CONNECT_ONE_SHOT)
	remove_child(scene)
	await listen(0.3)
	scene.free()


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
