@abstract
class_name AttaccaDirectorCommands
extends Node
## The commands of an [AttaccaDirector].
##
## Each returns false, with a message in the debugger, if a name is wrong.

var _playback: AudioStreamPlaybackAttacca


func _has_music() -> bool:
	if _playback == null:
		push_error("Attacca: %s has no score yet. Set its 'score', or the project setting Attacca > Score." % name)
	return _playback != null


# Written by scripts/generate: commands

## Asks for a state. Asking for the current one cancels a pending change and does nothing else.
func set_state(state: String) -> bool:
	return _has_music() and _playback.set_state(state)


## Fades out everything, stingers and tails too, and leaves no state and no pushes. It ends a pause. With no player it
## acts on all.
func stop(fade: float = 0.0, player: String = "") -> bool:
	return _has_music() and _playback.stop_music(fade, player)


## Sets a parameter. The value is clamped to its range.
func set_parameter(parameter: String, value: float) -> bool:
	return _has_music() and _playback.set_parameter(parameter, value)


## Sets a tag, which need not be one that the score uses. Up to 256 can be set at once. With [param present] false it
## undoes that.
func set_tag(tag: String, present: bool = true) -> bool:
	return _has_music() and _playback.set_tag(tag, present)


## Tells the score's rules what has happened in the game.
func post_event(event: String) -> bool:
	return _has_music() and _playback.post_event(event)


## Plays a stinger at its next sync point.
func trigger_stinger(stinger: String) -> bool:
	return _has_music() and _playback.trigger_stinger(stinger)


## Jumps within the segment, to a marker or a position such as "12.5 s" or "bar 5 beat 2". A position past the end goes
## round a loop, and ends any other piece. With no player it acts on main. A number is seconds.
func seek(position: Variant, player: String = "") -> bool:
	return _has_music() and _playback.seek_to(position, player)


## Forgets where a state's music was left, so that it resumes from its start. With no state, it forgets all.
func forget(state: String = "") -> bool:
	return _has_music() and _playback.forget(state)


## Turns a duck on. Ducks are counted, so the bus comes back up after as many unducks.
func duck(duck_name: String) -> bool:
	return _has_music() and _playback.duck(duck_name)


## Takes back one duck.
func unduck(duck_name: String) -> bool:
	return _has_music() and _playback.unduck(duck_name)


## Side-chains a duck from the game's own signal. Pass its recent peak, from 0 to 1, more often than the duck's hold.
func key_duck(duck_name: String, peak: float) -> bool:
	return _has_music() and _playback.key_duck(duck_name, peak)


## Sets the listener's volume for a bus, up to +24 dB; -60 or less is off. It adds to the bus's gain and ducks.
func set_volume(bus_name: String, db: float, fade: float = 0.0) -> bool:
	return _has_music() and _playback.set_volume(bus_name, db, fade)


## Mutes a bus, and keeps its volume for later. With [param muted] false it undoes that.
func set_mute(bus_name: String, muted: bool = true, fade: float = 0.0) -> bool:
	return _has_music() and _playback.set_mute(bus_name, muted, fade)


## Moves a bus's low-pass, from 20 Hz up; 20,000 or more is off.
func set_lowpass(bus_name: String, hertz: float, glide: float = 0.0) -> bool:
	return _has_music() and _playback.set_lowpass(bus_name, hertz, glide)


## Fades out, then holds the music and its timers. Commands sent meanwhile are heard on resuming. With no player it
## acts on all.
func pause(fade: float = 0.0, player: String = "") -> bool:
	return _has_music() and _playback.pause(fade, player)


## Goes on from a pause. With no player it acts on all.
func resume(fade: float = 0.0, player: String = "") -> bool:
	return _has_music() and _playback.resume(fade, player)


## Goes on from a saved state, after a 4 ms ramp out and another in. What the score no longer has falls back, with a
## warning.
func restore(saved: String) -> bool:
	return _has_music() and _playback.restore(saved)


## Drops every command that is still waiting for a later frame.
func cancel_scheduled() -> bool:
	return _has_music() and _playback.cancel_scheduled()


## Asks for a state, and keeps what was asked for before. Pushes of one state are counted.
func push_state(state: String) -> bool:
	return _has_music() and _playback.push_state(state)


## Takes back one push: that state's, wherever it lies, or else the latest. With none, nothing happens. With no player
## it acts on main.
func pop_state(state: String = "", player: String = "") -> bool:
	return _has_music() and _playback.pop_state(state, player)


## Plays faster or slower, like tape, from 0.25 to 4 times. With no player it acts on all.
func set_speed(ratio: float, glide: float = 0.0, player: String = "") -> bool:
	return _has_music() and _playback.set_speed(ratio, glide, player)


## Moves a playlist to its next item at once, over its crossfade if it has one. With no player it acts on main.
func skip(player: String = "") -> bool:
	return _has_music() and _playback.skip(player)


## Restarts a playlist's item, or goes to the one before if this one began less than 3 s ago. With no player it acts on
## main.
func previous(player: String = "") -> bool:
	return _has_music() and _playback.previous(player)


## Moves a bus's high-pass, up to 20,000 Hz; 20 or less is off.
func set_highpass(bus_name: String, hertz: float, glide: float = 0.0) -> bool:
	return _has_music() and _playback.set_highpass(bus_name, hertz, glide)
# End of generated text.
