"""Tables of `translate --auto` on tests/corpus."""

import json
import os
import re
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from measure import (
    BINHLS,
    ROOT,
    WORK,
    Bundle,
    execute,
    in_parallel,
    kept,
    mean_cell,
    print_table,
    run,
    run_without_accelerator,
    strip,
    translate,
)

# The seed and the size, in percent, of the input that is not profiled.
OTHER_INPUT = ("7", "70")

LUTS_IN_RAM = 6  # whose place it takes


@kept
def choose_regions(program: Path) -> Bundle:
    """Compiling the model counts, and Verilator's runtime only once. Runs get the same model."""
    own = WORK / "cache"
    shutil.rmtree(own / "binhls/models", ignore_errors=True)
    bundle = translate(program, "default", "auto", "--auto", cache=own)
    usual = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "binhls/models"
    usual.mkdir(parents=True, exist_ok=True)
    for model in own.glob("binhls/models/*.so"):
        if not (usual / model.name).exists():
            shutil.copy(model, usual)
    return bundle


def choose_in_turn(programs: Sequence[Path]) -> None:
    """`--auto` is timed, and two at once slow each other down."""
    for program in programs:
        choose_regions(program)


@kept
def speedup_in_trial(program: Path, platform: str, label: str) -> float:
    """`--auto` ends with a checked run in Verilator, which must give the original's output."""
    bundle = translate(program, platform, label, "--auto", "--json")
    run_without_accelerator(program, bundle)
    if not bundle.manifest["regions"]:
        return 1.0
    report = json.loads(bundle.translation.output)["translate"]
    return float(report["original_cycles"] / report["cycles"])


def main_reason(bundle: Bundle) -> str:
    """The kind of reason that keeps most cycles on the core, and its hottest candidate."""
    kinds: dict[str, list[dict[str, Any]]] = {}
    for candidate in bundle.manifest["left_out"]:
        kind = candidate["reason"].partition("]")[0].lstrip("[")
        kinds.setdefault(kind, []).append(candidate)
    if not kinds:
        return ""
    kind = max(kinds, key=lambda kind: sum(each["share"] for each in kinds[kind]))
    hottest = max(kinds[kind], key=lambda each: each["share"])
    return f"`{kind}`, as in `{hottest['name'] or hottest['address']}` ({hottest['share']:.1%})"


def estimated(bundle: Bundle, resource: str) -> int:
    return sum(int(region[resource]) for region in bundle.manifest["regions"])


def estimated_luts(bundle: Bundle) -> int:
    """The manifest has the regions' share. The rest is what `--auto` sets aside for the shell."""
    (shell,) = re.findall(r"SHELL_LUTS = (\d+)", (ROOT / "hls/circuit/area.c").read_text())
    return estimated(bundle, "luts") + int(shell) if bundle.manifest["regions"] else 0


@kept
def measure_program(program: Path) -> tuple[list[float], list[str]]:
    """Returns the speedups, and the cells that follow them."""
    bundle = choose_regions(program)
    software, result = run(program), run(program, bundle)
    speedups = [
        software.cycles / result.cycles,
        run(program, None, OTHER_INPUT).cycles / run(program, bundle, OTHER_INPUT).cycles,
        speedup_in_trial(strip(program, WORK / "stripped"), "default", "auto-stripped"),
        speedup_in_trial(program, "fast-core", "auto"),
    ]
    on_core = result.cycles - result.hardware_cycles - result.overhead_cycles
    print(program.stem, *(f"{speedup:.2f}" for speedup in speedups), file=sys.stderr)
    if min(speedups) < 0.99:
        sys.exit(f"--auto has made {program} slower")
    return speedups, [
        f"{max(0, 1 - on_core / software.cycles):.0%}",
        str(len(bundle.manifest["regions"])),
        f"{estimated_luts(bundle):,}",
        f"{bundle.translation.seconds:.0f}",
        f"{bundle.translation.megabytes:.0f}",
        main_reason(bundle),
    ]


def print_corpus(programs: Sequence[Path]) -> None:
    choose_in_turn(programs)
    measured = in_parallel(measure_program, programs)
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
        ">Stripped",
        ">On `fast-core`",
        ">Cycles moved",
        ">Regions",
        ">LUTs, estimated",
        ">`--auto` seconds",
        ">MB",
        "Why the rest stayed",
    )
    print_table("Debian's prebuilt libraries, with `translate --auto`", headings, rows)


def shell_luts(bundle: Bundle) -> int:
    """Yosys's count for the shell alone, with the stream engines and the divider that it has."""
    rtl = bundle.path / "rtl"
    top = (rtl / "accelerator.sv").read_text()
    settings = re.findall(r"\.(STREAM_PORTS|DIVIDES)\((.*?)\)", top)
    sources = [*sorted(rtl.glob("shell/*.sv"), key=lambda path: "_pkg" not in path.name)]
    sources += rtl.glob("stream/*.sv")
    script = (
        f"chparam {' '.join(f'-set {name} {value}' for name, value in settings)} shell; "
        "synth_ecp5 -nowidelut -top shell -run :check; stat"
    )
    log = execute("yosys", "-f", "verilog -sv", "-p", script, *sources).output.decode()
    cells = {name: int(count) for name, count in re.findall(r"(\w+) +(\d+)\n", log)}
    return cells["LUT4"] + 2 * cells["CCU2C"] + LUTS_IN_RAM * cells.get("TRELLIS_DPR16X4", 0)


@kept
def area_row(program: Path) -> list[str]:
    bundle = choose_regions(program)
    if not bundle.manifest["regions"]:
        return [f"`{program.stem}`", "0", "0", "", "0", "0", "0"]
    execute(BINHLS, "synth", bundle.path)
    summary = json.loads((bundle.path / "netlists/summary.json").read_text())
    shell = shell_luts(bundle)
    estimate = estimated(bundle, "luts")
    count = summary["luts"] + LUTS_IN_RAM * summary["lut_rams"] - shell
    return [
        f"`{program.stem}`",
        f"{estimate:,}",
        f"{count:,}",
        f"{estimate / count - 1:+.0%}",
        f"{shell:,}",
        str(estimated(bundle, "multipliers")),
        str(summary["multipliers"]),
    ]


def print_area(programs: Sequence[Path]) -> None:
    choose_in_turn(programs)
    headings = (
        "Program",
        ">Regions' LUTs, estimated",
        ">By Yosys",
        ">Error",
        ">The shell's",
        ">Multipliers, estimated",
        ">By Yosys",
    )
    print_table("The area estimate against Yosys", headings, in_parallel(area_row, programs))
