"""Random C programs made of loops. Each ends for every input, and has no undefined behaviour
when built with -fno-strict-aliasing."""

import re
from dataclasses import replace
from random import Random

from c_expressions import TYPES, Count, Expressions, Scope
from c_wrappers import random_wrapper
from program import Program, random_word, with_calls

Lines = list[str]

PARAMETERS = "u8 *a, u8 *b, u8 *c, u32 n, u32 k"
CALLEE_PARAMETERS = f"u32 k, u32 *either, {PARAMETERS.removesuffix(', u32 k')}"
LIST_LENGTH = 9
TRAP_SHARE = 0.08  # of the programs, for each kind of trap

# Loops that give I some of the values from 0 to BOUND - 1. W is a spare word.
COUNTED_LOOPS = {
    "for (I = 0; (u32)I < BOUND; I++)": 8,
    "for (I = 0; (s32)I < (s32)BOUND; I++)": 4,
    "for (I = 0; (s32)I <= (s32)BOUND - 1; I += 2)": 1,
    "for (I = 0; (u32)I < BOUND; I += 3)": 1,
    "for (I = 0; (u32)I < BOUND; I += (k & 3) + 1)": 1,
    "for (W = BOUND, I = 0; (u32)I != W; I++)": 2,
    "for (I = BOUND; I-- > 0;)": 2,
    "for (W = BOUND - 1; I = W, (s32)W >= 0; W--)": 2,
    # These wrap round, and may never meet a bound that their stride does not divide.
    "for (W = k, I = 0; W != k + n && (u32)I < BOUND; W += 2, I++)": 1,
    "for (W = k - 3; I = W - (k - 3), W != k - 3 + n && (u32)I < BOUND; W++)": 1,
    "for (W = 0, I = 0; (u8)W != (u8)(n * 37) && (u32)I < BOUND; W += 37, I++)": 1,
}

# In an order that lets each use only those before it.
LOCALS = {
    "escaped": "u32 escaped = k ^ 5;",
    "array": "u32 array[4] = {k, n, 3, ~k};",
    "row": "u32 row[8] = {n, k, 1, 2, ~n, k * 3, 5, k >> 1};",
    "grown": "u32 *grown = __builtin_memset(__builtin_alloca((k & 12) + 16), 7, 16);",
    "large": "u32 large[1200]; large[0] = large[1] = k; large[2] = large[3] = n;",
    "near": "u32 *near = n & 1 ? array : GLOBALS.words;",
    "either": "u32 *either = k & 1 ? &escaped : k & 2 ? &array[2] : &GLOBALS.limit;",
}


def indented(lines: Lines) -> Lines:
    return [f"    {line}" for line in lines]


def block(head: str, body: Lines, tail: str = "}") -> Lines:
    return [f"{head} {{".lstrip(), *indented(body), tail]


def mentions(lines: Lines, name: str) -> bool:
    return any(re.search(rf"\b{name}\b", line) for line in lines)


