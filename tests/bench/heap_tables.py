"""The tables of docs/heap.md: evolved allocators beside others, and the cost of the search."""

import json
from pathlib import Path
from typing import Any

from measure import (
    BINHLS,
    ROOT,
    WORK,
    Finished,
    bundle_path,
    execute,
    kept,
    mean_cell,
    print_table,
    run_compared,
)

FOLDER = WORK / "heap"
OTHER_INPUT = "1"  # a driver's seed; the search sees seed 0
RIVALS = ("kingsley", "tlsf")
OPERATIONS = (100_000, 1_000_000)


def patch(program: Path, label: str, *options: str) -> tuple[Path, Finished]:
    bundle = bundle_path(program, "heap", label)
    return bundle, execute(BINHLS, "heap", program, "-o", bundle, *options)


def measure(program: Path, path: Path) -> dict[str, float]:
    statistics = run_compared(program, path, [OTHER_INPUT]).statistics
    return dict(statistics["heap"], program_cycles=statistics["cycles"])


@kept
def measure_all(program: Path) -> dict[str, dict[str, float]]:
    paths = {"own": program}
    paths |= {rival: patch(program, rival, "--allocator", rival)[0] for rival in RIVALS}
    paths["evolved"] = patch(program, "evolved")[0]
    return {name: measure(program, path) for name, path in paths.items()}


def print_heap(only: str) -> None:
    folder = ROOT / "build/corpus/heap"
    execute(ROOT / "tests/corpus/build.sh", folder, "heap_programs.tsv")
    results = {path.stem: measure_all(path) for path in sorted(folder.glob(f"{only}*.elf"))}
    keys = ("peak_bytes", "accesses", "energy_nj", "cycles", "program_cycles")
    print_table(
        "Allocators, on another input than the traced one",
        ("Program", "Allocator", ">Peak bytes", ">Accesses", ">nJ", ">Cycles", ">Program's cycles"),
        [
            [program if name == "own" else "", name, *(f"{usage[key]:,.0f}" for key in keys)]
            for program, usages in results.items()
            for name, usage in usages.items()
        ],
    )
    columns = {
        ">Memory / Kingsley": ("peak_bytes", "kingsley"),
        ">Accesses / Kingsley": ("accesses", "kingsley"),
        ">Energy / Kingsley": ("energy_nj", "kingsley"),
        ">Cycles / own": ("cycles", "own"),
        ">Memory / own": ("peak_bytes", "own"),
        ">Program's cycles / own": ("program_cycles", "own"),
    }
    ratios = {
        program: [usages["evolved"][key] / usages[rival][key] for key, rival in columns.values()]
        for program, usages in results.items()
    }
    rows = [[program, *(f"{ratio:.3f}" for ratio in row)] for program, row in ratios.items()]
    means = [mean_cell(column) for column in zip(*ratios.values(), strict=True)]
    print_table("The evolved allocator's share", ("Program", *columns), [*rows, ["Mean", *means]])


def search_row(program: Path, operations: int) -> list[str]:
    bundle, finished = patch(program, "search", "--", str(operations))
    record: dict[str, Any] = json.loads((bundle / "heap.json").read_text())
    return [
        f"{record['operations']:,}",
        f"{record['search']['tried']:,}",
        f"{finished.seconds:.1f}",
        f"{finished.megabytes:.0f}",
    ]


def print_heap_search() -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    program = FOLDER / "churn.elf"
    source = ROOT / "tests/programs/heap/churn.c"
    execute("arm-linux-gnueabihf-gcc", "-O2", "-static", source, "-o", program)
    print_table(
        "`heap` on long traces",
        (">Operations", ">Allocators tried", ">CPU seconds", ">MB"),
        [search_row(program, operations) for operations in OPERATIONS],
    )
