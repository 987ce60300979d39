"""Prints the tables of docs/results.md. `make bench TABLES="kernels host"` chooses among them."""

import argparse
import math
import signal
import subprocess
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import geometric_mean

from measure import (
    BINHLS,
    PLATFORMS,
    ROOT,
    Bundle,
    Run,
    execute,
    in_parallel,
    print_table,
    run,
    translate,
)

MEMORY_PORTS = 4
PAPER_KERNELS = ("wvec", "fir", "fir2dim", "n_complex_update", "mult32", "sobel", "idct")

# Oh and Kim's optimised pipelines over their ordered ones. Their text gives three of the figures,
# and the other four lie between the last two.
PAPER_RATIOS = {"fir": "1.15", "fir2dim": "1.73", "sobel": "3.02"}
PAPER_RANGE = "1.73 to 3.02"

# The seed and the size, in percent, of the input that is not profiled.
OTHER_INPUT = ("7", "70")


@dataclass(frozen=True)
class Bound:
    calls: int
    iterations: int  # in one call
    cycles: int  # for one iteration


@dataclass(frozen=True)
class Outcome:
    """A program in software and as a bundle on each platform."""

    software: Run
    bundle: Bundle  # on the default platform
    runs: dict[str, Run]

    def speedup(self, platform: str) -> float:
        return self.software.cycles / self.runs[platform].cycles


def read_bounds() -> dict[str, Bound]:
    bounds = {}
    for line in (ROOT / "tests/kernels/bounds.tsv").read_text().splitlines():
        if not line.startswith("#"):
            name, *numbers = line.split("\t")
            calls, iterations, recurrence, accesses = map(int, numbers)
            cycles = max(recurrence, math.ceil(accesses / MEMORY_PORTS))
            bounds[name] = Bound(calls, iterations, cycles)
    return bounds


def build_kernel(name: str, size: str = "") -> Path:
    target = f"build/kernels/{name}.bare.a32.O2{size}.elf"
    subprocess.run(["make", "-s", "--no-print-directory", target], cwd=ROOT, check=True)
    return ROOT / target


def accelerate(program: Path, *options: str) -> Outcome:
    bundles = {each: translate(program, each, "optimised", *options) for each in PLATFORMS}
    runs = {each: run(program, bundle) for each, bundle in bundles.items()}
    return Outcome(run(program), bundles["default"], runs)


@cache
def accelerate_kernel(name: str, size: str) -> Outcome:
    return accelerate(build_kernel(name, size), "--region", name)


def run_ordered(name: str, size: str) -> Run:
    program = build_kernel(name, size)
    return run(program, translate(program, "default", "ordered", "--region", name, "--ordered"))


def mean_cell(ratios: Iterable[float]) -> str:
    return f"**{geometric_mean(ratios):.2f}**"


def print_speedups(title: str, size: str) -> None:
    outcomes = in_parallel(lambda name: accelerate_kernel(name, size), PAPER_KERNELS)
    ordered = in_parallel(lambda name: run_ordered(name, size), PAPER_KERNELS)
    gains = [a.cycles / b.runs["default"].cycles for a, b in zip(ordered, outcomes, strict=True)]
    rows = [
        [
            f"`{name}`",
            f"{outcome.software.cycles:,}",
            f"{baseline.cycles:,}",
            f"{outcome.runs['default'].cycles:,}",
            *(f"{outcome.speedup(platform):.2f}" for platform in PLATFORMS),
            f"{gain:.2f}",
            PAPER_RATIOS.get(name, PAPER_RANGE),
        ]
        for name, outcome, baseline, gain in zip(
            PAPER_KERNELS, outcomes, ordered, gains, strict=True
        )
    ]
    means = [mean_cell(outcome.speedup(each) for outcome in outcomes) for each in PLATFORMS]
    rows.append(["**geometric mean**", "", "", "", *means, mean_cell(gains), ""])
    headings = (
        "Kernel",
        ">Software cycles",
        ">`--ordered` cycles",
        ">Optimised cycles",
        ">Speedup",
        ">On `fast-core`",
        ">Over `--ordered`",
        ">In the paper",
    )
    print_table(title, headings, rows)


