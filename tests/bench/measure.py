"""Runs binhls and reads back what it measured. Every run is compared with qemu-arm's output."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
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
    seconds: float
    megabytes: float  # of the largest process, children included


@dataclass(frozen=True)
class Run:
    """One run's statistics, with those of its regions added up."""

    cycles: int
    offloads: int
    hardware_cycles: int
    stall_cycles: int
    overhead_cycles: int


@dataclass(frozen=True)
class Bundle:
    path: Path
    manifest: dict[str, Any]
    translation: Finished


def execute(*command: str | Path, status: int = 0) -> Finished:
    """Runs a command, and ends the benchmark with its message if it ends with another status."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        child = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=errors)
        _, ending, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(ending)
        output.seek(0)
        errors.seek(0)
        if child.returncode != status:
            sys.exit(f"failed: {' '.join(map(str, command))}\n{errors.read().decode()}")
        return Finished(output.read(), seconds, usage.ru_maxrss / 1024)


def translate(program: Path, platform: str, label: str, *options: str) -> Bundle:
    # The folder has the program's name, so that both runs get the same argv[0].
    path = WORK / platform / label / f"{program.stem}.binhls"
    path.parent.mkdir(parents=True, exist_ok=True)
    finished = execute(BINHLS, "translate", program, "--platform", platform, "-o", path, *options)
    return Bundle(path, json.loads((path / "manifest.json").read_text()), finished)


def run(program: Path, bundle: Bundle | None = None, arguments: Sequence[str] = ()) -> Run:
    """Runs the bundle under --check, or without one the program as it is."""
    path = bundle.path if bundle else program
    with tempfile.NamedTemporaryFile() as file:
        options = ("--check", "--no-compare", "--stats", file.name)
        finished = execute(BINHLS, "run", path, *options, "--", *arguments)
        statistics = json.load(file)
    if finished.output != execute("qemu-arm", program, *arguments).output:
        sys.exit(f"{path} does not print what {program} prints under qemu-arm")

    def total(key: str) -> int:
        return sum(int(region[key]) for region in statistics["regions"])

    return Run(
        statistics["cycles"],
        total("offloads"),
        total("hardware_cycles"),
        total("stall_cycles"),
        total("overhead_cycles"),
    )


def in_parallel(measure: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return list(pool.map(measure, items))


def print_table(title: str, headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Prints Markdown. A heading that starts with '>' aligns its column to the right."""
    print(f"### {title}\n")
    print("| " + " | ".join(heading.lstrip(">") for heading in headings) + " |")
    print("|" + "|".join("---:" if heading[0] == ">" else "---" for heading in headings) + "|")
    for row in rows:
        print("| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |")
    print(flush=True)
