"""Random C expressions and places to store to, none with a side effect or undefined behaviour.

Every expression has type u32. Arithmetic is unsigned, with casts where the sign matters.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from math import prod
from random import Random
from typing import TypeVar

from program import LARGEST_SIZE, Buffer, Reach, prefix_of, random_word

BYTES = {"u8": 1, "s8": 1, "u16": 2, "s16": 2, "u32": 4, "s32": 4, "u64": 8, "s64": 8}
BYTES |= {"f32": 4, "f64": 8}
TYPES = {"u8": 4, "s8": 2, "u16": 2, "s16": 3, "u32": 8, "s32": 3, "u64": 1, "s64": 1}
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")

# Each of X, Y and Z stands for one expression.
OPERATIONS = {
    "(X + Y)": 24,
    "(X - Y)": 12,
    "(X ^ Y)": 12,
    "(X & Y)": 5,
    "(X | Y)": 5,
    "(X * Y)": 6,
    "(X & ~Y)": 2,
    "(X << (Y & 31))": 3,
    "(X >> (Y & 31))": 3,
    "(u32)((s32)X >> (Y & 31))": 3,
    "(X << SHIFT)": 4,
    "(X >> SHIFT)": 4,
    "(u32)((s32)X >> SHIFT)": 4,
    "(X << SHIFT | X >> (32 - SHIFT))": 2,
    "(u32)(TYPE)X": 6,
    "(u32)((s16)X * (s16)Y)": 2,
    "((s32)X < 0 ? -X : X)": 2,
    "(X < Y ? X : Y)": 2,
    "((s32)X > 127 ? 127u : (s32)X < -128 ? -128u : X)": 2,
    "(CONDITION ? X : Y)": 6,
    "(u32)CONDITION": 3,
    "(u32)__builtin_clz(X | 1)": 1,
    "__builtin_bswap32(X)": 1,
    "(X / (SHIFT + 2))": 1,
    "(u32)((s32)X % (SHIFT + 2))": 1,
    "(X / (Y | 1))": 0.7,
    "(X % (Y | 1))": 0.6,
    "(u32)((s32)X / ((s16)Y * 4 + 2))": 0.4,
    "(u32)((s32)X % ((s8)Y * 4 + 2))": 0.4,
    "(u32)((u64)X * Y >> SHIFT)": 1,
    "(u32)(((s64)(s32)X * (s32)Y + (s32)Z) >> 32)": 1,
    "(u32)(((u64)X << 32 | Y) >> (Z & 63))": 1,
    "(u32)((s64)((u64)X << 32 | Y) >> (Z & 63))": 1,
    "(u32)((float)(u16)X * 1.5f)": 0.15,
}

Option = TypeVar("Option")


@dataclass(frozen=True)
class Count:
    """A C expression whose value is from 0 to most(n)."""

    text: str
    most: Callable[[int], int]


@dataclass(frozen=True)
class Stride:
    """A C expression whose value is from least to most(n)."""

    text: str
    least: int
    most: Callable[[int], int]


def constant_stride(value: int) -> Stride:
    return Stride(str(value), min(value, 0), lambda _: max(value, 0))


STRIDES = {
    **{constant_stride(value): 1.0 for value in (-2, 0, 3, 8)},
    constant_stride(1): 14,
    constant_stride(-1): 3,
    constant_stride(2): 2,
    Stride("((s32)(k & 3) - 1)", -1, lambda _: 2): 1.5,
    Stride("(s32)n", 0, lambda n: n): 1,
}
PITCH = "((s32)(k >> 2 & 31) - 8)"  # of the rows of an array: from -8 to 23
OFFSETS = {0: 10, 1: 4, -1: 4, 2: 2, -2: 2, 3: 1, -3: 1, 4: 1, -5: 1, 7: 1, -12: 0.5, 20: 0.5}


@dataclass(frozen=True)
class Scope:
    """What the code at some point may use."""

    variables: tuple[str, ...]
    constants: tuple[str, ...] = ()
    counters: tuple[Count, ...] = ()  # of the enclosing loops, outermost first
    depth: int = 0
    in_callee: bool = False
    may_store: bool = True

    def inside(self, counter: Count) -> "Scope":
        return replace(self, counters=(*self.counters, counter), depth=self.depth + 1)

    def passes(self, n: int = LARGEST_SIZE) -> int:
        """How often at most the code runs in one call of its function."""
        return prod(counter.most(n) + 1 for counter in self.counters)


@dataclass
class Expressions:
    """Each program drops some kinds of construct altogether, which makes the others denser."""

    random: Random
    seed: int
    buffers: list[Buffer] = field(default_factory=lambda: [Buffer(name) for name in "abc"])

    def __post_init__(self) -> None:
        self.prefix = prefix_of(self.seed)
        self.globals = f"{self.prefix}globals"
        self.element_types = {buffer.name: self.pick(TYPES) for buffer in self.buffers}
        self.used_buffers = self.buffers[: self.pick({1: 1, 2: 2, 3: 4})]
        self.is_regular = self.random.random() < 0.5
        self.rows = self.pick({1: 6, 6: 1})
        self.strides: dict[tuple[str, str], Stride] = {}
        self.places: dict[Callable[[Scope], str], float] = self.thinned(
            {self.affine_element: 12},
            {
                self.chosen_element: 3,
                self.fixed_element: 1,
                self.unaligned_element: 0.5,
                self.global_place: 3,
                self.local_place: 3,
            },
        )

    def pick(self, weights: Mapping[Option, float]) -> Option:
        return self.random.choices(list(weights), list(weights.values()))[0]

    def thinned(
        self, kept: Mapping[Option, float], optional: Mapping[Option, float]
    ) -> dict[Option, float]:
        lucky = {key: 2 * weight for key, weight in optional.items() if self.random.random() < 0.4}
        return {**kept, **lucky}

    def value(self, scope: Scope, depth: int = 2) -> str:
        if depth == 0 or self.random.random() < 0.2:
            return self.leaf(scope)
        text = self.pick(OPERATIONS)
        text = text.replace("SHIFT", str(self.random.randint(1, 31)))
        text = text.replace("TYPE", self.pick(TYPES))
        if "CONDITION" in text:
            text = text.replace("CONDITION", self.condition(scope))
        for hole in "XYZ":
            if hole in text:
                text = text.replace(hole, self.value(scope, depth - 1))
        return text

    def leaf(self, scope: Scope) -> str:
        names = (*scope.variables, *scope.constants, *(each.text for each in scope.counters))
        kind = self.random.random()
        if kind < 0.42:
            return f"(u32){self.random.choice(names)}"
        if kind < 0.57:
            return f"{random_word(self.random):#x}u"
        if kind < 0.61:
            return f"(u32){self.table_entry(scope)}"
        return f"(u32){self.place(scope)}"

    def condition(self, scope: Scope) -> str:
        left, right = self.leaf(scope), self.leaf(scope)
        comparison = self.random.choice(COMPARISONS)
        cast = self.pick(TYPES)
        return self.pick(
            {
                f"(({cast}){left} {comparison} ({cast}){right})": 6,
                f"(({left} & {self.random.choice((1, 3, 6, 128))}) != 0)": 3,
                f"({left} & 1 && {right} & 2)": 1,
                f"((s32){left} < 0 || {right} == 0)": 1,
            }
        )

    def rare_condition(self, scope: Scope) -> str:
        return f"(({self.value(scope, 1)} & 7) == {self.random.randrange(4)})"

    def place(self, scope: Scope) -> str:
        return self.pick(self.places)(scope)

    def index(self, scope: Scope) -> str:
        """Data, loaded or computed, for the caller to mask."""
        if self.random.random() < 0.6:
            return f"(u32){self.affine_element(scope)}"
        return f"(u32){self.random.choice(scope.variables)}"

    def table_entry(self, scope: Scope) -> str:
        index = self.index(scope)
        return self.random.choice(
            (f"{self.prefix}table[{index} & 15]", f"({self.prefix}table + 8)[(s32){index} >> 28]")
        )

    def element_type(self, name: str) -> str:
        return self.pick(TYPES) if self.random.random() < 0.12 else self.element_types[name]

    def element(self, index: str, reach: Reach, buffer: Buffer | None = None) -> str:
        """Here the reach gives the least and the greatest index."""
        buffer = buffer or self.random.choice(self.used_buffers)
        kind = self.element_type(buffer.name)
        size = BYTES[kind]
        buffer.touch(size, lambda n: (reach(n)[0] * size, (reach(n)[1] + 1) * size))
        return f"(({kind} *){buffer.name})[{index}]"

    def stride(self, buffer: Buffer, counter: Count) -> Stride:
        """A regular program keeps to one, so that its dependences have constant distances."""
        key = (buffer.name, counter.text)
        if not self.is_regular or key not in self.strides:
            self.strides[key] = self.pick(STRIDES)
        return self.strides[key]

    def affine_element(self, scope: Scope) -> str:
        buffer, offset = self.random.choice(self.used_buffers), self.pick(OFFSETS)
        terms = [(counter, self.stride(buffer, counter)) for counter in scope.counters]
        parts = [f"(s32){counter.text} * {stride.text}" for counter, stride in terms]
        row = self.random.randrange(self.rows)
        return self.element(
            " + ".join([str(offset), *parts, *[f"{row} * {PITCH}"] * (row > 0)]),
            lambda n: (
                offset - 8 * row + sum(each.most(n) * stride.least for each, stride in terms),
                offset + 23 * row + sum(each.most(n) * stride.most(n) for each, stride in terms),
            ),
            buffer,
        )

    def chosen_element(self, scope: Scope) -> str:
        mask, offset = self.random.choice((1, 3, 7, 15, 63)), self.random.choice((0, 0, 1, -1, -4))
        index = f"(s32)({self.index(scope)} & {mask}) + {offset}"
        return self.element(index, lambda _: (offset, offset + mask))

    def fixed_element(self, _scope: Scope) -> str:
        offset = self.random.randint(-1, 4)
        return self.element(str(offset), lambda _: (offset, offset))

    def unaligned_element(self, scope: Scope) -> str:
        counter = scope.counters[-1] if scope.counters else Count("1", lambda _: 1)
        buffer, kind = self.random.choice(self.used_buffers), self.random.choice(("s16", "u32"))
        stride = self.random.choice((1, 3, 5))
        buffer.touch(1, lambda n: (0, counter.most(n) * stride + BYTES[kind]))
        packed = f"struct __attribute__((packed)) {{ {kind} v; }}"
        return f"(({packed} *)({buffer.name} + {counter.text} * {stride}))->v"

    def global_place(self, scope: Scope) -> str:
        member = self.random.choice(("limit", "scalar", "wide", "words", "halves", "bytes"))
        if member in ("words", "halves"):
            member += f"[{self.index(scope)} & 15]"
        elif member == "bytes":
            member += f"[(u8){self.index(scope)}]"
        return f"{self.globals}.{member}"

    def local_place(self, scope: Scope) -> str:
        """c_loops.py declares these where they are used."""
        short = [each.text for each in scope.counters if each.most(LARGEST_SIZE) < 7]
        if short and self.random.random() < 0.5:
            return f"row[{self.random.choice(short)} + {self.random.randrange(2)}]"
        if self.random.random() < 0.55:
            return self.random.choice(("(*either)", "escaped", "array[2]"))
        name = self.pick({"array": 3, "near": 3, "grown": 1, "large": 1})
        return f"{name}[{self.index(scope)} & 3]"
