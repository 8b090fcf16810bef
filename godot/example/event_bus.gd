extends Node
## What happens in the game. The arena's AttaccaHooks node passes it on to the music.

@warning_ignore_start("unused_signal")
signal enemy_detected_player
signal player_took_damage
signal encounter_cleared
signal boss_started
signal boss_ended
signal dialogue_started
signal dialogue_ended
signal awareness_changed(enemies: int)
