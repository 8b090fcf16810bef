extends "res://trials/trial.gd"


func mix_audio() -> void:
	var stream := AudioStreamAttacca.load_from_file("res://examples/demo/score.toml")
	var playback: AudioStreamPlaybackAttacca = stream.instantiate_playback()
	playback.start()
	for block: int in 1200:
		match block:
			100:
				playback.set_state("combat")
			200:
				playback.set_parameter("intensity", 0.9)
				playback.duck(&"dialogue")
			300:
				playback.trigger_stinger("treasure")
				playback.set_volume("music", -3, 0.5)
			400:
				playback.post_event("boss_started")
		captured.append_array(playback.mix_audio(1.0, 500))
	notes.position = playback.get_position()


func faults() -> void:
	FileAccess.open("res://audio/bad.toml", FileAccess.WRITE).store_string("[segments.a]\nfile = 'gone.wav'\n")
	notes.missing = AudioStreamAttacca.load_from_file("res://audio/none.toml") == null
	notes.faulty = AudioStreamAttacca.load_from_file("res://audio/bad.toml") == null
	var playback: AudioStreamPlaybackAttacca = preload("res://sides.toml").instantiate_playback()
	notes.accepted = playback.set_state("rihgt")
	var empty := AudioStreamAttacca.new().instantiate_playback()
	empty.start()
	captured = empty.mix_audio(1.0, 100)


func saved_as_a_resource() -> void:
	ResourceSaver.save(AudioStreamAttacca.load_from_file("res://noise.toml"), "res://audio/saved.res")
	var stream: AudioStream = load("res://audio/saved.res")
	var playback := stream.instantiate_playback()
	playback.start(0.5)
	captured = playback.mix_audio(1.0, 1000)


func a_bank_that_streams() -> void:
	add_child(music_player(load("res://audio/noise.bank")))
	await listen(2.0)


func on_any_bus() -> void:
	AudioServer.set_bus_volume_db(AttaccaBusMap.add_bus(&"Other", &"Master"), -6.0)
	var player := music_player(preload("res://sides.toml"))
	player.bus = &"Other"
	add_child(player)
	await listen(0.5)


func save_adaptive_resources() -> void:
	var left: AudioStream = load("res://left.ogg")
	var right: AudioStream = load("res://right.ogg")
	var both := AudioStreamSynchronized.new()
	both.stream_count = 2
	both.set_sync_stream(0, left)
	both.set_sync_stream(1, right)
	both.set_sync_stream_volume(1, -6.0)
	var turns := AudioStreamPlaylist.new()
	turns.stream_count = 2
	turns.set_list_stream(0, right)
	turns.set_list_stream(1, left)
	ResourceSaver.save(turns, "res://turns.tres")
	var streams: Dictionary[String, AudioStream] = {
		"one": left, "both": both, "turns": load("res://turns.tres"), "say \"what\"": AudioStreamGenerator.new()
	}
	var clips := AudioStreamInteractive.new()
	clips.clip_count = streams.size()
	for index: int in streams.size():
		clips.set_clip_name(index, streams.keys()[index])
		clips.set_clip_stream(index, streams.values()[index])
	clips.add_transition(
		0,
		1,
		AudioStreamInteractive.TRANSITION_FROM_TIME_NEXT_BAR,
		AudioStreamInteractive.TRANSITION_TO_TIME_START,
		AudioStreamInteractive.FADE_CROSS,
		2.0,
		false,
		-1,
		true
	)
	ResourceSaver.save(clips, "res://clips.tres")
	captured.append(Vector2.ZERO)


func settings() -> void:
	notes.seed = (load("res://sides.toml") as AudioStreamAttacca).seed
	notes.score = MusicDirector.score.resource_path
	captured.append(Vector2.ZERO)
