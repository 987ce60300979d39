"""Builds a batch of programs into one ELF file, rewrites it, and compares four runs of it."""

import json
import re
import shlex
import shutil
import subprocess
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random
from time import perf_counter
from typing import Any

import c_loops
import csmith
import instructions
from program import Program, batch_source, prefix_of
from targets import random_target

HERE = Path(__file__).resolve().parent
BATCH_SIZE = 20
TIMEOUT_SECONDS = 600
MAX_CYCLES = "50000000"  # for each program, and far more than any needs
REGIONS = "{binhls} translate {program} -o {bundle} --always-offload {regions}"

# Successive batches take these in turn, so that a short range of seeds has every generator.
GENERATORS = ("loops", "instructions", "csmith", *("loops",) * 8, "instructions", *("loops",) * 8)


@dataclass(frozen=True)
class Settings:
    binhls: Path
    work: Path
    rewrite: str | None
    engines: Sequence[str]


@dataclass
class Outcome:
    offloaded: list[int] = field(default_factory=list)
    in_software: list[int] = field(default_factory=list)
    failures: list[tuple[int, int, str]] = field(default_factory=list)  # first seed, last, why
    seconds: Counter[str] = field(default_factory=Counter)

    def add(self, other: "Outcome") -> None:
        self.offloaded += other.offloaded
        self.in_software += other.in_software
        self.failures += other.failures
        self.seconds.update(other.seconds)


class Failure(Exception):
    pass


class Refusal(Exception):
    """The rewriting command declined, as it may. Its message names a reason in brackets."""


