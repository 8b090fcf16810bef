extends Node2D
## What the two levels share: a hero who walks with the arrow keys, and Escape to leave.

const BOUNDS := Vector2(800, 500)
const SPEED := 200.0

var hero := Vector2(110, 300)


func _process(delta: float) -> void:
	hero += Input.get_vector(&"ui_left", &"ui_right", &"ui_up", &"ui_down") * SPEED * delta
	hero = hero.clamp(Vector2.ZERO, BOUNDS)
	queue_redraw()
	if Input.is_action_just_pressed(&"ui_cancel"):
		get_tree().change_scene_to_file("res://menu.tscn")


func draw_hero(pulse: float) -> void:
	draw_circle(hero, 12.0 + 4.0 * pulse, Color.LIGHT_SKY_BLUE)


func write(text: String, at: Vector2) -> void:
	draw_string(ThemeDB.fallback_font, at, text)
