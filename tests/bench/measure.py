"""Runs binhls and reads back what it measured. Every run is compared with qemu-arm's output."""

import json
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean
from typing import Any, TypeVar

ROOT = Path(__file__).resolve().parents[2]
BINHLS = ROOT / "build/binhls"
WORK = ROOT / "build/bench"
PLATFORMS = ("default", "fast-core")

Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Finished:
    output: bytes
    seconds: float  # of processor time, children included
    megabytes: float  # of the largest process, children included


@dataclass(frozen=True)
class Run:
    """One run's statistics, with those of its regions added up."""

    finished: Finished
    cycles: int
    offloads: int
    hardware_cycles: int
    stall_cycles: int
    overhead_cycles: int
    mappings: int
    mapping_instructions: int


@dataclass(frozen=True)
class Bundle:
    path: Path
    manifest: dict[str, Any]
    translation: Finished


@dataclass(frozen=True)
class Outcome:
    """A program in software and as a bundle on each platform."""

    software: Run
    bundle: Bundle  # on the default platform
    runs: dict[str, Run]

    def speedup(self, platform: str) -> float:
        return self.software.cycles / self.runs[platform].cycles


def execute(*command: str | Path, status: int = 0) -> Finished:
    """Runs a command, and ends the benchmark with its message if it ends with another status."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        child = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=errors)
        _, ending, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(ending)
        output.seek(0)
        errors.seek(0)
        if child.returncode != status:
            sys.exit(f"failed: {' '.join(map(str, command))}\n{errors.read().decode()}")
        return Finished(output.read(), usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def strip(program: Path, folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    execute("arm-none-eabi-strip", program, "-o", folder / program.name)
    return folder / program.name


def translate(program: Path, platform: str, label: str, *options: str) -> Bundle:
    # The folder has the program's name, so that both runs get the same argv[0].
    path = WORK / platform / label / f"{program.stem}.binhls"
    path.parent.mkdir(parents=True, exist_ok=True)
    finished = execute(BINHLS, "translate", program, "--platform", platform, "-o", path, *options)
    return Bundle(path, json.loads((path / "manifest.json").read_text()), finished)


def simulate(path: Path, *options: str, status: int = 0) -> Run:
    with tempfile.NamedTemporaryFile() as file:
        options = ("--no-compare", "--stats", file.name, *options)
        finished = execute(BINHLS, "run", path, *options, status=status)
        statistics = json.load(file)

    def total(key: str) -> int:
        return sum(int(region.get(key, 0)) for region in statistics["regions"])

    return Run(
        finished,
        statistics["cycles"],
        total("offloads"),
        total("hardware_cycles"),
        total("stall_cycles"),
        total("overhead_cycles"),
        total("mappings"),
        total("mapping_instructions"),
    )


def run_until(bundle: Bundle, cycles: int) -> Run:
    return simulate(bundle.path, "--max-cycles", str(cycles), status=128 + signal.SIGXCPU)


def run(program: Path, bundle: Bundle | None = None, arguments: Sequence[str] = ()) -> Run:
    """Runs the bundle under --check, or without one the program as it is."""
    path = bundle.path if bundle else program
    result = simulate(path, "--check", "--", *arguments)
    expected = execute("qemu-arm", program, *arguments).output
    if bundle and ".bare." not in program.name:
        patched = execute("qemu-arm", bundle.path / "program.elf", *arguments).output
        if patched != expected:
            sys.exit(f"without an accelerator, {path} does not print what {program} prints")
    if result.finished.output != expected:
        sys.exit(f"{path} does not print what {program} prints under qemu-arm")
    return result


def accelerate(program: Path, *options: str) -> Outcome:
    bundles = {each: translate(program, each, "optimised", *options) for each in PLATFORMS}
    runs = {each: run(program, bundle) for each, bundle in bundles.items()}
    return Outcome(run(program), bundles["default"], runs)


def in_parallel(measure: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return list(pool.map(measure, items))


def mean_cell(ratios: Iterable[float], digits: int = 2) -> str:
    return f"**{geometric_mean(ratios):.{digits}f}**"


def print_table(title: str, headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Prints Markdown. A heading that starts with '>' aligns its column to the right."""
    print(f"### {title}\n")
    print("| " + " | ".join(heading.lstrip(">") for heading in headings) + " |")
    print("|" + "|".join("---:" if heading[0] == ">" else "---" for heading in headings) + "|")
    for row in rows:
        print("| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |")
    print(flush=True)
