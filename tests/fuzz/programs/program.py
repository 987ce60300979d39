"""What the generators have in common: a kernel, the bytes that it may touch, and calls of it.

A kernel takes three pointers a, b and c, a size n and a word k. The generator notes how far each
pointer is followed for a given n, so that a call can put the buffers on top of each other or
against an unmapped page, and still be valid.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from random import Random

ARENA_BYTES = 4096  # as in driver.h
GLOBALS_BYTES = 368
CALLS = 12
LARGEST_SIZE = 200  # a counter of eight bits must not wrap
SIZES = (0, 1, 1, 2, 2, 3, 4, 5, 6, 7, 8, 9, 11, 13, 16, 17, 24, 33, 40, 70, LARGEST_SIZE)
DATA_MASKS = (0xFFFFFFFF,) * 4 + (0x03030303, 0x80018001, 0x7, 0x0F0F0F0F)
EDGE_VALUES = (
    *(0, 1, 2, 3, 7, 31, 32, 33, 0x7F, 0x80, 0xFF, 0x100, 0x7FFF, 0x8000, 0xFFFF),
    *(0x7FFFFFFF, 0x80000000, 0xFFFFFFFE, 0xFFFFFFFF, 0xFF00FF00, 0xF000000F),
)

# For a size n: the first byte that an access may touch, and one past the last.
Reach = Callable[[int], tuple[int, int]]


@dataclass
class Buffer:
    name: str
    alignment: int = 1
    reaches: list[Reach] = field(default_factory=list)

    def touch(self, alignment: int, reach: Reach) -> None:
        self.alignment = max(self.alignment, alignment)
        self.reaches.append(reach)

    def span(self, n: int) -> tuple[int, int]:
        """Includes the byte pointed at, and is aligned at both ends."""
        ends = [0, 1, *(end for reach in self.reaches for end in reach(n))]
        return min(ends) - min(ends) % self.alignment, max(ends) + -max(ends) % self.alignment


@dataclass(frozen=True)
class Call:
    """As in driver.h."""

    n: int = 0
    k: int = 0
    data_mask: int = 0
    places: Sequence[int] = (0, 0, 0)

    def __str__(self) -> str:
        listed = ", ".join(map(str, self.places))
        return f"{{{self.n}, {self.k:#x}, {self.data_mask:#x}, {{{listed}}}}}"


@dataclass(frozen=True)
class Program:
    """Every name in the source starts with the prefix, and the entry is PREFIXkernel."""

    seed: int
    source: str
    calls: list[Call]
    arena_on_stack: bool = False
    has_tuning: bool = False  # a table PREFIXtuning, as in driver.h


def prefix_of(seed: int) -> str:
    return f"p{seed}_"


def random_word(random: Random) -> int:
    return random.choice((random.choice(EDGE_VALUES), random.randrange(16), random.getrandbits(32)))


def random_place(random: Random, buffer: Buffer, n: int, earlier: Sequence[int]) -> int:
    """Earlier buffers attract this one, to every small distance and to just touching."""
    low, high = buffer.span(n)
    first, last = -low, ARENA_BYTES - high
    style = random.random()
    if style < 0.1 and high - low <= GLOBALS_BYTES:
        room = GLOBALS_BYTES - (high - low)
        wanted = ARENA_BYTES + first + min(room, random.choice((0, 8, random.randint(0, room))))
        return wanted - wanted % buffer.alignment
    if style < 0.6 and earlier:
        distance = random.choice((0, 0, 0, -high, high - low, random.randint(low - high, high)))
        wanted = random.choice(earlier) + distance + buffer.alignment * random.randint(-5, 5)
    else:
        wanted = random.choice(
            (first, last, last, *(random.randint(first, last) for _ in range(3)))
        )
    return max(first, min(last, wanted - wanted % buffer.alignment))


def fitting_size(buffers: Sequence[Buffer], n: int) -> int:
    while any(high - low > ARENA_BYTES for low, high in (buffer.span(n) for buffer in buffers)):
        n //= 2
    return n


def random_call(random: Random, buffers: Sequence[Buffer], n: int) -> Call:
    n = fitting_size(buffers, n)
    places: dict[str, int] = {}
    overlapping = random.random() < 0.7
    for buffer in random.sample(buffers, len(buffers)):
        earlier = list(places.values()) if overlapping else []
        places[buffer.name] = random_place(random, buffer, n, earlier)
    listed = [places[buffer.name] for buffer in buffers]
    return Call(n, random_word(random), random.choice(DATA_MASKS), listed)


def similar_call(random: Random, buffers: Sequence[Buffer], call: Call) -> Call:
    """At most one pointer moves. A stub that remembers its last test has to notice which."""
    places = list(call.places)
    if random.random() < 0.8:
        moved = random.randrange(len(buffers))
        places[moved] = random_place(random, buffers[moved], call.n, call.places)
    return replace(call, places=places)


def with_calls(random: Random, seed: int, source: str, buffers: Sequence[Buffer]) -> Program:
    # The first call weighs most in a profile, and decides which loops look long.
    calls = [random_call(random, buffers, random.choice(SIZES[-8:]))]
    while len(calls) < CALLS:
        if random.random() < 0.3:
            calls.append(similar_call(random, buffers, calls[-1]))
        else:
            calls.append(random_call(random, buffers, random.choice(SIZES)))
    return Program(seed, source, calls, arena_on_stack=random.random() < 0.15)


def batch_source(programs: Sequence[Program]) -> str:
    """One translation unit, to be linked with driver.c."""
    lines = ['#include "driver.h"']
    rows = []
    for program in programs:
        prefix = prefix_of(program.seed)
        lines += [f"\nGlobals {prefix}globals;", f"Kernel {prefix}kernel;", program.source]
        lines += [f"static const Call {prefix}calls[] = {{"]
        lines += [f"    {call}," for call in program.calls] + ["};"]
        tuning = f"{prefix}tuning" if program.has_tuning else "0"
        rows.append(
            f"    {{{program.seed}, {prefix}kernel, &{prefix}globals, {prefix}calls, "
            f"{len(program.calls)}, {int(program.arena_on_stack)}, {tuning}}},"
        )
    return "\n".join([*lines, "\nconst Program PROGRAMS[] = {", *rows, "    {0},", "};", ""])
