@tool
@abstract
class_name AttaccaPlaybackCommands
extends AudioStreamPlayback
## The commands of an [AudioStreamPlaybackAttacca].
##
## Each returns false, with a message in the debugger, if a name is wrong.


@abstract func _send(type: int, subject: String, value: float, fade: float, player: String) -> bool


static func _place(position: Variant) -> String:
	return "%.6f s" % position if position is float or position is int else str(position)


# Written by scripts/generate: commands

enum _Command {
	STATE,
	STOP,
	SET,
	TAG,
	UNTAG,
	EVENT,
	STINGER,
	SEEK,
	FORGET,
	DUCK,
	UNDUCK,
	KEY,
	VOLUME,
	MUTE,
	LOWPASS,
	PAUSE,
	RESUME,
	RESTORE,
	PLAY,
	CANCEL,
	UNMUTE,
	PUSH,
	POP,
	SPEED,
	SKIP,
	PREVIOUS,
	HIGHPASS,
}


## Asks for a state. Asking for the current one cancels a pending change and does nothing else.
func set_state(state: String) -> bool:
	return _send(_Command.STATE, state, 1.0, 0.0, "")


## Fades out everything, stingers and tails too, and leaves no state and no pushes. It ends a pause. With no player it
## acts on all.
func stop_music(fade: float = 0.0, player: String = "") -> bool:
	return _send(_Command.STOP, "", 1.0, fade, player)


## Sets a parameter. The value is clamped to its range.
func set_parameter(parameter: String, value: float) -> bool:
	return _send(_Command.SET, parameter, value, 0.0, "")


## Sets a tag, which need not be one that the score uses. Up to 256 can be set at once. With [param present] false it
## undoes that.
func set_tag(tag: String, present: bool = true) -> bool:
	return _send(_Command.TAG if present else _Command.UNTAG, tag, 1.0, 0.0, "")


## Tells the score's rules what has happened in the game.
func post_event(event: String) -> bool:
	return _send(_Command.EVENT, event, 1.0, 0.0, "")


## Plays a stinger at its next sync point.
func trigger_stinger(stinger: String) -> bool:
	return _send(_Command.STINGER, stinger, 1.0, 0.0, "")


## Jumps within the segment, to a marker or a position such as "12.5 s" or "bar 5 beat 2". A position past the end goes
## round a loop, and ends any other piece. With no player it acts on main. A number is seconds.
func seek_to(position: Variant, player: String = "") -> bool:
	return _send(_Command.SEEK, _place(position), 1.0, 0.0, player)


## Forgets where a state's music was left, so that it resumes from its start. With no state, it forgets all.
func forget(state: String = "") -> bool:
	return _send(_Command.FORGET, state, 1.0, 0.0, "")


## Turns a duck on. Ducks are counted, so the bus comes back up after as many unducks.
func duck(duck_name: String) -> bool:
	return _send(_Command.DUCK, duck_name, 1.0, 0.0, "")


## Takes back one duck.
func unduck(duck_name: String) -> bool:
	return _send(_Command.UNDUCK, duck_name, 1.0, 0.0, "")


## Side-chains a duck from the game's own signal. Pass its recent peak, from 0 to 1, more often than the duck's hold.
func key_duck(duck_name: String, peak: float) -> bool:
	return _send(_Command.KEY, duck_name, peak, 0.0, "")


## Sets the listener's volume for a bus, up to +24 dB; -60 or less is off. It adds to the bus's gain and ducks.
func set_volume(bus_name: String, db: float, fade: float = 0.0) -> bool:
	return _send(_Command.VOLUME, bus_name, db, fade, "")


## Mutes a bus, and keeps its volume for later. With [param muted] false it undoes that.
func set_mute(bus_name: String, muted: bool = true, fade: float = 0.0) -> bool:
	return _send(_Command.MUTE if muted else _Command.UNMUTE, bus_name, 1.0, fade, "")


## Moves a bus's low-pass, from 20 Hz up; 20,000 or more is off.
func set_lowpass(bus_name: String, hertz: float, glide: float = 0.0) -> bool:
	return _send(_Command.LOWPASS, bus_name, hertz, glide, "")


## Fades out, then holds the music and its timers. Commands sent meanwhile are heard on resuming. With no player it
## acts on all.
func pause(fade: float = 0.0, player: String = "") -> bool:
	return _send(_Command.PAUSE, "", 1.0, fade, player)


## Goes on from a pause. With no player it acts on all.
func resume(fade: float = 0.0, player: String = "") -> bool:
	return _send(_Command.RESUME, "", 1.0, fade, player)


## Goes on from a saved state, after a 4 ms ramp out and another in. What the score no longer has falls back, with a
## warning.
func restore(saved: String) -> bool:
	return _send(_Command.RESTORE, saved, 1.0, 0.0, "")


## Drops every command that is still waiting for a later frame.
func cancel_scheduled() -> bool:
	return _send(_Command.CANCEL, "", 1.0, 0.0, "")


## Asks for a state, and keeps what was asked for before. Pushes of one state are counted.
func push_state(state: String) -> bool:
	return _send(_Command.PUSH, state, 1.0, 0.0, "")


## Takes back one push: that state's, wherever it lies, or else the latest. With none, nothing happens. With no player
## it acts on main.
func pop_state(state: String = "", player: String = "") -> bool:
	return _send(_Command.POP, state, 1.0, 0.0, player)


## Plays faster or slower, like tape, from 0.25 to 4 times. With no player it acts on all.
func set_speed(ratio: float, glide: float = 0.0, player: String = "") -> bool:
	return _send(_Command.SPEED, "", ratio, glide, player)


## Moves a playlist to its next item at once, over its crossfade if it has one. With no player it acts on main.
func skip(player: String = "") -> bool:
	return _send(_Command.SKIP, "", 1.0, 0.0, player)


## Restarts a playlist's item, or goes to the one before if this one began less than 3 s ago. With no player it acts on
## main.
func previous(player: String = "") -> bool:
	return _send(_Command.PREVIOUS, "", 1.0, 0.0, player)


## Moves a bus's high-pass, up to 20,000 Hz; 20 or less is off.
func set_highpass(bus_name: String, hertz: float, glide: float = 0.0) -> bool:
	return _send(_Command.HIGHPASS, bus_name, hertz, glide, "")
# End of generated text.
