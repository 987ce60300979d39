"""The table of docs/boards.md for kernels that are scheduled for a fast clock."""

import json
import re
import sys
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

from kernel_tables import PAPER_KERNELS, build_kernel
from measure import BINHLS, ROOT, Bundle, execute, in_parallel, kept, print_table, run, translate

FAST_MHZ = 100


@cache
def find_router() -> str:
    tools = json.loads(execute(BINHLS, "doctor", "--json").output)["tools"]
    path: str | None = next(tool["path"] for tool in tools if tool["name"] == "nextpnr-ecp5")
    return path or sys.exit("nextpnr-ecp5 is not installed; run `scripts/setup --boards`")


def route_alone(bundle: Bundle) -> Any:
    """nextpnr's report on the accelerator between registers, mapped as by plain `synth`."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        harness = ROOT / "tests/bench/routed_accelerator.sv"
        for source in (*sorted(bundle.path.rglob("*.sv")), harness):
            # The regions' templates all go into one file.
            with (folder / f"{source.parents[1].name}_{source.name}").open("a") as file:
                file.write(source.read_text())
        sources = sorted(folder.iterdir(), key=lambda path: (not path.stem.endswith("_pkg"), path))
        switches = sum(len(region["edges"]) for region in bundle.manifest["regions"])
        script = (
            f"read_verilog -sv {' '.join(source.name for source in sources)}; "
            f"chparam -set SWITCHES {max(switches, 1)} routed_accelerator; "
            "synth_ecp5 -nowidelut -top routed_accelerator -run :check; check -assert; "
            "blackbox =A:whitebox; write_json netlist.json"
        )
        options = (
            f"--45k --package CABGA381 --speed 6 --freq {FAST_MHZ} --seed 1 --timing-allow-fail "
            "--placer-heap-timingweight 30 --json netlist.json --report report.json"
        )
        # The wheel has a /tmp of its own, so all names are relative.
        execute("env", "-C", folder, "yosys", "-q", "-p", script)
        execute("env", "-C", folder, find_router(), *options.split())
        return json.loads((folder / "report.json").read_text())


def slowest_path(report: Any) -> str:
    """What the slowest path between two registers crosses."""
    path = next(
        each["path"]
        for each in report["critical_paths"]
        if "posedge" in each["from"] and "posedge" in each["to"]
    )
    if any(re.fullmatch(r"P\d+", part["from"]["port"]) for part in path):
        return "a multiplier"
    nets = " ".join(part.get("net", "") for part in path)
    return "the shell" if "shell." in nets or "relay" in nets else "a region's logic"


@kept
def fast_row(name: str, program: Path) -> list[str]:
    bundle = translate(program, "default", "fast", "--region", name, "--clock", str(FAST_MHZ))
    cycles = run(program, bundle).cycles
    report = route_alone(bundle)
    (clock,) = report["fmax"].values()
    return [
        f"`{name}`",
        f"{cycles:,}",
        f"{run(program).cycles / cycles:.2f}",
        f"{clock['achieved']:.2f}",
        slowest_path(report),
    ]


def print_fast_kernels() -> None:
    headings = ("Kernel", ">Cycles", ">Speedup", ">MHz", "The slowest path crosses")
    rows = in_parallel(lambda name: fast_row(name, build_kernel(name)), PAPER_KERNELS)
    print_table(f"Kernels for {FAST_MHZ} MHz", headings, rows)
