import numpy as np
import pytest

RATE = 48000


def gains(audio, frame=0):
    return pytest.approx(list(audio[int(frame) - 1] / 0.25), abs=1e-3)


def from_first_sound(audio):
    return audio[np.flatnonzero(audio.any(axis=1))[0] :]


def assert_uninterrupted(audio, noise):
    heard = from_first_sound(audio)
    assert len(heard) > 0.8 * RATE
    wrong = np.flatnonzero(np.abs(heard - np.resize(noise, heard.shape)).max(axis=1) > 1e-5)
    # Godot's own WAV player drops the frame on each seam of a loop.
    assert not any(wrong % len(noise))


@pytest.mark.parametrize("kind", ["plain", "adaptive"])
def test_a_hundred_scene_changes_equal_uninterrupted_playback(project, noise, kind):
    audio, notes, _ = project.trial(f"blending.hundred_scenes_{kind}")
    assert_uninterrupted(audio, noise)
    assert len(notes["buses"]) <= 4


def test_a_scene_that_is_kept_stays_whole_and_one_that_is_freed_leaves_its_music(project, noise):
    audio, notes, _ = project.trial("blending.scenes_that_are_kept_or_freed_by_hand")
    assert_uninterrupted(audio, noise)
    assert notes["whole"]


def test_adaptive_streams_keep_their_state(project):
    audio, notes, _ = project.trial("blending.adaptive_streams_keep_their_state")
    assert [0, 1] == gains(audio, notes["interactive"]) and [0, 1] == gains(audio, notes["attacca"])
    assert [1, 0] == gains(audio)


@pytest.mark.parametrize("trial, ends_on", [("blend", [0, 1]), ("blend_there_and_back", [1, 0])])
def test_a_blend_keeps_its_power(project, trial, ends_on):
    audio, _, _ = project.trial(f"blending.{trial}")
    heard = from_first_sound(audio) / 0.25
    assert np.abs(20 * np.log10(np.hypot(*heard.T))).max() < 1
    # A probe's own first frame is a step, at whatever level its fade has reached.
    steps = np.abs(np.diff(heard, axis=0))[heard[:-1] != 0]
    assert steps.max() < 0.002 and ends_on == gains(audio)
    assert np.count_nonzero((heard > 0.01).all(axis=1)) > (1.7 if trial == "blend" else 1) * RATE


def test_a_fade_combines_with_the_scenes_own_animation(project):
    audio, notes, _ = project.trial("blending.fade_with_the_scenes_animation")
    assert [0.2512, 0] == gains(audio, notes["first"]) and audio[: int(notes["first"])].max() < 0.26 * 0.25
    assert [0.5012, 0] == gains(audio, notes["second"]) and notes["playing"]
    assert [0, 0] == gains(audio, notes["stopped"]) and [0, 0.5012] == gains(audio)


def test_the_controllers_calls(project):
    audio, notes, _ = project.trial("blending.calls")
    expected = {"play_stream": [1, 0], "blend_to": [0.5012, 0], "fade_out": [0, 0], "fade_in": [1, 0], "stop": [0, 0]}
    expected |= {"play": [1, 0], "given_a_player": [0, 1], "empty_ignored": [0, 1], "empty_stops": [0, 0]}
    for step, wanted in expected.items():
        assert wanted == gains(audio, notes[step]), step
    assert notes["same_player"] and notes["buses"] == ["Master", "Music"] and notes["given_back"] == "Music"
    assert "Blend" not in (project.folder / "default_bus_layout.tres").read_text()


def test_music_goes_on_when_its_player_was_the_whole_scene(project):
    assert [1, 0] == gains(project.trial("blending.a_player_that_is_the_whole_scene")[0])


def test_what_a_stand_in_does_as_its_scene_leaves_is_passed_on(project):
    audio, notes, _ = project.trial("blending.what_a_stand_in_does_last_is_passed_on")
    expected = {"paused": [0, 0], "left_while_paused": [1, 0], "restarted": [0, 1], "stopped_and_left": [0, 0]}
    for step, wanted in expected.items():
        assert wanted == gains(audio, notes[step]), step


def test_a_freed_player_leaves_no_bus_and_an_heir_goes_on_from_its_place(project):
    _, notes, _ = project.trial("blending.players_that_are_freed")
    assert notes["buses"] == ["Master", "Music"] and notes["tracks"] == 0
    assert notes["after"] == pytest.approx(notes["before"], abs=0.1) and notes["before"] > 0.3 and notes["pitch"] == 0.5


def test_the_music_goes_on_during_and_after_the_games_own_handler_of_an_exit(project):
    audio, notes, _ = project.trial("blending.the_games_handler_of_an_exit")
    assert notes["handler_ended"] > notes["handler_began"] and [1, 0] == gains(audio)


def test_freeing_a_listener_and_quitting_in_mid_fade_do_not_crash(project):
    assert project.trial("blending.free_and_quit_in_mid_fade")[0][-4800:].std() > 0.005
