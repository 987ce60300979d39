"""Tables of the kernels in tests/kernels."""

import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import fmean

from measure import (
    PLATFORMS,
    ROOT,
    Bundle,
    Outcome,
    Run,
    accelerate,
    execute,
    in_parallel,
    mean_cell,
    print_table,
    run,
    run_until,
    translate,
)

MEMORY_PORTS = 4
PAPER_KERNELS = ("wvec", "fir", "fir2dim", "n_complex_update", "mult32", "sobel", "idct")
FLOAT_KERNELS = ("saxpy", "float_fir", "fft", "float_matrix_product")

# Oh and Kim's optimised pipelines over their ordered ones. Their text gives three of the figures,
# and the other four lie between the last two.
PAPER_RATIOS = {"fir": "1.15", "fir2dim": "1.73", "sobel": "3.02"}
PAPER_RANGE = "1.73 to 3.02"


@dataclass(frozen=True)
class Bound:
    calls: int
    iterations: int  # in one call
    cycles: int  # for one iteration


def read_bounds() -> dict[str, Bound]:
    bounds = {}
    for line in (ROOT / "tests/kernels/bounds.tsv").read_text().splitlines():
        if not line.startswith("#"):
            name, *numbers = line.split("\t")
            calls, iterations, recurrence, accesses = map(int, numbers)
            cycles = max(recurrence, math.ceil(accesses / MEMORY_PORTS))
            bounds[name] = Bound(calls, iterations, cycles)
    return bounds


def build_kernel(name: str, size: str = "", isa: str = "") -> Path:
    isa = isa or ("vfp" if name in FLOAT_KERNELS else "a32")
    target = f"build/kernels/{name}.bare.{isa}.O2{size}.elf"
    execute("make", "-C", ROOT, target)
    return ROOT / target


@cache
def accelerate_kernel(name: str, size: str) -> Outcome:
    return accelerate(build_kernel(name, size), "--region", name)


def run_ordered(name: str, size: str) -> Run:
    program = build_kernel(name, size)
    return run(program, translate(program, "default", "ordered", "--region", name, "--ordered"))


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


def allowance(bundle: Bundle, result: Run) -> float:
    """The target for an offload's overhead, as a mean over the run's offloads."""
    targets = [
        40 + 2 * int(region["live_values"]) + 12 * len(region["edges"])
        for region in bundle.manifest["regions"]
    ]
    return fmean(targets, [int(region["offloads"]) for region in result.statistics["regions"]])


def pipeline_row(name: str, bound: Bound) -> list[str]:
    outcome = accelerate_kernel(name, "")
    result = outcome.runs["default"]
    cold = run_until(outcome.bundle, result.cycles // 4)
    overhead = (result.overhead_cycles - cold.overhead_cycles) / (result.offloads - cold.offloads)
    iterations = bound.calls * bound.iterations
    return [
        f"`{name}`",
        str(bound.cycles),
        f"{(result.hardware_cycles - result.stall_cycles) / iterations:.2f}",
        f"{result.hardware_cycles / iterations:.2f}",
        f"{result.hardware_cycles // bound.calls:,}",
        f"{result.offloads:,}",
        f"{overhead:.0f}",
        f"{allowance(outcome.bundle, result):.0f}",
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
        ">Warm overhead",
        ">Its target",
        ">Speedup",
    )
    rows = in_parallel(lambda item: pipeline_row(*item), read_bounds().items())
    print_table("Pipelines against their bounds", headings, rows)


def float_row(name: str) -> list[str]:
    outcomes = (
        accelerate_kernel(name, ""),
        accelerate(build_kernel(name, isa="a32"), "--region", name),
    )
    iterations = read_bounds()[name].calls * read_bounds()[name].iterations
    row = [f"`{name}`"]
    for outcome in outcomes:
        row += [f"{outcome.runs['default'].hardware_cycles / iterations:.2f}"]
        row += [f"{outcome.speedup(platform):.2f}" for platform in PLATFORMS]
    return row


def print_floats() -> None:
    headings = [
        f">{build}, {figure}"
        for build in ("VFP", "Soft-float")
        for figure in ("cycles per iteration", "speedup", "on `fast-core`")
    ]
    print_table(
        "Floating-point kernels", ("Kernel", *headings), in_parallel(float_row, FLOAT_KERNELS)
    )


def peer_row(line: str) -> list[str]:
    name, calls, theirs, tool = line.split("\t")
    program = build_kernel(name)
    bundle = translate(program, "default", "peers", "--region", name, "--profile")
    result = run(program, bundle)
    ours = result.hardware_cycles // int(calls)
    speedup = run(program).cycles / result.cycles
    return [
        f"`{name}`",
        f"{ours:,}",
        f"{int(theirs):,}",
        tool,
        f"{ours / int(theirs):.2f}",
        f"{speedup:.2f}",
    ]


def print_peers() -> None:
    lines = (ROOT / "tests/kernels/peers.tsv").read_text().splitlines()
    rows = in_parallel(peer_row, [line for line in lines if not line.startswith("#")])
    headings = (
        "Kernel",
        ">Hardware cycles per call",
        ">HLS from source",
        "By",
        ">Ratio",
        ">Speedup",
    )
    print_table("Beside HLS from source", headings, rows)


def host_row(name: str) -> list[str]:
    program = build_kernel(name)
    yardstick = execute("qemu-arm", program).seconds
    bundle = accelerate_kernel(name, "").bundle  # whose run has left its model in the cache
    row = [f"`{name}`"]
    for step in (bundle.translation, run_until(bundle, 1).finished):
        row += [f"{step.seconds:.2f}", f"{step.seconds / yardstick:.1f}", f"{step.megabytes:.0f}"]
    return row


def print_host() -> None:
    cost = (">Times `qemu-arm`", ">MB")
    headings = ("Kernel", ">`translate` seconds", *cost, ">Second start, seconds", *cost)
    print_table("Host time and memory", headings, [host_row(name) for name in PAPER_KERNELS])