class Batch:
    """Seeds with one quotient by BATCH_SIZE. That alone decides how they are built, so a program
    is the same whether it runs alone or with others."""

    def __init__(self, settings: Settings, seeds: range) -> None:
        self.settings, self.seeds = settings, seeds
        self.number = seeds[0] // BATCH_SIZE
        random = Random(f"batch {self.number}")
        self.generator = GENERATORS[self.number % len(GENERATORS)]
        self.target = random_target(random)
        if self.generator == "instructions":
            self.target = replace(self.target, compiler="gcc")
        self.rewrite = settings.rewrite or REGIONS + " --ordered" * (random.random() < 0.1)
        self.folder = settings.work / f"{seeds[0]}-{seeds[-1]}"
        self.program, self.bundle = self.folder / "batch.elf", self.folder / "batch.binhls"
        self.seconds: Counter[str] = Counter()

    def __str__(self) -> str:
        return f"{self.generator}, {self.target}"

    def execute(self, step: str, *command: str | Path) -> str:
        """Keeps the command in the batch's folder, for whoever looks into a failure."""
        with (self.folder / "commands").open("a") as log:
            print(shlex.join(map(str, command)), file=log)
        start = perf_counter()
        try:
            done = subprocess.run(
                command,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                errors="replace",
                timeout=TIMEOUT_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise Failure(f"{step} hangs") from None
        finally:
            self.seconds[step] += perf_counter() - start  # type: ignore[assignment]
        message = done.stderr.strip()[-1500:]
        if step == "rewrite" and done.returncode == 1 and "refused" in message:
            raise Refusal(message)
        if done.returncode != 0:
            raise Failure(f"{step} ends with status {done.returncode}: {message}")
        return done.stdout

    def generate(self, seed: int) -> Program:
        if self.generator == "instructions":
            return instructions.generate(seed, self.target)
        return csmith.generate(seed) if self.generator == "csmith" else c_loops.generate(seed)

    def build(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(parents=True)
        source, built = self.folder / "batch.c", self.folder / "batch.o"
        source.write_text(batch_source([self.generate(seed) for seed in self.seeds]))
        folders = ("-I", HERE, "-I", "/usr/include/csmith")
        self.execute("compile", *self.target.compile_command, *folders, source, "-o", built)
        link = self.target.link_command
        self.execute("link", *link, HERE / "driver.c", built, "-o", self.program)

    def region_options(self) -> list[str]:
        """For each program, loops that ran: mostly the outermost, sometimes those of a depth."""
        command = (self.settings.binhls, "loops", self.program, "--profile", "--json")
        loops = json.loads(self.execute("loops", *command))["loops"]
        options = []
        for seed in self.seeds:
            entry = prefix_of(seed) + ("func_" if self.generator == "csmith" else "kernel")
            own = [loop for loop in loops if (loop["name"] or "").startswith(prefix_of(seed))]
            chosen = choose_loops(Random(seed), entry, own)
            places = [loop["address"] for loop in chosen]
            if not any(loop["name"].startswith(entry) for loop in own) and not chosen:
                places = [entry + "1" * (self.generator == "csmith")]
            options += [word for place in places for word in ("--region", str(place))]
        return options

    def rewrite_program(self) -> None:
        paths = {"binhls": self.settings.binhls, "program": self.program, "bundle": self.bundle}
        command = []
        for word in shlex.split(self.rewrite):
            if word != "{regions}":
                command.append(word.format(**paths))
            elif options := self.region_options():
                command += options
            else:
                raise Refusal("no translatable loop runs")
        self.execute("rewrite", *command)

    def simulate(self, engine: str) -> tuple[str, set[int]]:
        """Returns the output, and the seeds of the programs that ran in hardware."""
        statistics = self.folder / f"{engine}.json"
        options = ["--check", "--no-compare", "--quiet", "--engine", engine]
        options += ["--max-cycles", MAX_CYCLES, "--stats", str(statistics)]
        if engine == "verilator":
            # Without stalls the pipelines are at their fullest.
            stalls = self.number if self.number % 5 else 0
            options += ["--stall-seed", str(stalls), "--state-seed", str(self.number + 1)]
        output = self.execute(engine, self.settings.binhls, "run", self.bundle, *options)
        regions = json.loads(statistics.read_text())["regions"]
        names = [region["name"] or "" for region in regions if region["offloads"]]
        return output, {int(match[1]) for name in names if (match := re.match(r"p(\d+)_", name))}

    def compare(self) -> set[int]:
        self.build()
        expected = self.execute("original", *self.target.emulator, self.program)
        if len(expected.splitlines()) != len(self.seeds):
            raise Failure(f"the original prints {expected!r}")
        self.rewrite_program()
        outputs = {}
        # A bare-metal program expects something to answer at the accelerator's address.
        if self.target.system != "bare":
            patched = self.bundle / "program.elf"
            outputs["patched"] = self.execute("patched", *self.target.emulator, patched)
        offloaded: set[int] = set()
        for engine in self.settings.engines:
            outputs[engine], offloaded = self.simulate(engine)
        for step, output in outputs.items():
            if output != expected:
                raise Failure(f"{step} does not print what the original prints")
        return offloaded


def choose_loops(random: Random, entry: str, loops: list[dict[str, Any]]) -> list[dict[str, Any]]:
    usable = [loop for loop in loops if loop["translatable"] and loop["entries"]]
    usable = [loop for loop in usable if loop["name"].startswith(entry)] or usable
    depths = sorted({loop["depth"] for loop in usable})
    if not depths:
        return []
    depth = depths[0] if random.random() < 0.75 else random.choice(depths)
    level = [loop for loop in usable if loop["depth"] == depth]
    return sorted(level, key=lambda loop: (-loop["iterations"], loop["address"]))[:2]


def test(settings: Settings, seeds: range) -> Outcome:
    """A batch that fails or is refused is halved, until a program to blame stands alone."""
    batch = Batch(settings, seeds)
    outcome = Outcome(seconds=batch.seconds)
    try:
        offloaded = batch.compare()
        outcome.offloaded += [seed for seed in seeds if seed in offloaded]
        outcome.in_software += [seed for seed in seeds if seed not in offloaded]
    except (Failure, Refusal) as trouble:
        if len(seeds) > 1:
            for half in (seeds[: len(seeds) // 2], seeds[len(seeds) // 2 :]):
                if not outcome.failures:
                    outcome.add(test(settings, half))
        if isinstance(trouble, Failure) and not outcome.failures:
            outcome.failures.append((seeds[0], seeds[-1], f"{batch}: {trouble}"))
            return outcome
        if len(seeds) == 1:
            outcome.in_software += seeds
    shutil.rmtree(batch.folder)
    return outcome
