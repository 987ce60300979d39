"""Random wrappers round a division. Most are right for nearly all operands, and so could be taken
for the run-time library's routines."""

from dataclasses import dataclass
from random import Random

# When the wrapper is no plain division, and a dividend for which that can happen.
# The divisor y is from SMALL to SMALL + 3.
SPECIAL_CASES = (
    ("x == LARGE && y == SMALL", "LARGE"),
    ("x - y == LARGE", "y + LARGE"),
    ("(x ^ y) == LARGE", "y ^ LARGE"),
    ("x + y - LARGE < 3", "LARGE - y"),
    ("x / y == LARGE && y > SMALL", "y * LARGE"),
    ("x == y * y + LARGE", "y * y + LARGE"),
    ("mode == SMALL", "LARGE"),
    ("1", "LARGE"),
)

BODIES = (
    "if (SPECIAL) return 5; return QUOTIENT;",
    "if (SPECIAL) x += y - 1; return QUOTIENT;",
    "return QUOTIENT + (SPECIAL);",
    "if (SPECIAL) COUNTER++; return QUOTIENT;",
    "u32 q = QUOTIENT; if (SPECIAL) COUNTER = q; return q;",
    "return QUOTIENT | (u64)(SPECIAL) << 32;",
)


@dataclass(frozen=True)
class Wrapper:
    definition: str
    call: list[str]  # statements that read the words x, y and is_special, and declare `result`


def random_wrapper(random: Random, name: str, counter: str) -> Wrapper:
    special, dividend = random.choice(SPECIAL_CASES)
    holes = {
        "SPECIAL": special,
        "QUOTIENT": random.choice(("(x / y)", "(u32)((s32)x / (s32)y)")),
        "COUNTER": counter,
        "SMALL": f"{random.randint(2, 300)}u",
        "LARGE": f"{random.randint(1000, 1 << 20)}u",
    }

    def filled(text: str) -> str:
        for hole, value in holes.items():
            text = text.replace(hole, value)
        return text

    body = random.choice(BODIES)
    head = f"{'u64' if 'u64' in body else 'u32'} {name}(u32 x, u32 y, u32 mode)"
    call = (
        "y = (y & 3) + SMALL;",
        f"u64 result = {name}(is_special ? {dividend} : x, y, is_special ? SMALL : 0);",
    )
    return Wrapper(
        filled(f"__attribute__((noinline)) {head} {{ {body} }}"), [filled(line) for line in call]
    )
