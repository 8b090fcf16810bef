@tool
extends EditorInspectorPlugin

const Actions := preload("actions.gd")
const Audition := preload("audition.gd")

var actions: Actions


func _can_handle(object: Object) -> bool:
	return object is AudioStreamAttacca


func _parse_begin(object: Object) -> void:
	var path: String = (object as AudioStreamAttacca).data.get("path", "")
	var row := HFlowContainer.new()
	var available := actions.available_for(path) if path else {}
	for label: String in available:
		var button := Button.new()
		button.text = label
		button.pressed.connect(available[label].bind(path))
		row.add_child(button)
	add_custom_control(Audition.new(object as AudioStreamAttacca))
	add_custom_control(row)
