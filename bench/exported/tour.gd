extends Node
## Plays a second of each track, from the score or in a plain player, and prints the peak memory in MB after the
## first and the last.

const TRACKS := 41


func _ready() -> void:
	var is_plain := "plain" in OS.get_cmdline_user_args()
	var player: Node = AudioStreamPlayer.new() if is_plain else load("res://addons/attacca/music_director.gd").new()
	if not is_plain:
		player.score = load("res://music.toml")
	add_child(player)
	for track: int in TRACKS:
		if is_plain:
			player.stream = load("%d.ogg" % track)
			player.play()
		else:
			player.set_state("s%d" % track)
		await get_tree().create_timer(1.0).timeout
		if track in [0, TRACKS - 1]:
			print("peak ", _peak_megabytes())
	get_tree().quit()


func _peak_megabytes() -> float:
	var status := FileAccess.open("/proc/self/status", FileAccess.READ)
	var line := ""
	while not line.begins_with("VmHWM"):
		line = status.get_line()
	return line.to_int() / 1024.0
