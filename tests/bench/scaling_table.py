"""The time that `loops` takes on ever more code: copies of the kernels and of newlib's printf."""

import json
from pathlib import Path

from measure import BINHLS, ROOT, WORK, execute, print_table, strip

FOLDER = WORK / "scaling"
COMPILER = ("arm-none-eabi-gcc", "-march=armv7-a", "-mthumb", "-O2")
COPIES = (6, 60)
REPEATS = 2
REAL_CODE = Path("/usr/arm-linux-gnueabi/lib/libc.so.6")


def build_copy() -> Path:
    """An object file with no global symbol, which can be linked any number of times."""
    FOLDER.mkdir(parents=True, exist_ok=True)
    copy = FOLDER / "copy.o"
    sources = sorted((ROOT / "tests/kernels").glob("*.c"))
    libraries = ("-Wl,--start-group", "-lc", "-lrdimon", "-Wl,--end-group")
    execute(*COMPILER, "-r", "-Wl,-d,-S", "-DKERNELS=X(fir)", *sources, *libraries, "-o", copy)
    execute("arm-none-eabi-objcopy", "--keep-global-symbol=none", copy)
    return copy


def link(copy: Path, count: int) -> Path:
    program = FOLDER / f"{count}.elf"
    execute(*COMPILER, "-nostdlib", "-Wl,--entry=0x8001", *[copy] * count, "-lgcc", "-o", program)
    return program


def row(name: str, program: Path) -> list[str]:
    code = int(execute("arm-none-eabi-size", program).output.splitlines()[1].split()[0])
    runs = [execute(BINHLS, "loops", "--json", program) for _ in range(REPEATS)]
    best = min(runs, key=lambda finished: finished.seconds)
    yardstick = execute("arm-none-eabi-objdump", "-d", program).seconds
    return [
        name,
        f"{code // 1024:,}",
        f"{len(json.loads(best.output)['loops']):,}",
        f"{best.seconds:.2f}",
        f"{best.seconds / yardstick:.2f}",
        f"{best.megabytes:.0f}",
    ]


def print_scaling() -> None:
    copy = build_copy()
    programs = {f"{count} copies": link(copy, count) for count in COPIES}
    stripped = {
        f"{name}, stripped": strip(path, FOLDER / "stripped") for name, path in programs.items()
    }
    rows = [row(*item) for item in (programs | stripped | {"glibc for armel": REAL_CODE}).items()]
    headings = ("Program", ">KB of code", ">Loops", ">Seconds", ">Times `objdump -d`", ">MB")
    print_table("`loops` on large programs", headings, rows)
