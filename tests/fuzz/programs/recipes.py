"""The ways in which a batch is rewritten, as commands with holes."""

from collections.abc import Sequence
from random import Random
from typing import Any

TRANSLATE = "{binhls} translate {program} -o {bundle}"

# A profile comes from driver.c's training run, so the real run takes paths that it calls cold.
CHOICES = {
    "{regions} --always-offload": 7,
    "{regions} --always-offload -- train": 10,
    "{regions} -- train": 1,
    "--auto --exclude run_program -- train often": 0.5,
    "--auto --exclude run_program --always-offload -- train often": 0.5,
}

# The clock decides which operators share a step, and a small cache keeps the ports waiting.
VARIATIONS = {
    "": 10,
    "--ordered": 1,
    "--set fabric.logic_mhz=20": 1,
    "--set fabric.logic_mhz=150": 2,
    "--set dcache.size=512": 2,
}

Loop = dict[str, Any]  # as `binhls loops --json` prints it


def random_recipe(random: Random) -> str:
    parts = [
        random.choices(list(table), list(table.values()))[0] for table in (VARIATIONS, CHOICES)
    ]
    return " ".join(part for part in (TRANSLATE, *parts) if part)


def choose_loops(random: Random, entry: str, loops: Sequence[Loop]) -> list[Loop]:
    """Of one program's loops that ran: mostly the outermost, sometimes those of another depth."""
    usable = [loop for loop in loops if loop["translatable"] and loop["entries"]]
    usable = [loop for loop in usable if loop["name"].startswith(entry)] or usable
    depths = sorted({loop["depth"] for loop in usable})
    if not depths:
        return []
    depth = depths[0] if random.random() < 0.75 else random.choice(depths)
    level = [loop for loop in usable if loop["depth"] == depth]
    return sorted(level, key=lambda loop: (-loop["iterations"], loop["address"]))[:2]
