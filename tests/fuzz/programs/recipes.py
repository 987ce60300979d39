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
    "--clock 20": 1,
    "--clock 75": 1,
    "--clock 150": 1,
    "--set dcache.size=512": 2,
}

# Fewer streams and shorter intervals make loops split; without a CCA, groups run one by one.
GEOMETRIES = {
    "": 6,
    "--ordered": 1,
    "--hints none": 1,
    "--hints height": 1,
    "--set veal.ccas=0 --set veal.load_streams=4 --set veal.store_streams=2 "
    "--set veal.float_units=1 --set veal.float_registers=6": 2,
    "--set veal.ccas=2 --set veal.integer_units=4 --set veal.registers=32 "
    "--set veal.max_interval=32 --set veal.code_cache=2": 4,
}

Loop = dict[str, Any]  # as `binhls loops --json` prints it


def random_recipe(random: Random, target: str) -> str:
    tables = (GEOMETRIES if target == "veal" else VARIATIONS, CHOICES)
    parts = [random.choices(list(table), list(table.values()))[0] for table in tables]
    return " ".join(part for part in (TRANSLATE, f"--target {target}", *parts) if part)


def random_sharing(random: Random, has_floats: bool) -> str:
    """Options that make circuits smaller, each with a space before it."""
    units = ("", " --shared-fpu") if has_floats else ("", "", " --set fabric.multipliers=4")
    return random.choice(units) + random.choice(("", " --shared-callees"))


def choose_innermost(loops: Sequence[Loop]) -> list[Loop]:
    """The loop accelerator takes few nests."""
    usable = [loop for loop in loops if loop["translatable"] and loop["entries"]]
    outer = {loop["parent"] for loop in loops}
    inner = [loop for loop in usable if loop["address"] not in outer]
    return sorted(inner, key=lambda loop: (-loop["iterations"], loop["address"]))[:3]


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
