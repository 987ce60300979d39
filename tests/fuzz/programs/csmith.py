"""Csmith's programs, changed to share a file with others and to end soon."""

import re
import subprocess
import tempfile

from program import Call, Program, prefix_of

OPTIONS = (
    *("--concise", "--no-argc", "--max-funcs", "3", "--max-block-depth", "3"),
    *("--max-block-size", "3", "--max-expr-complexity", "3", "--max-array-dim", "2"),
    *("--max-array-len-per-dim", "4", "--no-volatiles", "--no-packed-struct", "--no-unions"),
)
FUEL = 200  # iterations and backward jumps, after which every loop ends


def generate(seed: int) -> Program:
    # Csmith leaves a file in its working directory.
    with tempfile.TemporaryDirectory() as folder:
        command = ("csmith", "--seed", str(seed), *OPTIONS)
        text = subprocess.run(
            command, cwd=folder, capture_output=True, text=True, check=True
        ).stdout
    prefix = prefix_of(seed)
    fuel = f"{prefix}globals.limit++ < {FUEL}"
    for pattern, replacement in (
        (r"(for \([^;]*; )(\([^;]*\))(; )", rf"\1\2 && {fuel}\3"),
        (r"goto lbl_\d+;", rf"{{ if ({fuel}) \g<0> }}"),
        (r"\b(func_\d+|g_\d+|S\d+|__undefined)\b", rf"{prefix}\1"),
        (rf"^static (?=.*{prefix}func_1\()", "static __attribute__((noinline, used)) "),
        (r"int main \(void\)", f"u32 {prefix}kernel(u8 *a, u8 *b, u8 *c, u32 n, u32 k)"),
        (r"platform_main_begin\(\);", "crc32_context = 0;"),
        (r"platform_main_end\(.*\);", "return crc32_context;"),
    ):
        text = re.sub(pattern, replacement, text, flags=re.MULTILINE)
    return Program(seed, text, [Call()])
