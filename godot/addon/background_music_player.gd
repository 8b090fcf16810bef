@tool
class_name BackgroundMusicPlayer
extends AudioStreamPlayer
## A scene's background music. It always starts by itself, and ProjectMusicController blends it in.


func _init() -> void:
	bus = &"Music"
	autoplay = true
