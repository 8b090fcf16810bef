extends Node
## Starts the trial that the command line names, outside the current scene so that it can change scenes.


func _ready() -> void:
	var words := OS.get_cmdline_user_args()[0].split(".")
	var script: GDScript = load("res://trials/%s.gd" % words[0])
	var trial: Node = script.new()
	get_tree().root.add_child.call_deferred(trial)
	trial.call_deferred(&"run", words[1])
