@tool
extends ConfirmationDialog
## Adds the usual buses to the project's layout.

var _ducking := CheckBox.new()


func _init() -> void:
	title = "Set Up Audio Buses"
	var explanation := Label.new()
	explanation.text = (
		"Adds whichever of these the project lacks, and leaves its own buses as they are:\n\n"
		+ "Music (-8 dB), SFX, UI (-3 dB), Voice, Ambient (-12 dB),\nReverb_Small, Reverb_Large and Reverb_Outdoor.\n"
	)
	_ducking.text = "Duck Music under Voice, with a side-chain compressor"
	var column := VBoxContainer.new()
	column.add_child(explanation)
	column.add_child(_ducking)
	add_child(column)
	confirmed.connect(_apply)
	canceled.connect(queue_free)


func _apply() -> void:
	queue_free()
	var path := ResourceUID.ensure_path(ProjectSettings.get_setting("audio/buses/default_bus_layout"))
	if path.is_empty():
		path = "res://default_bus_layout.tres"
		ProjectSettings.set_setting("audio/buses/default_bus_layout", path)
		ProjectSettings.save()
	# The Audio panel may have another layout open, which must not be written over the project's.
	var opened := AudioServer.generate_bus_layout()
	var saved: AudioBusLayout = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE) if ResourceLoader.exists(path) else null
	var shows_another := saved != null and _bus_names(saved) != _bus_names(opened)
	if shows_another:
		AudioServer.set_bus_layout(saved)
	var added := AttaccaBusMap.apply(_ducking.button_pressed)
	var error := OK if added.is_empty() else ResourceSaver.save(AudioServer.generate_bus_layout(), path)
	if shows_another:
		AudioServer.set_bus_layout(opened)
	AudioServer.bus_layout_changed.emit()
	if error != OK:
		push_error("Attacca: cannot save %s: %s." % [path, error_string(error)])
	else:
		print("Attacca: added %s to %s." % [", ".join(added) if added else "nothing", path])


func _bus_names(layout: AudioBusLayout) -> PackedStringArray:
	var names: PackedStringArray = []
	for property: Dictionary in layout.get_property_list():
		var property_name: String = property.name
		if property_name.begins_with("bus/") and property_name.ends_with("/name"):
			names.append(layout.get(property_name))
	return names
