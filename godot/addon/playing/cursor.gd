extends RefCounted
## Where one player is at any frame that is heard, from its events and from the positions that were read as it was mixed.

const HEARD: Array[String] = ["frame", "state", "segment", "seconds", "bar", "beat", "beats_in_bar", "beat_fraction", "tempo"]
const FASTEST := 4.0
## A step back that is shorter than this, in seconds, is an estimate's error and no jump of the music's.
const LARGEST_ERROR := 0.25

var _rate: float
var _place: Dictionary
var _coming: Array[Dictionary] = []
var _beats := 0
var _beats_per_second := 0.0
var _last_answer: Dictionary = {"total_beats": 0.0}


func _init(place: Dictionary, rate: float) -> void:
	_place = place
	_rate = rate


func expect(place: Dictionary) -> void:
	var before: Dictionary = _coming.back() if _coming else _place
	if place.frame > before.frame:
		_coming.append(place)


func pass_to(frame: float) -> void:
	while _coming and _coming[0].frame < frame:
		var next: Dictionary = _coming.pop_front()
		# A beat need not be a quarter note, so its length is measured.
		if _is_same_beat(next, _place) and next.seconds > _place.seconds and next.beat_fraction > _place.beat_fraction:
			_beats_per_second = (next.beat_fraction - _place.beat_fraction) / (next.seconds - _place.seconds)
		_place = next


func take(event: Dictionary) -> void:
	pass_to(event.frame + 1)
	_place = _moved_to(event.frame)
	match event.type:
		"state", "stop":
			_place.state = event.name
		"segment", "loop":
			_place.segment = event.name
			if _coming and _coming[0].segment == event.name:
				var next := _coming[0]
				_place.seconds = next.seconds - (next.frame - event.frame) * next.speed / _rate
				_place.merge({"tempo": next.tempo, "beats_in_bar": next.beats_in_bar}, true)
		"bar", "beat":
			_place.merge({"bar": event.bar, "beat": event.beat, "beat_fraction": 0.0}, true)
			_beats += int(event.type == "beat")


func at(frame: float) -> Dictionary:
	var moved := _moved_to(roundi(frame))
	var answer: Dictionary = {}
	for key: String in HEARD:
		answer[key] = moved[key]
	var back: float = _last_answer.get("seconds", 0.0) - answer.seconds
	if _last_answer.get("segment") == answer.segment and back > 0.0 and back < LARGEST_ERROR:
		answer.seconds = _last_answer.seconds
	if _is_same_beat(_last_answer, answer) and back < LARGEST_ERROR:
		answer.beat_fraction = maxf(answer.beat_fraction, _last_answer.beat_fraction)
	answer.total_beats = maxf(_last_answer.total_beats, _beats - 1 + answer.beat_fraction)
	_last_answer = answer
	return answer


# It stops short of the next beat, which only an event begins.
func _moved_to(frame: int) -> Dictionary:
	var moved := _place.duplicate()
	var seconds: float = maxf(frame - _place.frame, 0.0) / _rate * _pace()
	var beats_per_second: float = _beats_per_second if _beats_per_second > 0.0 else _place.tempo / 60.0
	moved.frame = frame
	moved.seconds += seconds
	moved.beat_fraction = minf(moved.beat_fraction + seconds * beats_per_second, 0.9999) if moved.beat > 0 else 0.0
	return moved


# How fast the music runs from here: as far as the next position shows, unless it jumps before that.
func _pace() -> float:
	if _place.segment.is_empty():
		return 0.0
	if _coming and _coming[0].segment == _place.segment and _coming[0].frame > _place.frame:
		var pace: float = (_coming[0].seconds - _place.seconds) * _rate / (_coming[0].frame - _place.frame)
		if pace >= 0.0 and pace <= FASTEST:
			return pace
	return 0.0 if _place.paused else _place.speed


static func _is_same_beat(one: Dictionary, other: Dictionary) -> bool:
	return one.get("segment") == other.segment and one.get("bar") == other.bar and one.get("beat") == other.beat
