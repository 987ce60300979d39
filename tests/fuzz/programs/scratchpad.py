#!/usr/bin/env python3
"""Generates programs from seeds, places them in a scratchpad in every mode, and checks that no
result changes. The profile is of the driver's training run, and the full run is another input."""

import argparse
import json
import os
import re
import shutil
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

from batch import Batch, Failure, Settings
from fuzz import ROOT, batches_of, seed_range

SIZES = ("1K", "2K", "4K", "8K", "16K")
MODES = ("static", "paged", "evicting", "mmu")


def options_for(mode: str, random: Random) -> list[str]:
    if mode == "evicting":
        return ["--size", "16K", "--buffer", random.choice(("256", "384", "512")), "--page-all"]
    return ["--size", random.choice(SIZES), "--mode", mode]


def moved_seeds(bundle: Path) -> set[int]:
    units = json.loads((bundle / "spm/placement.json").read_text())["units"]
    names = [unit["name"] or "" for unit in units if unit["place"] in ("pinned", "paged")]
    return {int(match[1]) for name in names if (match := re.match(r"p(\d+)_", name))}


def compare(batch: Batch) -> Counter[str]:
    """Returns how many programs had code in the scratchpad, in each mode."""
    batch.build()
    binhls, emulator = batch.settings.binhls, batch.target.emulator
    expected = batch.execute("original", *emulator, batch.program)
    random = Random(f"scratchpad {batch.number}")
    run = [str(binhls), "run", str(batch.bundle), "--no-compare", "-q", "--max-cycles", "5G"]
    moved: Counter[str] = Counter()
    for mode in MODES:
        options = [*options_for(mode, random), "--platform", "no-dcache", "--", "train"]
        batch.execute(mode, binhls, "spm", batch.program, "-q", "-o", batch.bundle, *options)
        placement = json.loads((batch.bundle / "spm/placement.json").read_text())
        outputs = [batch.execute(mode, *run)]
        if mode == "mmu":
            outputs.append(batch.execute(mode, *run, "--set", "scratchpad.size=2K"))
        if batch.target.system != "bare":
            outputs.append(batch.execute(mode, *emulator, batch.bundle / "program.elf"))
        if any(output != expected for output in outputs):
            raise Failure(f"{mode} does not print what the original prints")
        # No generated program depends on where its stack is, so spm has no cause to leave it.
        if mode == "evicting" and batch.target.system != "bare" and not placement["stack_bytes"]:
            raise Failure(f"{mode} leaves the stack where it is")
        if mode == MODES[batch.number % len(MODES)]:
            batch.execute(f"{mode} in Verilator", *run, "--check", "--", "train")
        moved[mode] = len(moved_seeds(batch.bundle))
    return moved


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    option = parser.add_argument
    option("seeds", type=seed_range, help="one seed, or FIRST-LAST")
    option("--floats", action="store_true", help="other programs, with floating point")
    option("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    option("--binhls", type=Path, default=ROOT / "build/binhls")
    option("--work", type=Path, default=ROOT / "build/fuzz/scratchpad", help="keeps what fails")
    arguments = parser.parse_args()
    work = arguments.work.resolve()
    settings = Settings(arguments.binhls, work, "circuit", None, (), False, arguments.floats)

    def test(seeds: range) -> Counter[str]:
        batch = Batch(settings, seeds)
        try:
            moved = compare(batch)
        except Failure as failure:
            print(f"FAIL {batch}: {failure}\n  files: {batch.folder}", flush=True)
            return Counter(failed=len(seeds))
        shutil.rmtree(batch.folder)
        return moved

    with ThreadPoolExecutor(arguments.jobs) as pool:
        total = sum(pool.map(test, batches_of(arguments.seeds)), Counter[str]())
    counts = ", ".join(f"{total[mode]} {mode}" for mode in MODES)
    print(f"{len(arguments.seeds)} programs, {total['failed']} failed; with moved code: {counts}")
    return 1 if total["failed"] or not all(total[mode] for mode in MODES) else 0


if __name__ == "__main__":
    sys.exit(main())
