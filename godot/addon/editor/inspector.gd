@tool
extends EditorInspectorPlugin

const Audition := preload("audition.gd")


func _can_handle(object: Object) -> bool:
	return object is AudioStreamAttacca


func _parse_begin(object: Object) -> void:
	add_custom_control(Audition.new(object as AudioStreamAttacca))
