#!/usr/bin/env python3
"""Shows that the checks can fail: builds a copy of binhls with each of these faults in turn."""

import argparse
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
COPY = ROOT / "build/fuzz/faults"
FUZZ = ROOT / "tests/fuzz/programs/fuzz.py"
SEEDS = "0-1999"
PROGRAMS = {
    "interpreter": ("--engine", "interpreter"),
    "verilator": ("--engine", "verilator"),
    "veal": ("--target", "veal"),
    "veal floats": ("--target", "veal", "--floats"),
}


@dataclass(frozen=True)
class Fault:
    name: str
    check: str  # one kind of generated PROGRAMS, or a unit test
    path: str
    right: str  # occurs once, however it is laid out
    wrong: str


FAULTS = (
    Fault(
        "sbc loses its borrow in a tie",
        "interpreter",
        "translator/arm/lift_alu.c",
        "emit(lifter, OP_OR, emit(lifter, OP_ULT, a, b), tie_lost)",
        "emit(lifter, OP_ULT, a, b)",
    ),
    Fault(
        "a stack slot is not written back",
        "interpreter",
        "translator/analysis/exits.c",
        "if (!slot->is_written)",
        "if (!slot->is_written || s == 0)",
    ),
    Fault(
        "no guard keeps a pointer off promoted slots",
        "interpreter",
        "translator/analysis/trespass.c",
        "if (guard->checks_slots)",
        "if (false)",
    ),
    Fault(
        "an overlap of one byte is missed",
        "dependence_test",
        "translator/analysis/overlap.c",
        "b->to - 1 - a->from",
        "b->to - 2 - a->from",
    ),
    Fault(
        "a range is one iteration short",
        "verilator",
        "translator/analysis/ranges.c",
        "sweep = fold_binary(graph, OP_MUL, bound->count, size)",
        "sweep = fold_binary(graph, OP_MUL, fold_with(graph, OP_ADD, bound->count, -1), size)",
    ),
    Fault(
        "the slack is one iteration too long",
        "verilator",
        "translator/analysis/dependence.c",
        "OP_ADD, moves, 1",
        "OP_ADD, moves, 2",
    ),
    Fault(
        "token edges between iterations are dropped",
        "verilator",
        "hls/circuit/ordering.c",
        "if (distance == ALIAS_UNKNOWN)",
        "if (distance == ALIAS_UNKNOWN && later->op == OP_STORE)",
    ),
    Fault(
        "a store does not wait for the loop's decision",
        "verilator",
        "hls/circuit/schedule.c",
        "MAX(certain, loads_known)",
        "loads_known",
    ),
    Fault(
        "the address comparison is a byte short",
        "verilator",
        "hls/circuit/watch.c",
        "lengths - 1",
        "lengths - 2",
    ),
    Fault(
        "the Verilog shifts in zeros for the sign",
        "verilator",
        "hls/circuit/expression.c",
        "$signed(%s) >>> %s",
        "%s >> %s",
    ),
    Fault(
        "a token edge holds one token too many",
        "verilator",
        "rtl/dataflow/token_edge.sv",
        "< 32'(slack_i)",
        "<= 32'(slack_i)",
    ),
    Fault(
        "a loop's control is not reset",
        "verilator",
        "rtl/dataflow/loop_control.sv",
        "phase_q <= '0;",
        "",
    ),
    Fault(
        "a shared multiplier takes one operand twice",
        "verilator",
        "hls/circuit/multiplier_pool.c",
        "return side ^ (",
        "return side & (",
    ),
    Fault(
        "the stub does not restore the flags",
        "interpreter",
        "translator/rewrite/stub_frame.c",
        "load_indirect(frame, from_context, changed,",
        "load_indirect(frame, from_context & LOCATIONS_REGISTERS, changed,",
    ),
    Fault(
        "a store of the loop accelerator does not wait for the gate",
        "veal",
        "runtime/veal/hinter.h",
        "op->code == VEAL_STORE || op->is_result",
        "op->is_result",
    ),
    Fault(
        "an operand of the loop accelerator misses a shift",
        "veal",
        "rtl/veal/veal_read.sv",
        "shifts[index] ? below : index",
        "shifts[index] && index[0] ? below : index",
    ),
    Fault(
        "the loop accelerator raises exceptions against their predicate",
        "veal floats",
        "rtl/veal/veal_float.sv",
        "|| c_i[0] != detail_i[veal_pkg::DETAIL_NEGATED]",
        "|| 1'b1",
    ),
)


