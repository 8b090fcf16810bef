"""What each format costs to load, to play and to wake, at the usual size and at ten times it."""

import time

import numpy as np

from mixers import measure, median
from music import BIN, KINDS, LOOP_SECONDS, SECONDS, Workload, heading, output, row


def playing() -> None:
    columns = ["Load, ms", "CPU, µs a second", "MB", "With no cache", "MB"]
    heading("By format", "Format", "Stems", *columns)
    for kind in KINDS:
        for stems in (8, 80):
            score = [Workload(stems, stems, kind).score()]
            names = ["Attacca"] if "PCM" in kind else ["Attacca", "Attacca, no cache"]
            costs = [median([measure(name, score, stems) for _ in range(3 if stems == 8 else 1)]) for name in names]
            cells = [figure for cost in costs for figure in (cost.cpu, cost.megabytes)]
            row(kind if stems == 8 else "", stems, costs[0].load * SECONDS / 1000, *cells, *[""] * (4 - len(cells)))
    memory = np.ones(1 << 27, np.int64)
    began = time.process_time()
    np.bitwise_or.reduce(memory)
    speed = memory.nbytes / (time.process_time() - began)
    print(
        f"\nOne core reads {speed / 1e9:.0f} GB/s: {8 * 48000 * 4 / speed * 1e6:.0f} µs for a second of 8 16-bit stems."
    )


def waking() -> None:
    cases = [("cached", 128), ("foreseen", 128), ("cold", 512)]
    heading("Waking", "Format", "Stems", *(f"{case.capitalize()}, {block} frames" for case, block in cases))
    for kind in KINDS:
        for stems in (16, 160):
            score = Workload(stems, stems, kind).score("hush", 0)
            row(
                kind if stems == 16 else "",
                stems,
                *(float(output(BIN / "attacca_wake", score, block, case)) for case, block in cases),
            )


def light_codec() -> None:
    def samples(score: object) -> "np.ndarray[tuple[int], np.dtype[np.float32]]":
        output(
            BIN / "attacca",
            "render",
            score,
            "--seconds",
            LOOP_SECONDS,
            "-o",
            take := source.score().with_suffix(".wav"),
        )
        return np.fromfile(take, np.float32)[-2 * 48000 * LOOP_SECONDS :]

    source = Workload(8, 8)
    exact = samples(source.score())
    heading("The light codec", "`--codec`", "kbit/s a stem", "Signal to error, dB", "CPU with no cache, µs a second")
    for options in ("vorbis", "light --quality 0", "light", "light --quality 10", "flac", "keep"):
        bank = source.bank("--codec", *options.split())
        error = float(np.std(samples(bank) - exact))
        accuracy = 20 * float(np.log10(np.std(exact) / error)) if error else "exact"
        cost = median([measure("Attacca, no cache", [bank], 8) for _ in range(3)])
        row(f"`{options}`", bank.stat().st_size / LOOP_SECONDS / 1000, accuracy, cost.cpu)
