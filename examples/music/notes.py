"""The notes of the example music. Times and lengths are in quarter notes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

# General MIDI programs, counted from 0, and the keys of its drum kit.
CELESTA, GLOCKENSPIEL, BELLS, ORGAN, BASS_GUITAR = 8, 9, 14, 19, 33
TREMOLO, HARP, TIMPANI, STRINGS, SLOW_STRINGS = 44, 46, 47, 48, 49
CHOIR, TRUMPET, TROMBONE, TUBA, HORN, BRASS, FLUTE, WARM_PAD, TAIKO = 52, 56, 57, 58, 60, 61, 73, 89, 116
KIT = -1
KICK, SNARE, HAT, LOW_TOM, OPEN_HAT, MID_TOM, HIGH_TOM, CRASH = 36, 38, 42, 43, 46, 47, 50, 49


@dataclass(frozen=True)
class Note:
    start: float
    length: float
    pitch: int
    velocity: int


@dataclass
class Player:
    program: int
    notes: list[Note]
    pan: int = 64
    volume: int = 100


@dataclass
class Piece:
    tempo: float
    length: float
    # The loudness of the finished file, as RMS in dB.
    level: float
    players: list[Player] = field(default_factory=list)
    # A piece that loops by its own loop points repeats this much of its opening, with its tail folded in.
    folded: float = 0


def pitch(name: str) -> int:
    """The key number of a name such as Bb4."""
    accidental = {"#": 1, "b": -1}.get(name[1], 0)
    return 12 * (int(name[-1]) + 1) + "C.D.EF.G.A.B".index(name[0]) + accidental


def line(text: str, velocity: int, start: float = 0, shift: int = 0, legato: float = 0.97) -> list[Note]:
    """Reads "A4:1.5 D5+F5:.5 r:1": names, joined by + in a chord, and a length. Bar lines are for the reader."""
    notes = []
    for word in text.replace("|", " ").split():
        names, length = word.split(":")
        if names != "r":
            # Long notes lean in a little.
            weight = velocity + round(4 * min(float(length), 2)) - 4
            notes += [Note(start, float(length) * legato, pitch(name) + shift, weight) for name in names.split("+")]
        start += float(length)
    return notes


def hits(pattern: str, key: int, velocity: int, start: float, step: float = 0.25, ring: float = 0.2) -> list[Note]:
    """Reads a row of steps: X is an accent, x a stroke, o a ghost note."""
    strength = {"X": 1.0, "x": 0.8, "o": 0.5}
    return [
        Note(start + n * step, ring, key, round(velocity * strength[mark]))
        for n, mark in enumerate(pattern)
        if mark in strength
    ]


def figure(tones: Sequence[int], order: str, start: float, step: float, velocity: int, ring: float) -> list[Note]:
    """Plays a chord's tones in the given order. A ! accents the note after it, and a dot is a rest."""
    notes, accent = [], 0
    for mark in order:
        if mark == "!":
            accent = 20
            continue
        if mark != ".":
            notes.append(Note(start, ring, tones[int(mark)], velocity + accent))
        start, accent = start + step, 0
    return notes


def roll(key: int, start: float, length: float, first: int, last: int, step: float = 0.125) -> list[Note]:
    count = round(length / step)
    return [Note(start + n * step, step, key, round(first + (last - first) * n / count)) for n in range(count)]


# The field: sixteen bars in D minor. Each chord is a bass note and three voices that move by step.
CHORDS = {
    "Dm": "D2 F3 A3 D4",
    "Bb": "Bb1 F3 Bb3 D4",
    "F": "F2 F3 A3 C4",
    "C": "C2 E3 G3 C4",
    "Gm": "G1 G3 Bb3 D4",
    "A": "A1 E3 A3 C#4",
}
PROGRESSION = "Dm Bb F C Dm Bb Gm A Bb C Dm F Gm Dm Bb A"
THEME = """
    A4:1.5 D5:.5 E5:1 F5:1 | F5:1.5 E5:.5 D5:2 | C5:1.5 F5:.5 G5:1 A5:1 | G5:2 E5:1 C5:.75 r:.25 |
    A4:1.5 D5:.5 E5:1 F5:1 | Bb5:1.5 A5:.5 F5:1 D5:1 | G5:1 F5:.5 E5:.5 D5:1 Bb4:1 | C#5:1.5 D5:.5 E5:1.5 r:.5 |
    F5:1 Bb5:1 D6:1.5 C6:.5 | C6:1.5 Bb5:.5 G5:1 E5:1 | F5:1 A5:1 D6:1.5 C6:.5 | C6:1 A5:2.5 r:.5 |
    Bb5:1.5 A5:.5 G5:1 D5:1 | A5:1.5 G5:.5 F5:1 D5:1 | D5:1 F5:1 G5:1 F5:1 | E5:3 r:1
"""
HORN_ANSWER = """
    D4:3 A3:1 | Bb3:2 D4:1 F4:1 | A4:3 F4:1 | E4:2 G4:2 | F4:3 D4:1 | D4:2 F4:2 | Bb3:2 D4:1 G4:1 | E4:2 C#4:2 |
    D4:2 F4:2 | E4:2 G4:2 | A4:2 F4:2 | F4:2 C4:1 F4:1 | G4:2 Bb4:2 | F4:2 A4:2 | F4:2 D4:2 | C#4:2 E4:1.5 r:.5
"""


