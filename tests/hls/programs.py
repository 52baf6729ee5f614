"""Seeded random C programs with no undefined behaviour. Their top function is `top`."""

import math
from random import Random

from pqsilicon.hls.directives import Directive
from pqsilicon.hls.passes import loops

TYPES = [f"{u}int{bits}_t" for u in ("u", "") for bits in (8, 16, 32, 64)]
SIZE = 32  # elements in every array
GRID = 160  # but in the two that loop nests work on
EDGES = (0, 1, 2, 3, 7, 8, 127, 128, 255, 256, 3329, 0x7FFF, 0x8000, 0xFFFF, 1 << 31, (1 << 32) - 1)


def program(seed):
    return _Writer(Random(seed)).text()


def any_directives(seed):
    """In place of `choice.pipelined`: forms that no profile would choose."""
    pick = Random(seed).choice

    def choose(survey):
        functions = survey.program.functions.values()
        places = [header.loop for function in functions for header in loops.inner_loops(function)]
        forms = ([1, 1, 2, 2, 3, 4], [True] * 3 + [False], [1, 2, 2, 4], [True, True, False])
        return {place: Directive(*map(pick, forms)) for place in places}, math.inf

    return choose


class _Writer:
    def __init__(self, random):
        self.random, self.names = random, 0
        self.element = random.choice(TYPES)  # of the arrays that helpers take
        self.helpers = []

    def fresh(self, letter):
        self.names += 1
        return f"{letter}{self.names}"

    def constant(self):
        pick = self.random.choice
        return f"{pick([*EDGES, self.random.getrandbits(pick([5, 12, 32, 64]))])}ull"

    def index(self):
        if self.counters and self.random.random() < 0.75:
            name, bound = self.random.choice(self.counters)
            step = self.random.choice([1, 1, 1, 2]) if 2 * bound <= SIZE else 1
            offset = self.random.randint(0, SIZE - 1 - step * (bound - 1))
            forwards = f"{step} * {name} + {min(offset, self.random.choice([0, 1, 2, SIZE]))}"
            return self.random.choice([forwards] * 4 + [f"{SIZE - 1} - ({forwards})"])
        return f"(uint8_t){self.value(1)} % {self.random.choice([SIZE, SIZE, 7])}"

    def place(self):
        kind = self.random.random()
        if kind < 0.55:
            return f"{self.random.choice(self.arrays)}[{self.index()}]"
        return self.random.choice(self.scalars)

    def value(self, depth=3):
        pick = self.random.choice
        if depth <= 1:
            return pick([*self.scalars, *(name for name, _ in self.counters), self.constant()])
        if self.random.random() < 0.3:
            return pick([self.place(), self.place(), f"table[{self.index()}]"])
        a, b, bits = self.value(depth - 1), self.value(depth - 1), pick([32, 32, 64])
        u, s = f"(uint{bits}_t)", f"(int{bits}_t)"
        amount = pick([str(self.random.randrange(bits))] * 2 + [f"({b} & {bits - 1})"])
        divisor = pick(["3", "8", "10", "3329", "65521", f"(int)(({b} & 0xFFF) + 1)"])
        return pick(
            [
                *[f"({u}{a} {pick('+-+-^&|')} {u}{b})"] * 6,
                f"({u}({pick(TYPES)}){a} * {u}({pick(TYPES[:3] + TYPES[4:6])}){b})",
                f"({u}{a} {pick(['<<', '>>'])} {amount})",
                f"({s}{a} >> {amount})",
                f"({u}{a} << {amount} | {u}{a} >> (-({amount}) & {bits - 1}))",
                f"({pick([u, s, '(int16_t)'])}{a} {pick('/%')} {divisor})",
                f"(({pick(TYPES)}){a})",
                f"({pick(['~', '-', '!'])}{u}{a})",
                f"({self.condition(a, b)} ? {u}{a} : {u}{pick([b, self.value(1)])})",
                f"__builtin_{pick(['popcount', 'bswap32', 'clz', 'ctz'])}((uint32_t){a} | 0x100)",
            ]
        )

    def condition(self, a=None, b=None):
        cast = f"({self.random.choice(TYPES)})"
        relation = self.random.choice(["<", "<=", ">", ">=", "==", "!="])
        return f"({cast}{a or self.value(2)} {relation} {cast}{b or self.value(2)})"

    def assignment(self):
        return f"{self.place()} {self.random.choice(['=', '^=', '^='])} {self.value()};"

    def loop(self, depth):
        pick, name, bound = self.random.choice, self.fresh("i"), self.random.choice([3, 9, 16, 30])
        limit = pick([bound, bound, f"(uint8_t){self.value(1)} % {bound + 1}"])
        self.counters.append((name, bound))
        body = self.block(pick([0, 0, depth - 1]))
        if self.random.random() < 0.2:
            body = f"if {self.condition()} {pick(['break', 'continue'])};\n{body}"
        self.counters.pop()
        kind = pick(["int", "unsigned", "uint8_t", "size_t"])
        head = pick([f"{kind} {name} = 0; {name} < {limit}; {name}++"] * 3
                    + [f"int {name} = {limit} - 1; {name} >= 0; {name}--"])  # fmt: skip
        return f"for ({head}) {{\n{body}\n}}"

    def rounds(self):
        """Straight-line code that repeats itself, as macros make it, perhaps at two levels."""
        pick, number = self.random.choice, self.random.randint
        words = [self.fresh("w") for _ in range(number(2, 5))]
        keys = [self.fresh("k") for _ in range(number(1, 4))]
        lines = [f"uint64_t {name} = {self.value(2)};" for name in (*words, *keys)]
        array, turn, count = pick(self.arrays), number(0, 2), number(5, 9)
        first, step, shift = number(0, 5), number(0, 3), number(1, 63)
        terms = ["{1}", "{2}", "{key}", "{big}ull", "{even}", f"{array}[{{even}}]", "table[{any}]"]
        terms += [f"({{1}} << {shift} | {{1}} >> {64 - shift})", "({1} & ~{2})"]
        form = "{0}"
        for _ in range(number(5, 8)):
            form = f"({form} {pick('++-^')} {pick(terms)})"
        form = f"{{0}} = {form};" + pick(
            ["", "", f" {array}[{{{pick(['even', 'any'])}}}] = {{0}};"]
        )
        for _ in range(pick([1, 1, 3])):
            for at in range(count):
                roles = (words[(turn * at + role) % len(words)] for role in range(3))
                numbers = {"big": self.random.getrandbits(63), "any": number(0, SIZE - 1)}
                lines.append(
                    form.format(*roles, key=keys[at % len(keys)], even=first + step * at, **numbers)
                )
            lines.append(f"{keys[0]} = {keys[0]} * 5 + {words[-1]};")
        lines.append(f"{pick(self.scalars)} ^= {' ^ '.join([*words[number(0, 1) :], keys[0]])};")
        return "{\n" + "\n".join(lines) + "\n}"

    def nest(self):
        """Rows of a matrix, which may overlap, with a sum or an update in place."""
        pick, number = self.random.choice, self.random.randint
        rows, columns = pick([2, 4, 4, 6, 8]), pick([9, 12, 16])
        varying = f"(uint8_t){self.value(1)} % {columns} + 1"
        width = pick([columns] * 3 + [varying, f"({self.value(1)} & 4) + 4", f"{columns} - i"])

        def element():
            across, down = pick([(1, 0), (1, 1), (1, columns - 1), (rows, 1), *[(1, columns)] * 4])
            column = pick(["j"] * 3 + [f"({columns - 1} - j)"])
            return (
                f"{pick(['grid', 'plane'])}[{down} * i + {across} * {column} + {pick([0, 0, 3])}]"
            )

        here, kind = element(), pick(["uint16_t", "uint32_t"])
        work = pick(
            [
                f"sum {pick('++^')}= (uint32_t){element()} * (uint32_t){element()};",
                f"sum += (uint32_t){element()} ^ t;",
                f"sum = sum * 3u + {element()};",
                f"{pick(['grid', 'plane', 'a'])}[i] ^= (uint32_t){element()} * plane[i];",
                f"{here} = (uint32_t){pick([here, here, element()])} * 3 + t;",
                f"sum += (uint32_t){here}; {here} = sum;",
            ]
        )
        start = pick(["0", "0", "t", "total"])
        after = pick([f"{pick(self.arrays)}[i] ^= sum;"] * 2 + ["total += sum;", "grid[i] = sum;"])
        factor = pick(["table[i]", "i * 7", "plane[i]", f"table[i + {number(1, 9)}]"])
        return f"""{{ uint32_t total = 1, n = {width if "- i" not in str(width) else 0};
            for (unsigned i = 0; i < {rows}; i++) {{
                uint32_t t = {factor};
                {kind} sum = {start};
                for (unsigned j = 0; j < {width if "- i" in str(width) else "n"}; j++) {{ {work} }}
                {after}
            }}
            {pick(self.scalars)} ^= total; }}"""

    def butterflies(self):
        """A transform's layers. With a shorter step, its groups overlap."""
        pick, array = self.random.choice, self.random.choice(["grid", "plane"])
        layers = pick(["len = 32; len >= 2; len >>= 1", "len = 1; len <= 32; len <<= 1"])
        step = pick(["len", "len", "len - 1", "0"])
        return f"""for (unsigned j, k = 0, {layers})
            for (unsigned start = 0; start < 64; start = j + {step}) {{
                uint32_t zeta = table[k++ % {SIZE}];
                for (j = start; j < start + len; j++) {{
                    uint32_t t = zeta * (uint16_t){array}[j + len], u = {array}[j];
                    {array}[j + len] = u - t;
                    {array}[j] = u + t;
                }}
            }}"""

    def transfer(self):
        to, source = (f"(uint8_t *){self.random.choice(self.arrays)}" for _ in range(2))
        offsets = [self.random.choice(["0", "3", "8", f"({self.value(1)} & 7)"]) for _ in range(2)]
        length = self.random.choice(["5", "16", "24", f"(uint8_t){self.value(1)} % 25"])
        if self.random.random() < 0.3:
            return f"memset({to} + {offsets[0]}, (uint8_t){self.value(1)}, {length});"
        return f"memmove({to} + {offsets[0]}, {source} + {offsets[1]}, {length});"

    def call(self):
        pick = self.random.choice
        one, other = pick(self.helpers), pick(self.helpers)
        callee = pick([one, one, f"({self.condition()} ? {one} : {other})"])
        arguments = f"{pick(self.passable)}, {pick(self.passable)}, {self.value(2)}, 2"
        return f"{{ uint32_t got = {callee}({arguments}); {pick(self.scalars)} ^= got; }}"

    def statement(self, depth):
        def branch():
            return f"if {self.condition()} {{\n{self.block(depth - 1)}\n}} else {self.assignment()}"

        def switch():
            ends = (self.random.choice(["break;", "break;", ""]) for _ in range(4))
            cases = "".join(f"case {n}: {self.assignment()} {end}\n" for n, end in enumerate(ends))
            return f"switch ({self.value(1)} & 7) {{\n{cases}default: {self.assignment()}\n}}"

        if depth <= 0:
            guarded = self.random.random() < 0.25
            return f"if {self.condition()} " * guarded + self.assignment()
        kinds = [self.assignment, *[lambda: self.loop(depth)] * 4, branch, switch, self.transfer]
        return self.random.choice(kinds + [self.call] * 2 * bool(self.helpers))()

    def block(self, depth, least=1):
        return "\n".join(
            self.statement(depth) for _ in range(self.random.randint(least, least + 2))
        )

    def locals(self, source):
        """Declares scalars and an array, which all depend on `source`."""
        self.counters, self.scalars = [], ["kept.small", "kept.large"]
        lines = []
        for at in range(3):
            self.scalars.append(self.fresh("v"))
            lines.append(f"{self.random.choice(TYPES)} {self.scalars[-1]} = {source}[{at}];")
        lines.append(f"{self.random.choice(TYPES)} own[{SIZE}];")
        lines.append(f"for (int i = 0; i < {SIZE}; i++) own[i] = (uint64_t){source}[i] * 5 + i;")
        return "\n".join(lines)

    def digest(self):
        mixed = " ^ ".join(self.scalars)
        return (
            f"uint64_t sum = {mixed};\nfor (int i = 0; i < {SIZE}; i++) sum = sum * 3 + own[i];\n"
            "return (uint32_t)(sum ^ sum >> 32);"
        )

    def helper(self):
        name, start = self.fresh("f"), self.locals("q")
        self.arrays, self.passable = ["p", "p", "q", "own"], ["p", "q"]
        self.scalars.append("x")
        parts = [start, self.block(1)]
        if self.random.random() < 0.3:
            parts += [f"if (depth) x ^= {name}(q, p, x + 1, depth - 1);", self.block(0)]
        self.helpers.append(name)
        head = (
            f"static uint32_t {name}({self.element} *p, {self.element} *q, uint32_t x, int depth)"
        )
        return "\n".join([f"{head} {{", *parts, self.digest(), "}"])

    def text(self):
        table = ", ".join(self.constant() for _ in range(SIZE))
        lines = [f"#include <{name}.h>" for name in ("stdint", "stdlib", "string")]
        lines.append(f"static const {self.random.choice(TYPES)} table[{SIZE}] = {{{table}}};")
        members = f"uint8_t small; {self.element} row[{SIZE}]; int32_t large;"
        lines.append(f"static struct {{ {members} }} kept = {{7, {{1, 2, 3}}, -9}};")
        lines += [self.helper() for _ in range(self.random.randint(0, 2))]
        other = self.random.choice(TYPES)
        lines.append(f"uint32_t top({self.element} a[{SIZE}], {other} b[{SIZE}]) {{")
        lines += [self.locals("b"), f"{self.element} *heap = calloc({SIZE}, sizeof *heap);"]
        self.passable = ["a", "kept.row", "heap"]
        self.arrays = [*self.passable, "a", "b", "b", "own"]
        lines += [f"{self.random.choice(TYPES[:3])} {name}[{GRID}];" for name in ("grid", "plane")]
        filling = f"grid[i] = (uint32_t)a[i % {SIZE}] + i, plane[i] = (uint32_t)b[i % {SIZE}] * i"
        lines.append(f"for (unsigned i = 0; i < {GRID}; i++) {filling};")
        lines.append(self.block(2, 2))
        regular = [self.rounds, self.nest, self.nest, self.butterflies]
        lines += [make() for make in self.random.sample(regular, 3)]
        lines.append(
            f"for (int i = 0; i < {GRID}; i++) kept.large ^= (grid[i] * 3u + plane[i]) * i;"
        )
        lines.append(f"for (int i = 0; i < {SIZE}; i++) a[i] ^= heap[i] ^ kept.row[i];")
        return "\n".join([*lines, "free(heap);", self.digest(), "}", ""])
