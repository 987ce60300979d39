"""The random C loops of c_loops.py, with floating point in every one."""

from dataclasses import replace
from random import Random

from c_expressions import Count, Scope
from c_loops import Generator, Lines, block, mentions
from program import Program, with_calls

# X, Y and Z stand for floating-point expressions, and W for an integer one.
OPERATIONS = {
    "(X + Y)": 12,
    "(X - Y)": 8,
    "(X * Y)": 10,
    "(X * Y + Z)": 5,
    "(Z - X * Y)": 2,
    "(-X * Y - Z)": 1,
    "(X / Y)": 1,
    "ROOT(X)": 0.4,
    "(-X)": 1,
    "MAGNITUDE(X)": 1,
    "(X < Y ? X : Y)": 2,
    "(REAL)(s32)W": 2,
    "(REAL)W": 1,
    "((REAL)(s16)W / 256)": 2,
    "(REAL)((f64)X * 0.3)": 0.5,
    "(REAL)(f32)X": 0.5,
}
INTEGERS = {"(u32)(s32)X": 3, "(u32)X": 1, "(u32)(s32)(X * 256)": 1, "BITS(X)": 1}
COMPARISONS = ("X < Y", "X <= Y", "X > Y", "X >= Y", "X == Y", "X != Y", "!(X < Y)", "X > 0")
CONSTANTS = ("0", "1", "0.5", "-2", "0.1", "3.25", "1e-38", "3e38", "1e-10", "16777216")
VARIABLES = ("real0", "real1")

# Random words are mostly huge or tiny numbers. These masks leave many near 1, and many subnormal.
TAME_MASKS = (0xC1FFFFFF, 0xC07FFFFF, 0xC3F80000, 0x41FFFFFF)


class FloatGenerator(Generator):
    def __post_init__(self) -> None:
        super().__post_init__()
        self.real = self.pick({"f32": 3, "f64": 1})
        self.budget = min(self.budget, 4)
        self.wants_real = False
        self.statements |= {self.real_assignment: 8, self.real_store: 10}
        self.traps = [self.pick({self.real_assignment: 1, self.real_store: 2})]

    def element_type(self, name: str) -> str:
        return self.real if self.wants_real else super().element_type(name)

    def real_element(self, scope: Scope) -> str:
        self.wants_real = True
        element = self.affine_element(scope)
        self.wants_real = False
        return element

    def filled(self, form: str, scope: Scope, depth: int) -> str:
        holes = {hole: self.real_value(scope, depth) for hole in "XYZ" if hole in form}
        if "W" in form:
            holes["W"] = self.leaf(scope)
        return "".join(holes.get(letter, letter) for letter in form.replace("REAL", self.real))

    def real_value(self, scope: Scope, depth: int = 2) -> str:
        if depth > 0 and self.random.random() < 0.85:
            return self.filled(self.pick(OPERATIONS), scope, depth - 1)
        kind = self.random.random()
        if kind < 0.2:
            return f"({self.real}){self.random.choice(CONSTANTS)}"
        return self.random.choice(VARIABLES) if kind < 0.45 else self.real_element(scope)

    def value(self, scope: Scope, depth: int = 2) -> str:
        if depth > 0 and self.random.random() < 0.12:
            return self.filled(self.pick(INTEGERS), scope, 1)
        return super().value(scope, depth)

    def condition(self, scope: Scope) -> str:
        if self.random.random() < 0.5:
            return f"({self.filled(self.random.choice(COMPARISONS), scope, 0)})"
        return super().condition(scope)

    def real_assignment(self, scope: Scope) -> Lines:
        update = self.pick({"=": 1, "+=": 3, "-=": 1, "*=": 0.5})
        return [f"{self.random.choice(VARIABLES)} {update} {self.real_value(scope)};"]

    def real_store(self, scope: Scope) -> Lines:
        if not scope.may_store:
            return self.real_assignment(scope)
        return [f"{self.real_element(scope)} = {self.real_value(scope)};"]

    def sums(self, scope: Scope) -> Lines:
        """A nest whose outer iterations can be interleaved, unless its store gets in the way."""
        outer, inner = self.declare("i", "s32"), self.declare("i", "s32")
        rows = scope.inside(Count(outer, lambda _: 6))
        columns = rows.inside(Count(inner, lambda n: n))
        factors = [self.real_element(columns) for _ in range(self.pick({1: 1, 2: 3}))]
        length = self.random.choice(("n", "n", f"n >> ({outer} & 1)", f"n - {outer}"))
        body = [
            f"real0 = {self.random.choice(('0', '0', 'real1', outer))};",
            f"for ({inner} = 0; {inner} < (s32)({length}); {inner}++)",
            f"    real0 += {' * '.join(factors)};",
            f"{self.real_element(rows)} = real0;",
        ]
        return block(f"for ({outer} = 0; {outer} < (s32)(k % 5 + 3); {outer}++)", body)

    def loop(self, scope: Scope) -> Lines:
        if scope.depth == 0 and not scope.in_callee and self.random.random() < 0.15:
            return self.sums(scope)
        return super().loop(scope)

    def function(self, head: str, scope: Scope, body: Lines) -> Lines:
        used = [name for name in VARIABLES if mentions(body, name)]
        self.declarations += [f"{self.real} {name} = (s8)k * 0.25f;" for name in used]
        results = [f"{scope.variables[0]} ^= BITS({name});" for name in used]
        return super().function(head, scope, body + results)


def generate(seed: int) -> Program:
    generator = FloatGenerator(Random(f"floats {seed}"), seed)
    random = generator.random
    program = with_calls(random, seed, generator.source(), generator.buffers)
    masks = [random.choice((call.data_mask, *TAME_MASKS)) for call in program.calls]
    calls = [replace(call, data_mask=mask) for call, mask in zip(program.calls, masks, strict=True)]
    return replace(program, calls=calls)