def field_bars() -> Iterator[tuple[int, float, int, list[int]]]:
    """Each bar's number, start, bass note and voices."""
    for bar, name in enumerate(PROGRESSION.split()):
        bass, *voices = map(pitch, CHORDS[name].split())
        yield bar, 4.0 * bar, bass, voices


def field_drums() -> list[Player]:
    kit, taiko = [], []
    for bar, start, _, _ in field_bars():
        fill = bar % 4 == 3
        kit += hits("X..x..X...x..x.." if bar % 2 else "X..x..X.X.x.....", KICK, 112, start)
        kit += hits("....X..o.o......" if fill else "....X..o.o..X..o", SNARE, 104, start)
        kit += hits("X.xoX.xoX.xo" + ("...." if fill else "X..."), HAT, 76, start)
        kit += hits("x", CRASH, 104, start, ring=2) if bar % 4 == 0 else []
        if fill:
            kit += figure([HIGH_TOM, MID_TOM, LOW_TOM], "!01!22", start + 3, 0.25, 88, 0.2)
        else:
            kit += hits("x", OPEN_HAT, 76, start + 3.5)
        taiko += hits("X.....x.....x.x." if fill else "X.....x.....x...", pitch("D3"), 108, start, ring=1)
    return [Player(KIT, kit), Player(TAIKO, taiko, volume=80)]


