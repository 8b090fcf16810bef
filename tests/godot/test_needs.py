"""What games ask of the director."""

import numpy as np
import pytest

RATE = 48000


def gains(audio, frame=0):
    return list(audio[int(frame) - 1] / 0.25)


def against(noise, audio):
    """The audio from its first sound, over the noise that loops in it."""
    start = np.flatnonzero(audio.any(axis=1))[0]
    return start, audio[start:] / np.resize(noise, audio[start:].shape)


def test_a_routed_bus_plays_on_its_own_godot_bus_in_step_to_the_sample(project, noise):
    audio, notes, output = project.trial("needs.routes", errors=1)
    start, gain = against(noise, audio)
    routed, together = (int(notes[mark]) - start for mark in ("routed", "together"))
    assert np.allclose(gain[:routed], 1.5, atol=1e-3) and "cannot route 'laed'" in output
    assert np.allclose(gain[together - 4800 : together], 2, atol=1e-3) and np.allclose(gain[-4800:], 1.5, atol=1e-3)


def test_the_heard_position_is_smooth_never_runs_backwards_and_agrees_with_the_signals(project):
    _, notes, _ = project.trial("needs.heard_position")
    places, mixed, signals = zip(*notes["places"])
    totals = np.array([place["total_beats"] for place in places])
    assert np.diff(totals).min() >= 0 and len(set(totals)) > 3 * len(set(mixed))
    assert all(int(total) == max(count - 1, 0) for total, count in zip(totals, signals)) and totals[-1] > 10
    assert all((place["bar"], place["beat"]) == (bar, beat) for bar, beat, place in notes["beats"])
    seconds = np.array([place["seconds"] for place in places])
    assert np.allclose((seconds - totals / 4 + 1) % 2, 1, atol=0.03)


def test_a_latency_offset_delays_the_signals(project):
    audio, notes, _ = project.trial("needs.latency_offset")
    assert notes["marker"] - np.flatnonzero(audio[:, 0])[0] >= 1.3 * RATE


def test_autoplay_start_state_volume_and_a_seek_by_number(project):
    audio, notes, _ = project.trial("needs.ways_to_start")
    assert not audio[: int(notes["waiting"])].any() and gains(audio) == pytest.approx([0, 0.5], abs=1e-3)
    assert notes["segments"][0] == "both" and notes["sought"] and 1.6 < notes["seconds"] < 2


def test_a_start_state_is_heard_from_the_first_sample(project):
    audio, notes, _ = project.trial("needs.a_start_state_is_heard_from_the_first_sample")
    assert list(notes) == ["right"]
    assert not audio[:, 0].any() and np.trim_zeros(audio[:, 1])[0] == 0.25


def test_pitch_is_followed_as_speed_and_stays_out_of_saves(project):
    _, notes, _ = project.trial("needs.pitch")
    assert notes["doubled"]["seconds"] == pytest.approx(2 * notes["doubled"]["frame"] / RATE, abs=1e-3)
    assert notes["speeds"] == [0.75, 1.5] and notes["restored"] == [0.5, 1]


def test_the_music_sounds_from_an_emitter(project):
    audio, notes, _ = project.trial("needs.emitters")
    left, right, near, far = (gains(audio, notes.get(mark, 0)) for mark in ("left", "right", "near", "far"))
    assert left[0] > 0.3 and left[1] < 0.01 and right == pytest.approx(left[::-1], abs=1e-3)
    assert near[0] > 0.3 and far[0] == pytest.approx(near[0] / 2, abs=0.01)


def test_no_frame_is_lost_when_an_emitter_comes_and_goes(project, noise):
    _, gain = against(noise, project.trial("needs.an_emitter_comes_and_goes")[0])
    assert np.count_nonzero(np.abs(np.diff(gain[:, 0])) > 0.01) <= 2
    assert gain.min() < 0.6 and np.allclose(gain[-4800:], 1)


def test_a_director_that_is_moved_plays_on(project, noise):
    _, gain = against(noise, project.trial("needs.reparenting")[0])
    assert len(gain) > RATE and np.allclose(gain, 1)


def test_finished_fires_once_when_the_tail_has_died_away(project):
    audio, notes, _ = project.trial("needs.finishing")
    assert sorted(name for name, *_ in notes["signals"]) == ["director", "ended", "player"]
    assert [name for name, *_ in notes["signals"] if name != "player"] == ["ended", "director"]
    heard = {name: frame for name, frame, playing in notes["signals"] if not playing}
    sound = np.flatnonzero(audio[:, 0])
    assert sound[-1] - sound[0] > RATE and heard["ended"] < sound[-1] <= min(heard["director"], heard["player"]) + 64


def test_a_score_loads_by_its_uid_and_a_wrong_tag_is_said_once(project):
    _, notes, output = project.trial("needs.names")
    assert notes["uid"].startswith("uid://") and notes["tags"] == [True, True, False, False]
    assert output.count("does not use the tag 'Nihgt'") == 1
