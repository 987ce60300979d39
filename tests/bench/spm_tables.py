"""Tables of `binhls spm` on tests/corpus, and its host time on a program of many functions."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from corpus_tables import OTHER_INPUT
from measure import (
    BINHLS,
    WORK,
    bundle_path,
    execute,
    in_parallel,
    kept,
    mean_cell,
    print_table,
    run_compared,
)

PLATFORM = ("--platform", "no-dcache")
CACHE = ("--set", "icache.size=8K")
SPLIT_CACHES = ("--set", "icache.size=4K", "--set", "dcache.size=4K")
FUNCTIONS = 2000


@dataclass(frozen=True)
class Cost:
    time: float
    energy: float
    memory_energy: float

    def over(self, base: "Cost") -> "Cost":
        return Cost(
            self.time / base.time,
            self.energy / base.energy,
            self.memory_energy / base.memory_energy,
        )


@cache
def measure(program: Path, path: Path, arguments: Sequence[str], *options: str) -> Cost:
    statistics = run_compared(program, path, arguments, *options).statistics
    return Cost(statistics["cycles"], statistics["energy_nj"], statistics["memory_energy_nj"])


@cache
def place(program: Path, label: str, *options: str) -> Path:
    path = bundle_path(program, "spm", label)
    execute(BINHLS, "spm", program, "--size", "8K", *PLATFORM, "-q", "-o", path, *options)
    return path


def against_cache(program: Path, bundle: Path, arguments: Sequence[str] = ()) -> Cost:
    base = measure(program, program, arguments, *PLATFORM, *CACHE)
    return measure(program, bundle, arguments).over(base)


def placement(bundle: Path) -> dict[str, Any]:
    return dict(json.loads((bundle / "spm/placement.json").read_text()))


def print_ratios(title: str, headings: Sequence[str], rows: dict[str, list[float]]) -> None:
    digits = [1 if heading.endswith(", KB") else 3 for heading in headings]
    cells = [
        [name, *(f"{ratio:.{places}f}" for ratio, places in zip(ratios, digits, strict=True))]
        for name, ratios in rows.items()
    ]
    means = list(map(mean_cell, zip(*rows.values(), strict=True), digits))
    print_table(title, ["Program", *headings], [*cells, ["**Geometric mean**", *means]])


@kept
def main_row(program: Path) -> list[float]:
    static = against_cache(program, place(program, "static", "--mode", "static"))
    ratios = [static.time]
    for mode in ("paged", "mmu"):
        bundle = place(program, mode, "--mode", mode)
        cost = against_cache(program, bundle)
        ratios += [cost.time, cost.energy if mode == "paged" else cost.memory_energy]
        ratios.append(against_cache(program, bundle, OTHER_INPUT).time)
    return ratios


def print_spm(programs: Sequence[Path]) -> None:
    headings = [">Static: time", ">Paged: time", ">Energy", ">Time on another input"]
    headings += [">MMU: time", ">Memory energy", ">Time on another input"]
    rows = dict(zip((each.stem for each in programs), in_parallel(main_row, programs), strict=True))
    print_ratios("An 8 KB scratchpad over an 8 KB four-way instruction cache", headings, rows)


def size_by_the_paper(bundle: Path) -> int:
    """The least multiple of 512 bytes at which the densest units have 90% of the fetches."""
    record = placement(bundle)
    units = sorted(record["units"], key=lambda unit: -unit["fetches"] / unit["bytes"])
    left = 0.9 * sum(each["fetches"] for each in [*units, *record["unmovable"]])
    size = 0
    for unit in units:
        if left > 0:
            left, size = left - unit["fetches"], size + unit["bytes"]
    return size + -size % 512


def as_the_paper(program: Path, size: int) -> list[float]:
    """`spm` itself compares with the cache of equal area."""
    options = ("--size", str(size), "--code-only", "-o", bundle_path(program, "spm", "paper"))
    report = execute(BINHLS, "spm", program, *PLATFORM, *options).output.decode()
    ((time, energy),) = re.findall(r"^scratchpad.* (\S+) +(\S+) +\S+$", report, re.MULTILINE)
    return [float(time), float(energy)]


@kept
def context_row(program: Path) -> list[float]:
    static = place(program, "static-code", "--mode", "static", "--code-only")
    paged = against_cache(program, place(program, "paged-code", "--code-only"))
    both = against_cache(program, place(program, "kept", "--keep-cache", *CACHE))
    split = measure(program, program, (), *PLATFORM, *SPLIT_CACHES)
    base = measure(program, program, (), *PLATFORM, *CACHE)
    size = size_by_the_paper(static)
    return [
        against_cache(program, static).time,
        paged.time,
        paged.energy,
        size / 1024,
        *as_the_paper(program, size),
        both.time,
        split.over(base).time,
        split.over(base).energy,
    ]


def print_spm_context(programs: Sequence[Path]) -> None:
    headings = [">Code only, static: time", ">Code only, paged: time", ">Energy"]
    headings += [">The paper's size, KB", ">Time", ">Energy"]
    headings += [">Cache kept: time", ">4 KB + 4 KB caches: time", ">Energy"]
    ratios = in_parallel(context_row, programs)
    rows = dict(zip((each.stem for each in programs), ratios, strict=True))
    print_ratios("Other ways to spend the area", headings, rows)


def many_functions(count: int) -> Path:
    """All of them run, in phases, and some far more often than others."""
    lines = ["#include <stdio.h>", "static volatile unsigned sink;"]
    for i in range(count):
        lines.append(
            f"__attribute__((noipa)) unsigned f{i}(unsigned x) {{ for (int k = {i * 7 % 23}; "
            f"k >= 0; k--) x = x * {2 * i + 3}u + (x >> {i % 13 + 1}); return sink += x; }}"
        )
    lines.append("int main(void) { unsigned x = 1;")
    for first in range(0, count, 50):
        calls = " ".join(f"x = f{i}(x);" for i in range(first, min(first + 50, count)))
        lines.append(f"for (int n = 0; n < {1 + first % 37}; n++) {{ {calls} }}")
    lines.append('printf("%u\\n", x); return 0; }')
    source = WORK / "spm" / "functions.c"
    source.parent.mkdir(parents=True, exist_ok=True)
    source.write_text("\n".join(lines))
    execute("arm-linux-gnueabihf-gcc", "-O1", "-static", source, "-o", source.with_suffix(".elf"))
    return source.with_suffix(".elf")


def print_spm_host() -> None:
    program = many_functions(FUNCTIONS)
    rows = []
    for mode in ("static", "paged", "mmu"):
        path = bundle_path(program, "spm", mode)
        options = ("--size", "8K", "--mode", mode, "-o", path)
        finished = execute(BINHLS, "spm", program, *PLATFORM, *options)
        measure(program, path, ())
        units = len(placement(path)["units"])
        rows.append([mode, f"{units:,}", f"{finished.seconds:.1f}", f"{finished.megabytes:.0f}"])
    title = f"All of `spm` on {FUNCTIONS:,} functions"
    print_table(title, ["Mode", ">Units", ">Seconds", ">MB"], rows)
