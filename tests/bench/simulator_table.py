"""The speed of the timed core on tests/corpus, beside qemu-arm, which counts no cycles."""

from collections.abc import Sequence
from pathlib import Path

from measure import execute, mean_cell, print_table, run_compared

REPEATS = 3  # the fastest counts


def print_simulator(programs: Sequence[Path]) -> None:
    rows, rates, ratios = [], [], []
    for program in programs:
        runs = [run_compared(program, program, ()) for _ in range(REPEATS)]
        seconds = min(run.finished.seconds for run in runs)
        yardstick = min(execute("qemu-arm", program).seconds for _ in range(REPEATS))
        millions = runs[0].statistics["instructions"] / 1e6
        rates.append(millions / seconds)
        ratios.append(seconds / yardstick)
        cells = (f"{millions:.1f}", f"{seconds:.2f}", f"{rates[-1]:.0f}", f"{ratios[-1]:.1f}")
        rows.append([f"`{program.stem}`", *cells])
    rows.append(["**geometric mean**", "", "", mean_cell(rates, 0), mean_cell(ratios, 1)])
    headings = (">Million instructions", ">Seconds", ">Million a second", ">Times `qemu-arm`")
    print_table("The timed simulator, its start included", ("Program", *headings), rows)