def field_stems() -> dict[str, Piece]:
    pad: list[Note] = []
    harp, bass_line, ostinato, violins, stabs, choir = (pad.copy() for _ in range(6))
    for bar, start, bass, voices in field_bars():
        high = [voice + 12 for voice in voices]
        pad += [Note(start, 4, tone, 64) for tone in [bass + 12, *voices]]
        harp += figure([bass + 12, bass + 19, *voices[1:], *high[:2]], "!01234543", start, 0.5, 62, 1.5)
        groove = "!0..0..!0.0.1.!2.1." if bar % 4 == 3 else "!0..0..!0...0.!0.2."
        bass_line += figure([bass, bass + 7, bass + 12], groove, start, 0.25, 84, 0.45)
        ostinato += figure(voices, "!201!201!21", start, 0.5, 74, 0.3)
        violins += [Note(start, 4, tone, 56 + 3 * (bar % 4) + 8 * (bar // 8)) for tone in high[1:]]
        for tone in [bass + 12, *voices]:
            stabs += hits("X..x..X." if bar % 2 == 0 else "X....xx.", tone, 100, start, 0.5, 0.35)
        choir += [Note(start, 4, tone, 84) for tone in [bass + 12, voices[2], *high]]

    def stem(level: float, *players: Player) -> Piece:
        return Piece(120, 64, level, list(players), folded=8)

    return {
        "AmbientPad": stem(-25, Player(WARM_PAD, pad, volume=78), Player(HARP, harp, pan=42, volume=120)),
        "Bass": stem(-25, Player(BASS_GUITAR, bass_line)),
        "Drums": stem(-24, *field_drums()),
        "Strings": stem(-26, Player(STRINGS, ostinato, pan=86), Player(SLOW_STRINGS, violins, pan=36, volume=84)),
        "Brass": stem(-25, Player(HORN, line(HORN_ANSWER, 98), pan=46), Player(BRASS, stabs, pan=84, volume=80)),
        "Melody": stem(-24, Player(FLUTE, line(THEME, 88), pan=70), Player(CELESTA, line(THEME, 50), 56, 60)),
        "Choir": stem(-23, Player(CHOIR, choir)),
    }


# The boss: sixteen bars of 2+2+3/8 in E Phrygian, after a pickup of three eighths.
BOSS_ROOTS = "E2 E2 F2 E2 E2 E2 D2 F2 A2 A2 G2 F2 E2 F2 D2 F2"
BOSS_THEME = """
    E4:2 B4:1.5 | G4:1 F4:1 E4:1.5 | F4:2 C5:1.5 | B4:3 r:.5 |
    E4:2 B4:1.5 | E5:1 D5:1 B4:1.5 | D5:1 A4:1 F4:1.5 | A4:1 G4:1 F4:1 r:.5 |
    A4:2 E5:1.5 | C5:1 B4:1 A4:1.5 | B4:2 D5:1.5 | C5:1 A4:1 F5:1.5 |
    E5:2 B4:1.5 | C5:2 F5:1.5 | F5:1 D5:1 A4:1.5 | F4:1.75
"""


def boss() -> Piece:
    pickup, bar_length = 1.5, 3.5
    rush = line("B2:.5 C3:.5 D3:.5", 104, legato=0.7)
    riff, organ, timpani = list(rush), [], line("B2:.5 B2:.5 B2:.5", 96)
    kit = figure([HIGH_TOM, MID_TOM, LOW_TOM], "!00!11!22", 0, 0.25, 84, 0.2)
    for bar, name in enumerate(BOSS_ROOTS.split()):
        start, root = pickup + bar * bar_length, pitch(name)
        # The pickup of the next pass takes over the end of the last bar.
        kept = 4 if bar == 15 else 7
        third = 4 if name[0] in "FG" else 3
        riff += figure([root, root + 12, root + 7], "!00!10!201", start, 0.5, 92, 0.35)[:kept]
        organ += [Note(start, kept / 2, root + step, 84) for step in (12, 19, 24, 24 + third)]
        timpani += hits("X...x.."[:kept], root, 116, start, 0.5, 1)
        kit += hits("XxX.Xxx"[:kept], KICK, 112, start, 0.5) + hits("..X..oX"[:kept], SNARE, 108, start, 0.5)
        kit += hits("XxXxXxx"[:kept], HAT, 80, start, 0.5)
        kit += hits("X", CRASH, 100, start, ring=2) if bar % 4 == 0 else []
    players = [
        Player(STRINGS, riff, pan=84, volume=118),
        Player(BASS_GUITAR, [Note(n.start, n.length, n.pitch - 12, n.velocity) for n in riff], volume=84),
        Player(ORGAN, organ, pan=52, volume=66),
        Player(TRUMPET, line(BOSS_THEME, 104, pickup), pan=72, volume=96),
        Player(TROMBONE, line(BOSS_THEME, 108, pickup, -12), pan=48),
        Player(CHOIR, line(BOSS_THEME, 100, pickup), volume=88),
        Player(TIMPANI, timpani, volume=110),
        Player(KIT, kit, volume=104),
    ]
    return Piece(150, pickup + 16 * bar_length, -19, players)


def bridge() -> Piece:
    """Two bars that climb from the field's D minor to the dominant of the boss's E."""
    climb = "D3+A3+F4:2 D3+Bb3+G4:2 | C3+C4+A4:2 B2+D#4+B4:1.6"
    players = [
        Player(TREMOLO, line(climb, 100), pan=44),
        Player(TROMBONE, line("D3:2 Bb2:2 | C3:2 B2+F#3:1.6", 104), pan=80),
        Player(TUBA, line("D2:2 Bb1:2 | C2:2 B1:1.6", 96)),
        Player(TIMPANI, hits("X...x...", pitch("D2"), 116, 0, 0.5, 1) + roll(pitch("B2"), 4, 2.75, 50, 108)),
        Player(KIT, hits("X", CRASH, 100, 0, ring=2) + roll(SNARE, 3, 3.75, 30, 96)),
    ]
    return Piece(120, 8, -21, players)


def victory() -> Piece:
    """The theme's opening, turned to D major."""
    call = "A4:.333 A4:.333 A4:.334 D5:1 E5:.5 F5:.5 G5:1 | A5:2.5"
    chords = "D3+A3+F#4:2 Bb2+Bb3+F4:1 C3+C4+E4:1 | D3+A3+D4+F#4:2.5"
    players = [
        Player(TRUMPET, line(call, 108, legato=0.9), pan=72),
        Player(BRASS, line(chords, 100), pan=50),
        Player(STRINGS, line(chords, 92, shift=12), pan=40, volume=84),
        Player(TIMPANI, line("D2:2 Bb2:1 C3:1 D2:2", 112)),
        Player(GLOCKENSPIEL, line("D6:.25 F#6:.25 A6:.25 D7:1", 76, 4), pan=90, volume=70),
        Player(KIT, hits("x...X", CRASH, 104, 0, 1, 2) + roll(SNARE, 3, 1, 50, 100)),
    ]
    return Piece(120, 6.5, -19, players)


def treasure() -> Piece:
    """Only D, G, A and C, so that it sits on any chord of the field."""
    sparkle = "D5:.25 G5:.25 A5:.25 C6:.25 D6:.25 G6:.25 A6:1.5"
    players = [
        Player(HARP, line(sparkle, 100, legato=3), pan=50),
        Player(CELESTA, line(sparkle, 92, legato=2), pan=80),
        Player(BELLS, line("D5:3", 70), volume=70),
    ]
    return Piece(120, 3, -26, players)


def pieces() -> dict[str, Piece]:
    return {**field_stems(), "boss": boss(), "bridge": bridge(), "victory": victory(), "treasure": treasure()}
