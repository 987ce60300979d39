"""Builds a batch of programs into one ELF file, rewrites it, and compares its runs."""

import json
import re
import shlex
import shutil
import subprocess
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random

import c_floats
import c_loops
import csmith
import instructions
from program import Program, batch_source, prefix_of
from recipes import choose_innermost, choose_loops, random_recipe, random_sharing
from targets import random_target, with_random_fpu

HERE = Path(__file__).resolve().parent
BATCH_SIZE = 20
TIMEOUT_SECONDS = 600
MAX_CYCLES = "200000000"  # far more than any batch needs
NO_RAM = "no RAM is known to be free"
REFUSAL = re.compile(
    r"status 1: .*:(?P<address>0x\w+) <(?P<name>.*?)>: (?P<kind>\w+) refused \[(?P<reason>.*?)\]"
)

# Successive batches take these in turn, so that a short range of seeds has every generator.
GENERATORS = ("loops", "instructions", "csmith", *("loops",) * 8, "instructions", *("loops",) * 8)
FLOAT_GENERATORS = ("float loops", "float instructions", *("float loops",) * 6)


@dataclass(frozen=True)
class Settings:
    binhls: Path
    work: Path
    hardware: str  # as --target takes it
    rewrite: str | None
    engines: Sequence[str]
    narrows: bool  # a failure down to one program
    floats: bool = False


@dataclass
class Outcome:
    offloaded: list[int] = field(default_factory=list)
    refusals: list[tuple[int, str]] = field(default_factory=list)  # seed, reason
    failures: list[tuple[int, int, str]] = field(default_factory=list)  # first seed, last, why

    def add(self, other: "Outcome") -> None:
        self.offloaded += other.offloaded
        self.refusals += other.refusals
        self.failures += other.failures


class Failure(Exception):
    pass


class Batch:
    """Seeds with one quotient by BATCH_SIZE. That alone decides how they are built, so a program
    is the same whether it runs alone or with others."""

    def __init__(self, settings: Settings, seeds: range) -> None:
        self.settings, self.seeds = settings, seeds
        self.number = seeds[0] // BATCH_SIZE
        random = Random(f"batch {self.number}")
        generators = FLOAT_GENERATORS if settings.floats else GENERATORS
        self.generator = generators[self.number % len(generators)]
        self.target = random_target(random)
        is_assembly = self.generator.endswith("instructions")
        if is_assembly:
            self.target = replace(self.target, compiler="gcc")
        if settings.floats:
            self.target = with_random_fpu(self.target, random, is_needed=is_assembly)
        self.rewrite = settings.rewrite or random_recipe(random, settings.hardware)
        if settings.hardware == "circuit" and not settings.rewrite:
            sharing = random_sharing(random, settings.floats)
            self.rewrite = self.rewrite.replace(" --target", f"{sharing} --target")
        self.folder = settings.work / f"{seeds[0]}-{seeds[-1]}"
        self.program, self.bundle = self.folder / "batch.elf", self.folder / "batch.binhls"
        self.refusals: list[tuple[int, str]] = []

    def __str__(self) -> str:
        return f"{self.generator}, {self.target}"

    def execute(self, step: str, *command: str | Path) -> str:
        """Keeps the command in the batch's folder, for whoever looks into a failure."""
        with (self.folder / "commands").open("a") as log:
            print(shlex.join(map(str, command)), file=log)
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
        if done.returncode != 0:
            raise Failure(
                f"{step} ends with status {done.returncode}: {done.stderr[-1500:].strip()}"
            )
        return done.stdout

    def generate(self, seed: int) -> Program:
        if self.generator.endswith("instructions"):
            return instructions.generate(seed, self.target, self.settings.floats)
        modules = {"loops": c_loops, "float loops": c_floats, "csmith": csmith}
        program: Program = modules[self.generator].generate(seed)
        return program

    def build(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(parents=True)
        source, built = self.folder / "batch.c", self.folder / "batch.o"
        source.write_text(batch_source([self.generate(seed) for seed in self.seeds]))
        folders = ("-I", HERE, "-I", "/usr/include/csmith")
        self.execute("compile", *self.target.compile_command, *folders, source, "-o", built)
        link = self.target.link_command
        self.execute("link", *link, HERE / "driver.c", built, "-lm", "-o", self.program)

    def choose_regions(self) -> dict[str, int]:
        """Gives each one's seed. A program that is left with no loop is taken as a function."""
        command = (self.settings.binhls, "loops", self.program, "--profile", "--json")
        loops = json.loads(self.execute("loops", *command))["loops"]
        regions = {}
        for seed in self.seeds:
            entry = prefix_of(seed) + ("func_1" if self.generator == "csmith" else "kernel")
            own = [loop for loop in loops if (loop["name"] or "").startswith(prefix_of(seed))]
            is_veal = self.settings.hardware == "veal"
            chosen = choose_innermost(own) if is_veal else choose_loops(Random(seed), entry, own)
            places = [loop["address"] for loop in chosen]
            regions.update(dict.fromkeys(places if own or is_veal else [entry], seed))
        return regions

    def rewrite_command(self, regions: Iterable[str]) -> list[str]:
        paths = {"binhls": self.settings.binhls, "program": self.program, "bundle": self.bundle}
        options = [f"--region={region}" for region in regions]
        return [
            part
            for word in shlex.split(self.rewrite)
            for part in (options if word == "{regions}" else [word.format(**paths)])
        ]

    def rewrite_program(self) -> bool:
        """A region may be refused, and the others go on without it. Says whether any is left."""
        if "{regions}" not in self.rewrite:
            self.execute("rewrite", *self.rewrite_command([]))
            return True
        regions = self.choose_regions()
        while regions:
            try:
                self.execute("rewrite", *self.rewrite_command(regions))
                return True
            except Failure as failure:
                # The loop accelerator's code cache for a whole batch may outgrow the free RAM.
                if self.settings.hardware == "veal" and len(regions) > 1 and NO_RAM in str(failure):
                    self.refusals.append((regions.popitem()[1], "no-ram"))
                    continue
                refusal = REFUSAL.search(str(failure))
                if not refusal:
                    raise
                region = refusal["address"] if refusal["kind"] == "loop" else refusal["name"]
                self.refusals.append((regions.pop(region), refusal["reason"]))
        return False

    def simulate(self, engine: str) -> tuple[str, set[int]]:
        """Returns the output, and the seeds of the programs that ran in hardware."""
        statistics = self.folder / f"{engine}.json"
        options = ["--check", "--no-compare", "--quiet"]
        options += ["--netlist"] if engine == "netlist" else ["--engine", engine]
        options += ["--max-cycles", MAX_CYCLES, "--stats", str(statistics)]
        if engine == "netlist":
            self.execute("synth", self.settings.binhls, "synth", self.bundle)
        if engine != "interpreter":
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
        if not self.rewrite_program():
            return set()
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


def test(settings: Settings, seeds: range) -> Outcome:
    """A batch that fails is halved, until a program to blame stands alone or neither half fails."""
    batch = Batch(settings, seeds)
    try:
        outcome = Outcome(sorted(batch.compare()), batch.refusals)
    except Failure as failure:
        outcome = Outcome()
        for half in (seeds[: len(seeds) // 2], seeds[len(seeds) // 2 :]):
            if len(seeds) > 1 and settings.narrows and not outcome.failures:
                outcome.add(test(settings, half))
        if not outcome.failures:
            outcome.failures.append((seeds[0], seeds[-1], f"{batch}: {failure}"))
            return outcome
    shutil.rmtree(batch.folder)
    return outcome
