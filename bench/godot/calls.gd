extends SceneTree
## Takes a score, and prints the µs that a call of `set_state`, `set_parameter` and `get_position` takes.

const CALLS := 1000
const ROUNDS := 21


func _initialize() -> void:
	var playback: AudioStreamPlaybackAttacca = AudioStreamAttacca.load_from_file(OS.get_cmdline_user_args()[0]).instantiate_playback()
	playback.start()
	var set_state := func() -> void:
		for count: int in CALLS:
			playback.set_state("loud0" if count % 2 else "soft0")
	var set_parameter := func() -> void:
		for count: int in CALLS:
			playback.set_parameter("p0", count % 10 / 10.0)
	var get_position := func() -> void:
		for count: int in CALLS:
			playback.get_position()
	print("cost %f %f %f" % [set_state, set_parameter, get_position].map(_median_cost.bind(playback)))
	quit()


func _median_cost(calls: Callable, playback: AudioStreamPlaybackAttacca) -> float:
	var costs: Array[float] = []
	for each: int in ROUNDS:
		# This empties the queue.
		playback.mix_audio(1.0, 512)
		var began := Time.get_ticks_usec()
		calls.call()
		costs.append(float(Time.get_ticks_usec() - began) / CALLS)
	costs.sort()
	return costs[ROUNDS >> 1]
