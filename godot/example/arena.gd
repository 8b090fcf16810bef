extends "res://level.gd"
## Its music is MusicDirector's. The game only emits signals on EventBus; the hooks and the score's rules do the rest.
## Its BackgroundMusicPlayer has no stream, which fades the menu's music out.

const VILLAGER := Vector2(90, 110)
const ALTAR := Vector2(720, 420)
const SIGHT := 170.0
const REACH := 65.0

# Each holds its place, and in z the blows that it can take.
var _enemies: Array[Vector3] = [Vector3(500, 150, 3), Vector3(560, 210, 3)]
var _aware := 0
var _boss_is_up := false
var _talking := false
var _recovering := 0.0
var _pulse := 0.0
var _saved := ""


func _ready() -> void:
	MusicDirector.set_state("calm")
	MusicDirector.beat.connect(_on_beat)


func _process(delta: float) -> void:
	_pulse = maxf(_pulse - 4.0 * delta, 0.0)
	_recovering -= delta
	_chase(delta)
	if Input.is_action_just_pressed(&"ui_accept"):
		_strike()
	if hero.distance_to(ALTAR) < 30.0 and not _boss_is_up:
		_boss_is_up = true
		_enemies.append(Vector3(400, 420, 20))
		EventBus.boss_started.emit()
	if (hero.distance_to(VILLAGER) < 60.0) != _talking:
		_talking = not _talking
		(EventBus.dialogue_started if _talking else EventBus.dialogue_ended).emit()
	super(delta)


func _unhandled_key_input(event: InputEvent) -> void:
	var key := event as InputEventKey
	if key.pressed and key.keycode == KEY_S:
		_saved = MusicDirector.save()
	elif key.pressed and key.keycode == KEY_L and not _saved.is_empty():
		MusicDirector.restore(_saved)


func _draw() -> void:
	draw_circle(VILLAGER, 13.0, Color.KHAKI)
	draw_circle(ALTAR, 18.0 + 6.0 * _pulse, Color.MEDIUM_PURPLE)
	for enemy: Vector3 in _enemies:
		draw_circle(Vector2(enemy.x, enemy.y), 10.0 + enemy.z + 4.0 * _pulse, Color.INDIAN_RED)
	draw_hero(_pulse)
	write("Arrows walk, space strikes. Yellow talks, purple wakes the boss. S and L save and load the music.", Vector2(16, 28))
	write("%s, bar %d" % [MusicDirector.get_state(), MusicDirector.get_position().bar], Vector2(16, 484))


func _on_beat(_bar: int, _beat: int) -> void:
	_pulse = 1.0


func _chase(delta: float) -> void:
	var aware := 0
	for index: int in _enemies.size():
		var place := Vector2(_enemies[index].x, _enemies[index].y)
		if place.distance_to(hero) > SIGHT:
			continue
		aware += 1
		place = place.move_toward(hero, 80.0 * delta)
		_enemies[index] = Vector3(place.x, place.y, _enemies[index].z)
		if place.distance_to(hero) < 25.0 and _recovering <= 0.0:
			_recovering = 1.0
			EventBus.player_took_damage.emit()
	if aware != _aware:
		EventBus.awareness_changed.emit(aware)
	if aware > _aware:
		EventBus.enemy_detected_player.emit()
	_aware = aware


func _strike() -> void:
	var before := _enemies.size()
	for index: int in range(before - 1, -1, -1):
		if Vector2(_enemies[index].x, _enemies[index].y).distance_to(hero) < REACH:
			_enemies[index].z -= 1.0
		if _enemies[index].z <= 0.0:
			_enemies.remove_at(index)
	if before > 0 and _enemies.is_empty():
		(EventBus.boss_ended if _boss_is_up else EventBus.encounter_cleared).emit()
		_boss_is_up = false
