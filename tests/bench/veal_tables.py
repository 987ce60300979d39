"""Tables of `translate --auto --target veal`."""

from collections.abc import Sequence
from pathlib import Path

from kernel_tables import PAPER_KERNELS, build_kernel
from measure import Bundle, Run, in_parallel, kept, mean_cell, print_table, run, translate

# The largest that the control format can describe, but for units that four ports could not feed.
UNLIMITED = {
    "ccas": 4,
    "integer_units": 12,
    "registers": 64,
    "max_interval": 32,
    "load_streams": 32,
    "store_streams": 16,
    "store_generators": 4,
}
# About the most whose LUTs fit the fabric; docs/results.md has its area.
FITTING = {
    "integer_units": 4,
    "registers": 32,
    "max_interval": 32,
    "load_streams": 32,
    "store_streams": 16,
    "float_units": 1,
    "float_registers": 8,
}
HINTS = {"static": (), "height": ("--hints", "height"), "none": ("--hints", "none")}
VARIANTS = HINTS | {
    name: tuple(f"--set=veal.{key}={value}" for key, value in geometry.items())
    for name, geometry in (("unlimited", UNLIMITED), ("fitting", FITTING))
}


@kept
def measure(program: Path, variant: str) -> tuple[Bundle, Run]:
    options = ("--auto", "--target", "veal", *VARIANTS[variant])
    bundle = translate(program, "default", f"veal-{variant}", *options)
    return bundle, run(program, bundle)


def mapping_cell(runs: Sequence[Run]) -> str:
    mappings = sum(each.mappings for each in runs)
    return f"{sum(each.mapping_instructions for each in runs) // mappings:,}" if mappings else ""


def count_loops(bundle: Bundle) -> tuple[int, int, int]:
    """Hot innermost loops that map, those that do not, and moved ones at their least interval."""
    regions = bundle.manifest["regions"]
    tags = [each["reason"].partition("]")[0].lstrip("[") for each in bundle.manifest["left_out"]]
    unprofitable = tags.count("no-gain")
    refused = len(tags) - unprofitable - tags.count("nest") - tags.count("short")
    least = sum(all("least" not in loop["limit"] for loop in each["loops"]) for each in regions)
    return len(regions) + unprofitable, refused, least


def print_veal(title: str, programs: Sequence[Path], variants: Sequence[str]) -> None:
    def speedups(program: Path) -> list[float]:
        software = run(program).cycles
        return [software / measure(program, each)[1].cycles for each in variants]

    def loop_cells(chosen: Sequence[Path]) -> list[str]:
        bundles = [measure(program, "static")[0] for program in chosen]
        mapped, refused, least = map(sum, zip(*map(count_loops, bundles), strict=True))
        moved = sum(len(bundle.manifest["regions"]) for bundle in bundles)
        costs = [mapping_cell([measure(each, kind)[1] for each in chosen]) for kind in hints]
        return [f"{mapped} of {mapped + refused}", f"{least} of {moved}", *costs]

    hints = [each for each in variants if each in HINTS]
    ratios = in_parallel(speedups, programs)
    rows = [
        [
            f"`{program.stem.removesuffix('.bare.a32.O2')}`",
            *(f"{ratio:.2f}" for ratio in own),
            *loop_cells([program]),
        ]
        for program, own in zip(programs, ratios, strict=True)
    ]
    rows.append(["**all**", *map(mean_cell, zip(*ratios, strict=True)), *loop_cells(programs)])
    headings = (
        "Program",
        *(f">Speedup, {each}" for each in variants),
        ">Hot loops that map",
        ">Moved at the least interval",
        *(f">Instructions to map, {each}" for each in hints),
    )
    print_table(title, headings, rows)


def print_veal_kernels() -> None:
    programs = [build_kernel(name) for name in PAPER_KERNELS]
    print_veal("Kernels on the loop accelerator", programs, [*HINTS, "unlimited"])


def print_veal_corpus(programs: Sequence[Path]) -> None:
    print_veal("The corpus on the loop accelerator", programs, ["static", "fitting"])
