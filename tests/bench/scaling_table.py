"""The time that `loops` takes on ever more code: copies of the kernels and of newlib's printf."""

import json
from pathlib import Path

from measure import BINHLS, ROOT, WORK, execute, print_table, strip

FOLDER = WORK / "scaling"
COMPILER = ("arm-none-eabi-gcc", "-march=armv7-a", "-mthumb", "-O2")
COPIES = (5, 50)
REPEATS = 3


def build_copy() -> Path:
    """An object file with no global symbol, which can be linked any number of times."""
    FOLDER.mkdir(parents=True, exist_ok=True)
    copy = FOLDER / "copy.o"
    sources = sorted((ROOT / "tests/kernels").glob("*.c"))
    libraries = ("-Wl,--start-group", "-lc", "-lrdimon", "-lgcc", "-Wl,--end-group")
    execute(*COMPILER, "-r", "-Wl,-d,-S", "-DKERNELS=X(fir)", *sources, *libraries, "-o", copy)
    execute("arm-none-eabi-objcopy", "--keep-global-symbol=none", copy)
    return copy


def link(copy: Path, count: int) -> Path:
    program = FOLDER / f"{count}.elf"
    execute(*COMPILER, "-nostdlib", "-Wl,--entry=0x8001", *[copy] * count, "-o", program)
    return program


def row(program: Path, symbols: str) -> list[str]:
    code = int(execute("arm-none-eabi-size", program).output.splitlines()[1].split()[0])
    runs = [execute(BINHLS, "loops", "--json", program) for _ in range(REPEATS)]
    best = min(runs, key=lambda finished: finished.seconds)
    yardstick = execute("arm-none-eabi-objdump", "-d", program).seconds
    return [
        f"{code // 1024:,}",
        symbols,
        f"{len(json.loads(best.output)['loops']):,}",
        f"{best.seconds:.2f}",
        f"{best.seconds / yardstick:.2f}",
        f"{best.megabytes:.0f}",
    ]


def print_scaling() -> None:
    copy = build_copy()
    programs = [link(copy, count) for count in COPIES]
    rows = [row(program, "yes") for program in programs]
    rows += [row(strip(program, FOLDER / "stripped"), "no") for program in programs]
    headings = (">KB of code", "Symbols", ">Loops", ">Seconds", ">Times `objdump -d`", ">MB")
    print_table("`loops` on large programs", headings, rows)
