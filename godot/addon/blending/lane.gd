extends RefCounted
## A bus of one player's own, so that a fade multiplies the player's volume instead of overwriting it.
##
## Lanes exist only while the game runs, and only while their player is in use.

const PREFIX := "_BlendMusic"
const QUIETEST := 0.00001

var bus_name: StringName
var gain: float:
	set = set_gain

var _send: StringName
var _amplifier := AudioEffectAmplify.new()


func _init(send: StringName, first_gain: float) -> void:
	var number := 1
	while AttaccaBusMap.exists(PREFIX + str(number)):
		number += 1
	bus_name = PREFIX + str(number)
	_send = send
	gain = first_gain
	ensure_open()


## A game that saves its layout as it runs would bring lanes back with it.
static func remove_strays() -> void:
	for index: int in range(AudioServer.bus_count - 1, 0, -1):
		if AudioServer.get_bus_name(index).begins_with(PREFIX):
			AudioServer.remove_bus(index)


## Opens the bus, or opens it again after the game has replaced its layout.
func ensure_open() -> void:
	if not AttaccaBusMap.exists(bus_name):
		var index := AttaccaBusMap.add_bus(bus_name, _send)
		AudioServer.add_bus_effect(index, _amplifier)
		AudioServer.set_bus_mute(index, gain == 0.0)
		set_gain(gain)


func close() -> void:
	if AttaccaBusMap.exists(bus_name):
		AudioServer.remove_bus(AudioServer.get_bus_index(bus_name))


# The amplifier ramps across each block, where a bus's own volume would step. On the web, samples pass no effect.
func set_gain(value: float) -> void:
	gain = value
	var index := AudioServer.get_bus_index(bus_name)
	if not OS.has_feature("web"):
		_amplifier.volume_linear = maxf(gain, QUIETEST)
	elif index >= 0:
		AudioServer.set_bus_volume_linear(index, maxf(gain, QUIETEST))
	if gain > 0.0 and index >= 0 and AudioServer.is_bus_mute(index):
		AudioServer.set_bus_mute(index, false)
