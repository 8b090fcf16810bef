extends Node
## Lets an [AudioStreamPlayer] go on, frame for frame, when its scene leaves the tree and is freed.
##
## An instance stands guard as the youngest child of the player's parent. Children are freed youngest first, so it learns
## that the parent is going while the player is still whole.

signal parent_dying

const KEPT := &"_attacca_keeps_playing"
const HERALD := "_AttaccaHerald"


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and not is_queued_for_deletion():
		parent_dying.emit()


## A player pauses itself as it leaves the tree. This undoes that before the mixer can notice.
static func keep_playing(player: AudioStreamPlayer) -> void:
	player.set_meta(KEPT, true)
	if player.has_node(HERALD):
		return
	# Children leave first, so this one connects after all of the game's own handlers, and none of them runs under the lock.
	var herald := Node.new()
	herald.name = HERALD
	herald.tree_exiting.connect(_await_exit.bind(player))
	player.add_child(herald, false, Node.INTERNAL_MODE_BACK)


static func let_pause(player: AudioStreamPlayer) -> void:
	player.remove_meta(KEPT)


static func _await_exit(player: AudioStreamPlayer) -> void:
	player.tree_exiting.connect(_before_exit.bind(player), CONNECT_ONE_SHOT)


static func _before_exit(player: AudioStreamPlayer) -> void:
	var paused_on_purpose := player.stream_paused and player.can_process()
	if paused_on_purpose or not player.has_meta(KEPT):
		return
	# The tree reports the removal straight after the player has paused, so the lock is held for microseconds.
	player.get_tree().node_removed.connect(_after_exit, CONNECT_ONE_SHOT)
	AudioServer.lock()


static func _after_exit(player: Node) -> void:
	player.set(&"stream_paused", false)
	AudioServer.unlock()
