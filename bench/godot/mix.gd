extends SceneTree
## Takes SECONDS, AUDIBLE and a score or stems. Prints the CPU time of all threads in µs for each second of music, the
## memory that it added, and the level.

const RATE := 48000
const BLOCK := 512


func _initialize() -> void:
	var words := OS.get_cmdline_user_args()
	var seconds := int(words[0])
	var memory := _megabytes("VmRSS")
	var began := _microseconds()
	var stream: AudioStream = AudioStreamAttacca.load_from_file(words[2]) if words[2].ends_with(".toml") else _synchronized(words.slice(2))
	var playback := stream.instantiate_playback()
	playback.start()
	var energy := 0.0
	for frame: int in range(0, seconds * RATE, BLOCK):
		var time := float(frame) / RATE
		var to_loud := int(time) % 2 == 1
		if playback is AudioStreamPlaybackAttacca:
			if frame % RATE < BLOCK:
				playback.set_state("loud" if to_loud else "soft")
		elif frame % RATE <= RATE * 0.5 + BLOCK:
			var share := minf(2.0 * fmod(time, 1.0), 1.0)
			for index: int in int(words[1]):
				stream.set_sync_stream_volume(index, lerpf(-18.0, -12.0, share if to_loud else 1.0 - share))
		energy += playback.mix_audio(1.0, BLOCK)[0].length_squared()
	var cost := (_microseconds() - began) / seconds
	print("cost %f %f %f" % [cost, _megabytes("VmHWM") - memory, linear_to_db(energy) / 2.0])
	quit()


func _synchronized(paths: PackedStringArray) -> AudioStreamSynchronized:
	var all := AudioStreamSynchronized.new()
	all.stream_count = paths.size()
	for index: int in paths.size():
		if paths[index].ends_with(".ogg"):
			var vorbis := AudioStreamOggVorbis.load_from_file(paths[index])
			vorbis.loop = true
			all.set_sync_stream(index, vorbis)
		else:
			all.set_sync_stream(index, AudioStreamWAV.load_from_file(paths[index], {"compress/mode": 0, "edit/loop_mode": 2, "edit/loop_end": -1}))
		all.set_sync_stream_volume(index, -80.0)
	return all


func _microseconds() -> float:
	var total := 0.0
	for thread: String in DirAccess.get_directories_at("/proc/self/task"):
		total += FileAccess.open("/proc/self/task/%s/schedstat" % thread, FileAccess.READ).get_line().get_slice(" ", 0).to_float()
	return total / 1000.0


func _megabytes(field: String) -> float:
	var status := FileAccess.open("/proc/self/status", FileAccess.READ)
	var line := ""
	while not line.begins_with(field):
		line = status.get_line()
	return line.to_int() / 1024.0