class Generator(Expressions):
    def __post_init__(self) -> None:
        super().__post_init__()
        self.names = 0
        self.declarations: Lines = []  # of the function being written
        self.definitions: Lines = []  # that come before the kernel
        self.budget = self.pick({1: 2, 2: 3, 3: 3, 4: 3, 6: 2, 9: 1, 14: 0.5})
        self.statements = self.thinned(
            {self.assignment: 6, self.store: 8},
            {
                self.update: 3,
                self.branch: 3,
                self.leave: 2,
                self.switch: 1,
                self.call: 2,
                self.loop: 4,
                self.walk: 3,
                self.move: 0.5,
            },
        )
        # These look like something simpler than they are. They open the kernel's first loop.
        chance = Random(f"traps {self.seed}")
        kinds = (self.wrapped_division, self.tuned_lookup, self.repeated_call)
        self.traps = [trap for trap in kinds if chance.random() < TRAP_SHARE]
        self.has_tuning = False

    def fresh(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    def declare(self, stem: str, kind: str, value: str = "0") -> str:
        """At the top of the function, so that no goto can pass the initialiser."""
        name = self.fresh(stem)
        self.declarations.append(f"{kind} {name} = {value};")
        return name

    def body(self, scope: Scope, most: int = 2) -> Lines:
        lines = self.statement(scope)
        for _ in range(most - 1):
            if self.budget > 0:
                lines += self.statement(scope)
        return lines

    def statement(self, scope: Scope) -> Lines:
        self.budget -= 1
        write = self.pick(self.statements)
        stores = write in (self.store, self.update, self.walk, self.move, self.call, self.loop)
        nests = write in (self.branch, self.switch, self.call, self.loop)
        if (stores and not scope.may_store) or (nests and (self.budget < 0 or scope.depth > 2)):
            write = self.assignment
        return write(scope)

    def assignment(self, scope: Scope) -> Lines:
        name = self.random.choice(scope.variables)
        old = self.pick({"": 2, f"(u64){name} + ": 4, f"{name} ^ ": 2, f"(u64){name} * 33 - ": 1})
        return [f"{name} = {old}{self.value(scope)};"]

    def store(self, scope: Scope) -> Lines:
        return [f"{self.place(scope)} = {self.value(scope)};"]

    def update(self, scope: Scope) -> Lines:
        """Through an address that depends on data, this is a histogram."""
        place = self.random.choice((self.chosen_element, self.place))(scope)
        return [f"{place} {self.random.choice('++^')}= (u64){self.value(scope, 1)};"]

    def walk(self, scope: Scope) -> Lines:
        """A pointer that moves on at each use, from one run of an inner loop to the next."""
        step = self.pick({1: 4, -1: 1, 2: 1})
        first = self.element(
            "0", lambda n: (min(0, step * scope.passes(n)), max(0, step * scope.passes(n)))
        )
        walker = self.declare("walker", f"__typeof__({first}) *", f"&{first}")
        uses = (f"*{walker} = {self.value(scope)};", f"{scope.variables[0]} ^= *{walker};")
        return [self.random.choice(uses), f"{walker} += {step};"]

    def move(self, scope: Scope) -> Lines:
        """Compilers turn this into ldm and stm, or into a call of their library."""
        counter = scope.counters[-1] if scope.counters else Count("1", lambda _: 1)
        size = self.random.choice((3, 8, 12, 16))
        ends = [self.element(counter.text, lambda n: (0, counter.most(n) + size)) for _ in "to"]
        length = self.random.choice((str(size), f"{self.leaf(scope)} & {size}"))
        return [f"__builtin_memmove(&{ends[0]}, &{ends[1]}, {length});"]

    def branch(self, scope: Scope) -> Lines:
        lines = block(f"if {self.condition(scope)}", self.body(scope))
        if self.random.random() < 0.5:
            lines[-1:] = block("} else", self.body(scope, 1))
        return lines

    def leave(self, scope: Scope) -> Lines:
        jumps = ["goto done;", f"return {self.value(scope, 1)};"]
        if scope.depth > 0:
            jumps += ["break;", "break;", "continue;", "continue;"]
        return block(f"if {self.rare_condition(scope)}", [self.random.choice(jumps)])

    def switch(self, scope: Scope) -> Lines:
        lines = []
        for label in self.random.sample(range(8), self.random.randint(3, 6)):
            name = self.random.choice(scope.variables)
            action = [f"{name} ^= {self.value(scope, 1)};"]
            if self.random.random() < 0.25:
                action = self.statement(scope)
            ending = ["break;"] if self.random.random() < 0.8 else []
            lines += [f"case {label}:", *indented(action + ending)]
        return block(f"switch ({self.index(scope)} & {self.random.choice((7, 7, 15))})", lines)

    def callee(self, scope: Scope, recursive: bool) -> str:
        name = self.fresh(f"{self.prefix}callee")
        outer, self.declarations = self.declarations, []
        inner = Scope(self.new_variables(2), ("k", "n"), in_callee=True)
        if scope.depth < 2 and not scope.in_callee and self.random.random() < 0.4:
            body = self.loop(inner)
        else:
            body = self.body(inner)
        if recursive:
            body += [f"if (k & 4) return 1 + {name}(k & 3, either, a, b, c, n);"]
        head = f"static __attribute__((noinline)) u32 {name}({CALLEE_PARAMETERS})"
        self.definitions += self.function(head, inner, body)
        self.declarations = outer
        return name

    def call_of(self, target: str, scope: Scope) -> Lines:
        pointer = self.random.choice(("&escaped", "either", f"&{self.globals}.scalar"))
        result = self.random.choice(scope.variables)
        return [f"{result} ^= {target}({self.value(scope, 1)}, {pointer}, a, b, c, n);"]

    def call(self, scope: Scope) -> Lines:
        target = self.callee(scope, recursive=self.random.random() < 0.1)
        indirect = self.random.random() < 0.25
        if indirect:
            table, other = self.fresh(f"{self.prefix}targets"), self.callee(scope, False)
            constant = self.random.choice(("const ", ""))
            self.definitions += [
                f"u32 (*{constant}{table}[])({CALLEE_PARAMETERS}) = {{{target}, {other}}};"
            ]
            target = f"{table}[{self.index(scope)} & 1]"
        lines = self.call_of(target, scope)
        # A loop whose every path leaves the hardware would be refused, and test nothing.
        return block(f"if {self.rare_condition(scope)}", lines) if indirect else lines

    def repeated_call(self, scope: Scope) -> Lines:
        """One copy of the callee may serve all these calls."""
        self.budget += 3
        target = self.callee(scope, recursive=False)
        lines = self.call_of(target, scope)
        for _ in range(self.random.randint(1, 2)):
            again = self.call_of(target, scope)
            sometimes = block(f"if {self.condition(scope)}", again)
            lines += self.random.choice((again, sometimes, self.store(scope) + again))
        return lines

    def wrapped_division(self, scope: Scope) -> Lines:
        name = self.fresh(f"{self.prefix}divide")
        wrapper = random_wrapper(self.random, name, f"{self.globals}.scalar")
        self.definitions.append(wrapper.definition)
        operands = f"u32 x = {self.leaf(scope)}, y = {self.leaf(scope)};"
        choice = f"u32 is_special = ((u32){scope.counters[-1].text} + k) % 4 == 0;"
        use = f"{scope.variables[0]} ^= result + (result >> 32);"
        return block("", [operands, choice, *wrapper.call, use])

    def tuned_lookup(self, scope: Scope) -> Lines:
        """Reads a table that looks constant, and that driver.c fills anew before each call."""
        self.has_tuning = True
        table, view = f"{self.prefix}tuning", f"{self.prefix}view"
        storage = self.random.choice(("READ_ONLY_PAGE", "WRITABLE_PAGE"))
        self.definitions += [
            f"{storage} u32 {table}[PAGE_BYTES / 4] = {{1, 2, 3}};",
            f"const u32 *{self.random.choice(('const ', ''))}{view} = {table};",
        ]
        # Without volatile, the compiler itself would take the initial values.
        pointer = self.random.choice((view, f"*(const u32 *const volatile *)&{view}"))
        index = self.random.choice(("1", "k & 15", f"{self.index(scope)} & 15"))
        entry = f"((const volatile u32 *){pointer})[{index}]"
        return [f"{scope.variables[0]} = (u64){scope.variables[0]} * 3 + {entry};"]

    def bound(self, scope: Scope) -> Count:
        """Those in memory are read again in each iteration, and a store may change them."""
        if scope.depth > 0 or scope.in_callee:
            limit = self.random.randint(2, 5)
            options = [Count(f"{limit}u", lambda _: limit), Count("(n & 3)", lambda _: 3)]
            options += [Count("(k >> 4 & 7)", lambda _: 7)]
            options += [Count(f"((u32){each.text} & 3)", lambda _: 3) for each in scope.counters]
            if scope.passes() <= 8 and not scope.in_callee:
                options += [Count("n", lambda n: n)] * 4
            return self.random.choice(options)
        kind = self.random.random()
        if kind < 0.1:
            return Count(f"({self.globals}.limit & 15)", lambda _: 15)
        if kind < 0.17:
            return Count(f"((u32){self.fixed_element(scope)} & 15)", lambda _: 15)
        if kind < 0.25:
            return Count("19u", lambda _: 19)
        if kind < 0.6 and self.loop in self.statements:
            return Count("(k >> 8 & 3)" if kind < 0.4 else "3u", lambda _: 3)
        return Count("n", lambda n: n)

    def loop(self, scope: Scope) -> Lines:
        write = self.pick(
            {
                self.counted_loop: 12,
                self.bottom_tested_loop: 2,
                self.pointer_loop: 2,
                self.sentinel_loop: 1,
                self.list_loop: 1,
                self.two_entry_loop: 1,
            }
        )
        counter = self.declare("i", self.pick({"u32": 8, "s32": 8, "u8": 1, "s16": 1, "u64": 0.5}))
        return write(scope, counter, self.bound(scope))

    def loop_body(self, scope: Scope, counter: str, bound: Count, slack: int = -1) -> Lines:
        inner = scope.inside(Count(counter, lambda n: max(0, bound.most(n) + slack)))
        lines: Lines = []
        while self.traps and inner.may_store:
            self.budget -= 1
            lines += self.traps.pop()(inner)
        lines += self.body(inner, 3 if scope.depth > 0 else 14)
        if inner.passes() <= 4 and scope.depth == 0 and inner.may_store and not inner.in_callee:
            self.budget = 3
            lines += self.loop(inner)
        return lines

    def counted_loop(self, scope: Scope, counter: str, bound: Count) -> Lines:
        head = self.pick(COUNTED_LOOPS).replace("I", counter).replace("BOUND", bound.text)
        if "W" in head:
            head = head.replace("W", self.declare("w", "u32"))
        return block(head, self.loop_body(scope, counter, bound))

    def bottom_tested_loop(self, scope: Scope, counter: str, bound: Count) -> Lines:
        body = self.loop_body(scope, counter, bound)
        return [
            f"{counter} = 0;",
            *block("do", body, f"}} while ((u32)++{counter} < {bound.text});"),
        ]

    def pointer_loop(self, scope: Scope, counter: str, bound: Count) -> Lines:
        first = self.element("0", lambda n: (0, max(0, bound.most(n) - 1)))
        kind = f"__typeof__({first}) *"
        cursor, end = self.declare("cursor", kind), self.declare("end", kind)
        start = f"{counter} = 0, {cursor} = &{first}, {end} = {cursor} + {bound.text}"
        test = f"{cursor} {self.random.choice(('!=', '<'))} {end}"
        inner = replace(scope, variables=(*scope.variables, f"(*{cursor})"))
        body = self.loop_body(inner, counter, bound)
        return block(f"for ({start}; {test}; {cursor}++, {counter}++)", body)

    def sentinel_loop(self, scope: Scope, counter: str, bound: Count) -> Lines:
        """Nothing but the data keeps this loop inside its buffer, so it must store nothing."""
        element = self.element("@", lambda n: (0, bound.most(n)))
        variables = tuple(name for name in scope.variables if "*" not in name)
        body = self.loop_body(
            replace(scope, variables=variables, may_store=False), counter, bound, 0
        )
        far = self.random.choice(("", f"(u32){counter} < n + 5000 && "))
        head = f"for ({counter} = 0; {far}{element.replace('@', counter)}; {counter}++)"
        return [f"{element.replace('@', bound.text)} = 0;", *block(head, body)]

    def list_loop(self, scope: Scope, counter: str, bound: Count) -> Lines:
        """In a position-independent program the links are relocated, though they are const."""
        nodes = self.fresh(f"{self.prefix}nodes")
        order = self.random.sample(range(LIST_LENGTH), LIST_LENGTH)
        links = dict(zip(order, [*(f"&{nodes}[{i}]" for i in order[1:]), "0"], strict=True))
        listed = ", ".join(f"{{{links[i]}, {random_word(self.random)}u}}" for i in sorted(links))
        kind = f"{self.random.choice(('const ', ''))}struct {nodes}"
        self.definitions += [
            f"{kind} {{ const struct {nodes} *next; u32 value; }} {nodes}[{LIST_LENGTH}] = "
            f"{{{listed}}};"
        ]
        node = self.declare("node", f"const struct {nodes} *")
        inner = replace(scope, constants=(*scope.constants, f"{node}->value"))
        body = self.loop_body(inner, counter, Count("", lambda _: LIST_LENGTH))
        start = f"{counter} = 0, {node} = &{nodes}[{bound.text} & 7]"
        return block(f"for ({start}; {node}; {node} = {node}->next, {counter}++)", body)

    def two_entry_loop(self, scope: Scope, counter: str, bound: Count) -> Lines:
        label = self.fresh("middle")
        inner = scope.inside(Count(counter, bound.most))
        body = [*self.body(inner, 1), f"{label}:;", *self.body(inner)]
        return [
            f"{counter} = 0;",
            f"if {self.condition(scope)} goto {label};",
            *block(f"for (; (u32){counter} < {bound.text}; {counter}++)", body),
        ]

    def new_variables(self, most: int) -> tuple[str, ...]:
        return tuple(
            self.declare("v", self.pick(TYPES), f"k * {random_word(self.random)}u + n")
            for _ in range(self.random.randint(1, most))
        )

    def function(self, head: str, scope: Scope, body: Lines) -> Lines:
        results = [f"(u32)({name} ^ (u64){name} >> 32)" for name in scope.variables]
        declared: Lines = []
        for name, declaration in reversed(LOCALS.items()):
            if mentions(body + declared, name) and not (scope.in_callee and name == "either"):
                declared.insert(0, declaration.replace("GLOBALS", self.globals))
        results += ["escaped"] * mentions(declared, "escaped")
        results += [f"array[{i}]" for i in range(4)] * mentions(declared, "array")
        results += [f"row[{i}]" for i in range(8)] * mentions(declared, "row")
        result = " + ".join(f"{2 * i + 1} * {each}" for i, each in enumerate(results))
        return block(head, [*declared, *self.declarations, *body, "done:", f"return {result};"])

    def source(self) -> str:
        entries = ", ".join(f"{random_word(self.random):#x}u" for _ in range(16))
        table = f"static const {self.pick(TYPES)} {self.prefix}table[16] = {{{entries}}};"
        scope = Scope(self.new_variables(self.random.choice((2, 3, 8))), ("k", "n"))
        body = self.loop(scope)
        if self.random.random() < 0.1:
            body += self.loop(scope)
        kernel = self.function(f"u32 {self.prefix}kernel({PARAMETERS})", scope, body)
        return "\n".join([table, *self.definitions, *kernel])


def generate(seed: int) -> Program:
    generator = Generator(Random(seed), seed)
    program = with_calls(generator.random, seed, generator.source(), generator.buffers)
    return replace(program, has_tuning=generator.has_tuning)