def pipeline_row(name: str, bound: Bound) -> list[str]:
    outcome = accelerate_kernel(name, "")
    result = outcome.runs["default"]
    iterations = bound.calls * bound.iterations
    return [
        f"`{name}`",
        str(bound.cycles),
        f"{(result.hardware_cycles - result.stall_cycles) / iterations:.2f}",
        f"{result.hardware_cycles / iterations:.2f}",
        f"{result.hardware_cycles // bound.calls:,}",
        f"{result.offloads:,}",
        f"{result.overhead_cycles // result.offloads:,}" if result.offloads else "",
        f"{outcome.speedup('default'):.2f}",
    ]


def print_pipelines() -> None:
    headings = (
        "Kernel",
        ">Bound",
        ">Cycles per iteration",
        ">With stalls",
        ">Hardware cycles per call",
        ">Offloads",
        ">Overhead per offload",
        ">Speedup",
    )
    rows = in_parallel(lambda item: pipeline_row(*item), read_bounds().items())
    print_table("Pipelines against their bounds", headings, rows)


def corpus_programs() -> list[Path]:
    return sorted((ROOT / "build/corpus").glob("*.elf"))


def measure_corpus_program(program: Path) -> tuple[list[float], list[str]]:
    """Returns the speedups, and the cells that follow them."""
    outcome = accelerate(program, "--auto")
    other = (
        run(program, None, OTHER_INPUT).cycles / run(program, outcome.bundle, OTHER_INPUT).cycles
    )
    result, manifest = outcome.runs["default"], outcome.bundle.manifest
    on_core = result.cycles - result.hardware_cycles - result.overhead_cycles
    largest = max(manifest["left_out"], key=lambda candidate: candidate["share"], default=None)
    return [outcome.speedup("default"), other, outcome.speedup("fast-core")], [
        f"{max(0, 1 - on_core / outcome.software.cycles):.0%}",
        str(len(manifest["regions"])),
        f"{sum(region['luts'] for region in manifest['regions']):,}",
        f"{outcome.bundle.translation.seconds:.0f}",
        f"{outcome.bundle.translation.megabytes:.0f}",
        f"{largest['reason']} ({largest['share']:.0%})" if largest else "",
    ]


def print_corpus() -> None:
    programs = corpus_programs()
    measured = in_parallel(measure_corpus_program, programs)
    rows = [
        [f"`{program.stem}`", *(f"{ratio:.2f}" for ratio in ratios), *cells]
        for program, (ratios, cells) in zip(programs, measured, strict=True)
    ]
    columns = zip(*(ratios for ratios, _ in measured), strict=True)
    rows.append(["**geometric mean**", *map(mean_cell, columns), *[""] * 6])
    headings = (
        "Program",
        ">Speedup",
        ">On another input",
        ">On `fast-core`",
        ">Cycles moved",
        ">Regions",
        ">LUTs, estimated",
        ">`--auto` seconds",
        ">MB",
        "Why the largest other candidate stayed",
    )
    print_table("Debian's prebuilt libraries, with `translate --auto`", headings, rows)


def host_row(name: str) -> list[str]:
    program = build_kernel(name)
    yardstick = execute("qemu-arm", program).seconds
    bundle = translate(program, "default", "optimised", "--region", name)
    run(program, bundle)  # Leaves the compiled circuit in the cache.
    start = execute(BINHLS, "run", bundle.path, "--max-cycles", "1", status=128 + signal.SIGXCPU)
    row = [f"`{name}`"]
    for step in (bundle.translation, start):
        row += [f"{step.seconds:.2f}", f"{step.seconds / yardstick:.1f}", f"{step.megabytes:.0f}"]
    return row


def print_host() -> None:
    cost = (">Times `qemu-arm`", ">MB")
    headings = ("Kernel", ">`translate` seconds", *cost, ">Second start, seconds", *cost)
    print_table("Host time and memory", headings, [host_row(name) for name in PAPER_KERNELS])


TABLES: dict[str, Callable[[], None]] = {
    "kernels": lambda: print_speedups("Kernels, on data that fits the cache", ""),
    "pipelines": print_pipelines,
    "large": lambda: print_speedups("Kernels, on data ten times the cache", ".large"),
    "corpus": print_corpus,
    "host": print_host,
}


def main(names: Sequence[str]) -> None:
    for name in names or TABLES:
        TABLES[name]()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", choices=[[], *TABLES], metavar="|".join(TABLES))
    main(parser.parse_args().tables)
