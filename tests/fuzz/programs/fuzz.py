#!/usr/bin/env python3
"""Generates programs from seeds, rewrites them with binhls, and checks that no result changes."""

import argparse
import hashlib
import json
import os
import shlex
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from batch import BATCH_SIZE, HERE, Outcome, Settings, test
from recipes import TRANSLATE

ROOT = HERE.parents[2]
ENGINES = ("interpreter", "verilator")


def seed_range(text: str) -> range:
    first, _, last = text.partition("-")
    seeds = range(int(first), int(last or first) + 1)
    if not seeds:
        raise ValueError
    return seeds


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    option = parser.add_argument
    option("seeds", type=seed_range, help="one seed, or FIRST-LAST")
    option(
        "--rewrite", metavar="COMMAND", help=f"makes the bundle, as in '{TRANSLATE} {{regions}}'"
    )
    option("--target", choices=("circuit", "veal"), default="circuit")
    option("--floats", action="store_true", help="other programs, with floating point")
    option("--engine", choices=(*ENGINES, "netlist"), help="runs only this one")
    option("--min-offloaded", type=int, default=0, metavar="PERCENT", help="fails below this")
    option("--resume", action="store_true", help="skips batches that the same binhls has passed")
    option("--first-failure", action="store_true", help="stops there, and does not narrow it")
    option("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    option("--binhls", type=Path, default=ROOT / "build/binhls")
    option("--work", type=Path, default=ROOT / "build/fuzz/programs", help="keeps what fails")
    return parser.parse_args()


def batches_of(seeds: range) -> list[range]:
    starts = range(seeds.start - seeds.start % BATCH_SIZE, seeds.stop, BATCH_SIZE)
    return [range(max(at, seeds.start), min(at + BATCH_SIZE, seeds.stop)) for at in starts]


def journal_folder(settings: Settings) -> Path:
    """A pass counts only for the binhls, generators and settings that earned it."""
    digest = hashlib.sha256(repr(settings).encode())
    for path in (settings.binhls, *sorted(HERE.glob("*.py")), *sorted(HERE.glob("driver.*"))):
        digest.update(path.read_bytes())
    return settings.work / "passed" / digest.hexdigest()[:16]


def test_once(settings: Settings, seeds: range, journal: Path) -> Outcome:
    record = journal / f"{seeds[0]}-{seeds[-1]}"
    if record.exists():
        return Outcome(*json.loads(record.read_text()))
    outcome = test(settings, seeds)
    if not outcome.failures:
        journal.mkdir(parents=True, exist_ok=True)
        draft = record.with_suffix(".draft")
        draft.write_text(json.dumps([outcome.offloaded, outcome.refusals]))
        draft.rename(record)
    return outcome


def print_failure(arguments: argparse.Namespace, first: int, last: int, reason: str) -> None:
    command = [sys.argv[0], str(first) if first == last else f"{first}-{last}"]
    command += ["--target", arguments.target] if arguments.target != "circuit" else []
    command += ["--floats"] if arguments.floats else []
    command += ["--rewrite", arguments.rewrite] if arguments.rewrite else []
    command += ["--engine", arguments.engine] if arguments.engine else []
    print(f"FAIL {reason}\n  files: {arguments.work}/{first}-{last}")
    print(f"  again: {shlex.join(command)}", flush=True)


def main() -> int:
    arguments = parse_arguments()
    # The interpreter runs graphs, which the loop accelerator does not have.
    usable = ENGINES if arguments.target == "circuit" else ("verilator",)
    engines = (arguments.engine,) if arguments.engine else usable
    settings = Settings(
        arguments.binhls,
        arguments.work.resolve(),
        arguments.target,
        arguments.rewrite,
        engines,
        not arguments.first_failure,
        arguments.floats,
    )
    # Each model is used once, and would push the user's own out of their cache.
    os.environ["XDG_CACHE_HOME"] = str(ROOT / "build/fuzz/cache")
    os.environ["BINHLS_QUICK_MODEL"] = "1"
    journal = journal_folder(settings)

    def run(seeds: range) -> Outcome:
        return test_once(settings, seeds, journal) if arguments.resume else test(settings, seeds)

    total = Outcome()
    batches = batches_of(arguments.seeds)
    with ThreadPoolExecutor(arguments.jobs) as pool:
        for seeds, outcome in zip(batches, pool.map(run, batches), strict=True):
            total.add(outcome)
            for failure in outcome.failures:
                print_failure(arguments, *failure)
            if outcome.failures and arguments.first_failure:
                pool.shutdown(cancel_futures=True)
                return 1
            if sys.stderr.isatty():
                print(f"seed {seeds[-1]}", end="\r", file=sys.stderr)

    count, offloaded = len(arguments.seeds), len(total.offloaded)
    print(
        f"{count} programs, {offloaded} offloaded ({100 * offloaded // count}%), "
        f"{len(total.failures)} failed"
    )
    for reason in sorted({reason for _, reason in total.refusals}):
        print(f"refused [{reason}]:", *(seed for seed, why in total.refusals if why == reason))
    return 1 if total.failures or 100 * offloaded < arguments.min_offloaded * count else 0


if __name__ == "__main__":
    sys.exit(main())
