extends "res://level.gd"
## It has the same music as the menu, so that goes on without a break. The scene steers it through its own player.

var _treasures: Array[Vector2] = [Vector2(260, 160), Vector2(420, 380), Vector2(640, 200)]
var _sunset := false

@onready var _music: AudioStreamPlaybackAttacca = ($BackgroundMusicPlayer as AudioStreamPlayer).get_stream_playback()


func _process(delta: float) -> void:
	if (hero.x > BOUNDS.x / 2.0) != _sunset:
		_sunset = not _sunset
		_music.set_tag("Context.Sunset", _sunset)
	for treasure: Vector2 in _treasures.duplicate():
		if hero.distance_to(treasure) < 24.0:
			_treasures.erase(treasure)
			_music.trigger_stinger("treasure")
	super(delta)


func _draw() -> void:
	draw_rect(Rect2(BOUNDS.x / 2.0, 0.0, BOUNDS.x / 2.0, BOUNDS.y), Color(1.0, 0.5, 0.2, 0.25))
	for treasure: Vector2 in _treasures:
		draw_circle(treasure, 9.0, Color.GOLD)
	draw_hero(0.0)
	write("Arrows walk. The sunset brings in strings, and treasure plays a stinger. Escape leaves.", Vector2(16, 28))
