extends Control


func _ready() -> void:
	ProjectMusicController.fade_in_duration = 2.0
	ProjectMusicController.fade_out_duration = 2.0
	# The director's score is for the arena alone.
	MusicDirector.stop(1.0)
	($Column/Meadow as Button).grab_focus()


func _go_to(scene: String) -> void:
	get_tree().change_scene_to_file(scene)


func _on_volume_changed(decibels: float) -> void:
	AudioServer.set_bus_volume_db(AudioServer.get_bus_index(&"Music"), decibels)
