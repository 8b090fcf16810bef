import pytest
import soundfile

STEMS = ("AmbientPad", "Bass", "Drums", "Melody")
BARS = 8


@pytest.fixture(scope="session")
def stems(root):
    """Eight bars at 120 BPM of some of the demo's stems, and their rate. Each is faded so that it loops cleanly."""
    music = {}
    for name in STEMS:
        audio, rate = soundfile.read(root / f"examples/music/{name}.ogg")
        audio = audio[: 2 * BARS * rate]
        for frame in range(200):
            audio[[frame, -1 - frame]] *= frame / 200
        music[name.lower()] = audio
    return music, rate