class Escape(Exception):
    """The fault was not shown to be caught."""


def run(*command: str | Path, folder: Path = ROOT) -> tuple[bool, str]:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    return done.returncode == 0, done.stdout + done.stderr


def build(tree: Path, target: str) -> Path:
    is_built, log = run("make", "-s", f"build/{target}", folder=tree)
    if not is_built:
        raise Escape(f"it does not build:\n{log}")
    return tree / "build" / target


def copy_tree() -> None:
    """With the objects, so that only the faulty file is compiled again."""
    shutil.rmtree(COPY, ignore_errors=True)
    shutil.copytree(ROOT, COPY, ignore=shutil.ignore_patterns(".git", "build"))
    for folder in list(COPY.iterdir()):
        if (ROOT / "build" / folder.name).is_dir():
            shutil.copytree(ROOT / "build" / folder.name, COPY / "build" / folder.name)


def catch_by_programs(kind: str) -> str:
    options = (*PROGRAMS[kind], "--first-failure", "--jobs=1", f"--work={COPY}/build/programs")
    _, log = run(FUZZ, SEEDS, *options, "--binhls", build(COPY, "binhls"))
    failure = re.search(r"^FAIL .*?: (.*?)\n  files: .*/(\d+-\d+)$", log, re.MULTILINE | re.DOTALL)
    if not failure:
        raise Escape(f"seeds {SEEDS} pass")
    if not run(FUZZ, failure[2], *options, "--resume", "--binhls", build(ROOT, "binhls"))[0]:
        raise Escape(f"seeds {failure[2]} fail without it too")
    return f"seeds {failure[2]}: {failure[1].splitlines()[0]}"


def catch_by_unit_test(name: str) -> str:
    _, log = run(build(COPY, f"tests/unit/{name}"))
    failure = re.search(r"^\[  FAILED  \] (\w+)$", log, re.MULTILINE)
    if not failure:
        raise Escape(f"{name} passes")
    if not run(build(ROOT, f"tests/unit/{name}"))[0]:
        raise Escape(f"{name} fails without it too")
    return f"{name}: {failure[1]}"


def catch(fault: Fault) -> str:
    path = COPY / fault.path
    source = path.read_text() if path.exists() else ""
    pattern = r"\s*".join(map(re.escape, fault.right.split()))
    faulty, count = re.subn(pattern, lambda _: fault.wrong, source)
    if count != 1:
        raise Escape(f"{fault.path} has '{fault.right}' {count} times, so update the fault")
    path.write_text(faulty)
    try:
        return (catch_by_programs if fault.check in PROGRAMS else catch_by_unit_test)(fault.check)
    finally:
        path.write_text(source)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="tries only the faults with one in their names")
    words = parser.parse_args().words or [""]
    faults = [fault for fault in FAULTS if any(word in fault.name for word in words)]
    copy_tree()
    caught = 0
    for fault in faults:
        try:
            verdict = catch(fault)
            caught += 1
        except Escape as escape:
            verdict = f"NOT CAUGHT: {escape}"
        print(f"{fault.name} ({fault.path})\n    {verdict}", flush=True)
    print(f"{caught} of {len(faults)} faults caught")
    return 0 if 0 < caught == len(faults) else 1


if __name__ == "__main__":
    sys.exit(main())
