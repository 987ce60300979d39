"""Runs binhls and reads back what it measured. Every run is compared with qemu-arm's output."""

import hashlib
import inspect
import json
import os
import pickle
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from statistics import geometric_mean
from typing import Any, ParamSpec, TypeVar

ROOT = Path(__file__).resolve().parents[2]
BINHLS = ROOT / "build/binhls"
WORK = ROOT / "build/bench"
PLATFORMS = ("default", "fast-core")

Item = TypeVar("Item")
Result = TypeVar("Result")
Arguments = ParamSpec("Arguments")


@dataclass(frozen=True)
class Finished:
    output: bytes
    seconds: float  # of processor time, children included
    megabytes: float  # of the largest process, children included


@dataclass(frozen=True)
class Run:
    """One run's statistics, with those of its regions added up."""

    finished: Finished
    statistics: dict[str, Any]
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


def kept(measure: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Keeps results in build/bench, so that tables share them and a stopped benchmark resumes.

    One is measured anew when binhls, a file among its arguments or its script has changed.
    """

    @wraps(measure)
    def recall(*arguments: Arguments.args, **named: Arguments.kwargs) -> Result:
        call = repr((measure.__module__, measure.__name__, arguments, named))
        record = WORK / "kept" / hashlib.sha256(call.encode()).hexdigest()
        sources = [BINHLS, Path(__file__), Path(inspect.getfile(measure))]
        sources += [each for each in arguments if isinstance(each, Path)]
        version = [hashlib.sha256(source.read_bytes()).digest() for source in sources]
        result: Result
        if record.exists():
            with record.open("rb") as file:
                if pickle.load(file) == version:
                    result = pickle.load(file)
                    return result
            record.unlink()
        result = measure(*arguments, **named)
        record.parent.mkdir(parents=True, exist_ok=True)
        draft = record.with_suffix(".draft")
        draft.write_bytes(pickle.dumps(version) + pickle.dumps(result))
        draft.replace(record)
        return result

    return recall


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


def bundle_path(program: Path, group: str, label: str) -> Path:
    # The folder has the program's name, so that all its runs get the same argv[0].
    (WORK / group / label).mkdir(parents=True, exist_ok=True)
    return WORK / group / label / f"{program.stem}.binhls"


def translate(
    program: Path, platform: str, label: str, *options: str, cache: Path | None = None
) -> Bundle:
    path = bundle_path(program, platform, label)
    binhls = ("env", f"XDG_CACHE_HOME={cache}", BINHLS) if cache else (BINHLS,)
    finished = execute(*binhls, "translate", program, "--platform", platform, "-o", path, *options)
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
        statistics,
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


def expect_output(program: Path, arguments: Sequence[str], finished: Finished, of: Path) -> None:
    if finished.output != execute("qemu-arm", program, *arguments).output:
        sys.exit(f"{of} does not print what {program} prints under qemu-arm")


def run_compared(program: Path, path: Path, arguments: Sequence[str], *options: str) -> Run:
    """Runs the program or a bundle of it."""
    result = simulate(path, *options, "--", *arguments)
    expect_output(program, arguments, result.finished, path)
    return result


def run_without_accelerator(program: Path, bundle: Bundle, arguments: Sequence[str] = ()) -> None:
    patched = bundle.path / "program.elf"
    expect_output(program, arguments, execute("qemu-arm", patched, *arguments), patched)


def run(program: Path, bundle: Bundle | None = None, arguments: Sequence[str] = ()) -> Run:
    """Runs the bundle under --check, or without one the program as it is."""
    if bundle and ".bare." not in program.name:
        run_without_accelerator(program, bundle, arguments)
    return run_compared(program, bundle.path if bundle else program, arguments, "--check")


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
