@tool
extends AcceptDialog
## Runs one of the tools on another thread, with a progress bar, and then shows what it has to say.

const Library := preload("../backends/library.gd")

var _tools := Library.new_tools()
var _thread := Thread.new()
var _bar := ProgressBar.new()
var _text := RichTextLabel.new()
var _describe: Callable


## [param describe] is given the tool's answer and this dialog if it succeeds, and returns the text to show.
func _init(heading: String = "", method: StringName = &"", paths: Array[String] = [], describe: Callable = Callable()) -> void:
	title = heading
	auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	exclusive = false
	ok_button_text = "Cancel"
	_describe = describe
	_text.selection_enabled = true
	_text.size_flags_vertical = Control.SIZE_EXPAND_FILL
	var column := VBoxContainer.new()
	column.custom_minimum_size = Vector2(680, 320) * EditorInterface.get_editor_scale()
	column.add_child(_bar)
	column.add_child(_text)
	add_child(column)
	confirmed.connect(queue_free)
	canceled.connect(queue_free)
	if _tools == null:
		_show("The tools are in a library that this editor does not have. " + Library.HOW_TO_BUILD)
	elif method:
		_thread.start(Callable(_tools, method).bindv(paths.map(Library.on_disk)))


func _process(_delta: float) -> void:
	if _thread.is_alive():
		_bar.value = 100.0 * _tools.get_progress()
	elif _thread.is_started():
		var outcome: Dictionary = _thread.wait_to_finish()
		var said: String = outcome.text.replace(Library.root(), "res://")
		_show(_describe.call(said, self) if outcome.ok else said)


func _exit_tree() -> void:
	if _thread.is_started():
		_tools.cancel()
		_thread.wait_to_finish()


func _show(said: String) -> void:
	_bar.hide()
	_text.text = said
	ok_button_text = "Close"
