"""Random instruction sequences in a loop, for what compilers never emit.

r0 to r3 hold data and r7 counts. r4 walks through buffer a, r5 stays on buffer b, and r6 is an
index into it. Thumb-1 keeps -1 in r8 and data in r9 and r10; the others keep data in all three.
No address reaches a data register or a flag, since addresses differ between simulators.
"""

import re
from dataclasses import dataclass
from random import Random

from program import Buffer, Program, prefix_of, with_calls
from targets import Target

CONDITIONS = ("eq", "ne", "cs", "cc", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le")
FRAME_BYTES = 32
STEP_BYTES = 16  # no instruction moves r4, or reaches from it, by more
IMMEDIATES = (0, 1, 2, 31, 32, 33, 0x80, 0xFF, 0x3FC, 0x80000000, 0xFF000000, 0x7F000)

# {a|b} is a choice, <low:high:step> a number, R a data register and ? the place of a condition.
# D and E are two different data registers. Instructions joined by ; stay together.
THUMB_1 = (
    "{adds|subs} R, R, {R|#<0:7:1>}",
    "{adds|subs|movs|cmp} R, #<0:255:1>",
    "{adcs|sbcs|ands|orrs|eors|bics|mvns|tst|cmp|cmn|negs} R, R",
    "{adcs|sbcs} R, R",
    "{lsls|lsrs|asrs|rors} R, R",
    "{lsrs|asrs} R, R, #{1|31|32|<1:32:1>}",
    "lsls R, R, #<0:31:1>",
    "muls D, E",
    "{mov|add|cmp} {r9|r10}, R",
    "{mov|add} R, {r9|r10}",
    "{ldr|str} R, [{r4|r5}, #<0:12:4>]",
    "{ldrh|strh} R, [{r4|r5}, #<0:14:2>]",
    "{ldrb|strb} R, [{r4|r5}, #<0:15:1>]",
    "{ldr|str} R, [sp, #<0:28:4>]",
    "movs r6, #28; ands r6, R; {ldr|str|ldrh|strh|ldrsh|ldrb|strb|ldrsb} R, [r5, r6]",
    "movs r6, #28; ands r6, R; add r6, sp; {ldr|str|ldrb|strh} R, [r6]",
    "{ldmia|stmia} r4!, LIST",
    "{adds|subs} r4, #<4:16:4>; cmp R, R",
    "push [r0, r2]; pop [r1, r3]",
    "ldr R, =<0:4000000000:7>",
)
WIDE = (
    "{add|adc|sub|sbc|rsb|and|orr|eor|bic}{s|}? R, R, OPERAND",
    "{add|adc|sub|sbc|rsb|and|orr|eor|bic}{s|}? R, R, OPERAND",
    "{adc|sbc}{s|}? R, R, R",
    "{mvn|mvns|cmp|cmn|tst|teq}? R, OPERAND",
    "{lsl|lsr|asr|ror}{s|}? R, R, R",
    "rrx{s|}? R, R",
    "mul? D, E, R",
    "mla? D, E, R, R",
    "{umull|smull|umlal|smlal}? r0, r1, r2, R",
    "smul{bb|bt|tb|tt|wb|wt}? R, R, R",
    "smla{bb|tt|wb}? R, R, R, R",
    "{qadd|qsub|qdadd|qdsub}? R, R, R",
    "clz? R, R",
    "{ldr|str}? R, [{r4|r5}, #<-12:12:4>]",
    "{ldrh|strh|ldrsh}? R, [{r4|r5}, #<-14:14:2>]",
    "{ldrb|strb|ldrsb}? R, [{r4|r5}, #<-15:15:1>]",
    "{ldr|str|ldrh|strh|ldrsb|strb}? R, {[r4], #<-8:8:4>|[r4, #<-8:8:4>]!}",
    "{ldr|str|ldrh|strh|ldrsb|strb}? R, [sp, #<0:28:4>]",
    "{ldrd|strd}? {r0, r1|r2, r3}, [{r5|sp}, #<0:24:8>]",
    "and r6, R, #7; {ldr|str|ldrb|strb}? R, [{r5|sp}, r6, lsl #2]",
    "{ldm|stm}{ia|db}? {r4|r4!|r5}, LIST",
    "{add|sub}? r4, r4, #<4:16:4>",
    "push [r0, r8]; pop [r1, r3]",
    "ldr? R, =<0:4000000000:7>",
)
A32_ONLY = (
    "{rsc|add|and|eor}{s|}? R, R, R, {lsl|lsr|asr|ror} R",
    "{ldm|stm}{ib|da}? {r4|r4!|r5}, LIST",
    "muls? D, E, R",
    "ands? R, R, #0xf000000f",
)
ARMV7 = (
    "{s|u|q|uq|sh|uh}{add8|sub8|add16|sub16|asx|sax}? R, R, R",
    "{sel|usad8|smuad|smusdx|smmul|smmulr|sdiv|udiv}? R, R, R",
    "{mls|usada8|smmla|smmlsr|smlsd}? R, R, R, R",
    "{umaal|smlald|smlalbt}? D, E, R, R",
    "{rev|rev16|revsh|rbit}? R, R",
    "{s|u}xt{b|h|b16}? R, R, ror #<0:24:8>",
    "{s|u}xta{b|h|b16}? R, R, R, ror #<0:24:8>",
    "{ubfx|sbfx|bfi}? R, R, #<0:15:1>, #<1:16:1>",
    "{ssat|usat}? R, #<1:31:1>, R, {lsl|asr} #<1:31:1>",
    "{ssat16|usat16}? R, #<1:15:1>, R",
    "pkhbt? R, R, R, lsl #<0:31:1>",
    "{movw|movt}? R, #<0:65535:1>",
    "{ldr|str|ldrh|strh|ldrsh}? R, [{r4|r5}, #<-11:11:1>]",
    "{ldr|str|strh}? R, [sp, #<0:27:1>]",
)

# S is one of s0 to s5, and W a double: d0 to d2, which overlap those, or d3, d16 or d17.
VFP = (
    "v{add|sub|mul|nmul|mla|mls|nmla|nmls}?.f32 S, S, S",
    "v{add|sub|mul|nmul|mla|mls|nmla|nmls}?.f32 S, S, S",
    "v{add|sub|mul|nmul|mla|nmls}?.f64 W, W, W",
    "v{div|add|sub|mul}?.f32 S, S, S",
    "v{mov|abs|neg|sqrt}?.f32 S, S",
    "v{mov|abs|neg}?.f64 W, W",
    "vmov?.f32 S, #{1.0|-0.125|31.0}",
    "vcmp{e|}?.f32 S, {S|#0}",
    "vcmp{e|}.f32 S, {S|#0}; vmrs APSR_nzcv, fpscr",
    "vcmp{e|}.f64 W, {W|#0}; vmrs APSR_nzcv, fpscr",
    "vmrs? APSR_nzcv, fpscr",
    "vmrs? R, fpscr",
    "and r6, R, #{0x1f|0xf0000000|0x400000}; vmsr? fpscr, r6",
    "vcvt?.{f32.s32|f32.u32|s32.f32|u32.f32} S, S",
    "vcvtr?.{s32|u32}.f32 S, S",
    "vcvt?.{f32.s32|f32.u32|s32.f32|u32.f32} s1, s1, #<1:32:1>",
    "vcvt?.f64.{f32|s32|u32} W, S",
    "vcvt?.{f32|s32|u32}.f64 S, W",
    "vmov? {S, R|R, S}",
    "vmov? {W, D, E|D, E, W|s1, s2, D, E}",
    "vmov?.32 W[<0:1:1>], R",
    "v{ldr|str}? {S|W}, [{r4|r5}, #<-8:8:4>]",
    "v{ldr|str}? {S|W}, [sp, #<0:24:4>]",
    "v{ldmia|stmia|ldmdb|stmdb}? r4!, [{s1-s3|d0-d1}]",
    "vpush [s0-s2]; vpop [s2-s4]",
)
VFPV4 = ("vf{ma|ms|nma|nms}?.f32 S, S, S", "vf{ma|nms}?.f64 W, W, W")


@dataclass
class Generator:
    random: Random
    target: Target
    floats: bool

    def __post_init__(self) -> None:
        self.narrow = self.target.isa == "thumb1"
        self.data = ["r0", "r1", "r2", "r3"] + ([] if self.narrow else ["r8", "r9", "r10"])
        forms: list[str] = [*THUMB_1] if self.narrow else [*WIDE]
        forms += A32_ONLY if self.target.isa == "a32" else ()
        forms += ARMV7 if self.target.armv7 else ()
        forms += THUMB_1 if self.target.isa == "thumb2" else ()
        self.forms = self.random.sample(forms, len(forms) // 2)
        self.doubles = ["d0", "d1", "d2", "d3"] + ["d16", "d17"] * (self.target.fpu == "vfpv4")
        if self.floats:
            forms = [*VFP, *VFPV4] if self.target.fpu == "vfpv4" else [*VFP]
            self.forms = self.forms[:8] + self.random.sample(forms, len(forms) // 2)
        self.labels = 0

    def operand(self) -> str:
        shifts = ("lsl #<0:31:1>", "{lsr|asr} #{32|<1:32:1>}", "ror #<1:31:1>", "rrx")
        shifted = f"R, {self.random.choice(shifts)}"
        return self.random.choice(("R", shifted, f"#{self.random.choice(IMMEDIATES):#x}"))

    def expand(self, form: str) -> list[str]:
        choice = self.random.choice
        text = form.replace("OPERAND", self.operand())
        text = re.sub(
            r"<(-?\d+):(\d+):(\d+)>",
            lambda m: str(self.random.randrange(int(m[1]), int(m[2]) + 1, int(m[3]))),
            text,
        )
        text = re.sub(r"\{(.*?)\}", lambda m: choice(m[1].split("|")), text)
        text = re.sub(r"(push|pop) \[(.*?)\]", r"\1 {\2}", text)
        text = re.sub(r"(^v.*r4!,) \[(.*?)\]", r"\1 {\2}", text)
        text = re.sub(r"\bS\b", lambda _: f"s{self.random.randrange(6)}", text)
        text = re.sub(r"\bW\b", lambda _: choice(self.doubles), text)
        registers = self.data[:4] if form in THUMB_1 else self.data
        first, second = self.random.sample(registers, 2)
        listed = ", ".join(sorted(self.random.sample(self.data[:4], self.random.randint(2, 4))))
        text = text.replace("LIST", f"{{{listed}}}").replace("D", first).replace("E", second)
        return re.sub(r"\bR\b", lambda _: choice(registers), text).split("; ")

    def predicated(self) -> list[str]:
        """In Thumb-2, an IT block."""
        base = self.random.randrange(len(CONDITIONS))
        flips = [0] + [self.random.randrange(2) for _ in range(self.random.randrange(4))]
        forms = [form for form in self.forms if "?" in form and ";" not in form]
        lines = [f"i{''.join('te'[flip] for flip in flips)} {CONDITIONS[base]}"]
        for flip in flips:
            lines += self.expand(self.random.choice(forms).replace("?", CONDITIONS[base ^ flip]))
        return lines

    def sequence(self, length: int) -> list[str]:
        lines = []
        for _ in range(length):
            kind, condition = self.random.random(), self.random.choice(CONDITIONS)
            if kind < 0.08 and length > 2:
                self.labels += 1
                label = 10 + self.labels
                lines += [f"b{condition} {label}f", *self.sequence(2), f"{label}:"]
            elif kind < 0.11:
                lines += [f"b{condition} {self.random.choice((2, 2, 3))}f"]
            elif kind < 0.25 and not self.narrow:
                lines += self.predicated()
            else:
                lines += self.expand(self.random.choice(self.forms).replace("?", ""))
        return lines

    def loop(self, body: list[str]) -> list[str]:
        """Most kinds keep C and V from one iteration to the next. cbz keeps every flag."""
        count = "add r7, r8" if self.narrow else "sub r7, r7, #1"
        endings = [["subs r7, #1", "bne 1b"], [count, "tst r7, r7", "bne 1b"]]
        if self.target.isa == "thumb2":
            endings += [[count, "cbz r7, 3f", "b 1b"]]
        return ["1:", *body, "2:", *self.random.choice(endings), "3:"]

    def prologue(self) -> list[str]:
        lines = ["push {r2, r4-r7, lr}", "mov r4, r8", "mov r5, r9", "mov r6, r10", "push {r4-r7}"]
        lines += ["movs r4, r0", "movs r5, r1", "adds r7, r3, #1", "movs r6, r2"]
        lines += ["ldmia r6!, {r0-r3}", "push {r0-r3}"] * (FRAME_BYTES // 16)
        lines += ["mov r9, r1", "mov r10, r2", "movs r0, #0", "mvns r0, r0", "mov r8, r0"]
        lines += [] if self.narrow else ["movs r0, #0", "msr cpsr_fs, r0"]
        for index, double in enumerate(self.doubles if self.floats else ()):
            lines += [f"vldr {double}, [r6, #{8 * index}]"]
        return [*lines, "ldmia r6!, {r0-r3}", "cmp r0, r1"]

    def epilogue(self) -> list[str]:
        """Writes the flags, registers and frame to buffer c, so that all are live at the exit."""
        lines = [f"ldr r6, [sp, #{FRAME_BYTES + 16}]", "stmia r6!, {r0-r3}"]
        if not self.narrow:
            lines += ["mrs r0, cpsr", "and r1, r0, #0xf8000000", "and r2, r0, #0xf0000"]
            lines += ["stmia r6!, {r1, r2}"]
        for condition in ("eq", "cs", "mi", "vs"):
            lines += [f"b{condition} 4f", "stmia r6!, {r3, r7}", "4:"]
        lines += ["mov r0, r8", "mov r1, r9", "mov r2, r10"]
        lines += ["stmia r6!, {r0-r2, r7}"]
        lines += ["pop {r0-r3}", "stmia r6!, {r0-r3}"] * (FRAME_BYTES // 16)
        lines += [f"vstmia r6!, {{{double}}}" for double in self.doubles if self.floats]
        lines += ["pop {r4-r7}", "mov r8, r4", "mov r9, r5", "mov r10, r6"]
        return [*lines, "pop {r2, r4-r7, pc}", ".ltorg"]


def generate(seed: int, target: Target, floats: bool) -> Program:
    generator = Generator(Random(seed), target, floats)
    body = generator.sequence(generator.random.randint(2, 12))
    name = f"{prefix_of(seed)}kernel"
    lines = [".pushsection .text", ".syntax unified", ".balign 4"]
    lines += [".arm"] if target.isa == "a32" else [".thumb", ".thumb_func"]
    lines += [f".global {name}", f".type {name}, %function", f"{name}:"]
    lines += generator.prologue() + generator.loop(body) + generator.epilogue()
    lines += [f".size {name}, . - {name}", ".popsection"]

    steps = sum(bool(re.search(r"r4!|r4\],|r4, .*\]!|^\w+ r4, (r4, )?#", line)) for line in body)
    buffers = [Buffer(name) for name in "abc"]
    buffers[0].touch(4, lambda n: (-(far := STEP_BYTES * (steps * (n + 1) + 2)), far))
    buffers[1].touch(8, lambda _: (-16, 32))
    buffers[2].touch(4, lambda _: (0, 176 if floats else 128))
    source = "\n".join(["__asm__(", *(f'    "{line}\\n"' for line in lines), ");"])
    return with_calls(generator.random, seed, source, buffers)
