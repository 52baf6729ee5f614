"""LLVM's arithmetic intrinsics, as plain operations."""

from ..builder import Builder
from ..ir import Op, const, mask
from .syntax import Unsupported

IGNORED = ("lifetime", "assume", "dbg", "experimental", "invariant", "prefetch")


def expand(build: Builder, name: str, args: list[Op], width: int) -> Op:
    """`name` is without `llvm.` and the types."""
    a = args[0]
    if name in ("umin", "umax", "smin", "smax"):
        less = build(f"{name[0]}lt", a, args[1])
        return build.select(less, *(args if name.endswith("min") else args[::-1]))
    if name in ("ucmp", "scmp"):
        less, more = (build(f"{name[0]}lt", *pair) for pair in (args, args[::-1]))
        return build("sub", build.resize(more, width), build.resize(less, width))
    if name == "abs":
        return build.select(build("slt", a, 0), build("sub", const(width, 0), a), a)
    if name in ("fshl", "fshr"):
        return _funnel(build, name == "fshl", *args)
    if name in ("bswap", "bitreverse"):
        step = 8 if name == "bswap" else 1
        return build.join([build.field(a, low, step) for low in range(width - step, -1, -step)])
    if name in ("ctpop", "ctlz", "cttz"):
        return _count(build, name, a)
    if name[1:] in ("add.sat", "sub.sat"):
        result, overflow = _checked(build, name[:4], *args)
        limit = const(width, -(name == "uadd.sat"))
        if name[0] == "s":
            limit = build("xor", build("ashr", a, width - 1), mask(width - 1))
        return build.select(overflow, limit, result)
    if name.endswith(".with.overflow") and width <= 64:
        return build.resize(build.join(list(_checked(build, name[:4], *args))), width)
    raise Unsupported(f"the built-in {name}")


def _funnel(build: Builder, left: bool, high: Op, low: Op, amount: Op) -> Op:
    width = high.width
    if amount.kind == "const":
        amount = const(width, amount.value % width)
    elif width & width - 1:
        raise Unsupported(f"a rotation of {width} bits")
    else:
        amount = build("and", amount, width - 1)
    rest = build("sub", const(width, width - 1), amount)
    if left:
        parts = build("shl", high, amount), build("lshr", build("lshr", low, 1), rest)
    else:
        parts = build("shl", build("shl", high, 1), rest), build("lshr", low, amount)
    return build("or", *parts)


def _count(build: Builder, name: str, a: Op) -> Op:
    if name == "ctlz":
        for step in range((a.width - 1).bit_length()):
            a = build("or", a, build("lshr", a, 1 << step))
        a = build("xor", a, -1)
    elif name == "cttz":
        a = build("and", build("xor", a, -1), build("add", a, -1))
    terms = [build("and", build("lshr", a, bit), 1) for bit in range(a.width)]
    while len(terms) > 1:
        terms = [*terms[2:], build("add", terms[0], terms[1])]
    return terms[0]


def _checked(build: Builder, name: str, a: Op, b: Op) -> tuple[Op, Op]:
    """The wrapped result of uadd, ssub, umul and their like, and whether it wrapped."""
    sign, kind = name[0] == "s", name[1:]
    result = build(kind, a, b)
    if kind == "mul":
        exact = build(kind, build.resize(a, 64, sign), build.resize(b, 64, sign))
        return result, build("ne", exact, build.resize(result, 64, sign))
    if not sign:
        return result, build("ult", result, a) if kind == "add" else build("ult", a, b)
    return result, build("xor", build("slt", result, a), _moves_down(build, kind, b))


def _moves_down(build: Builder, kind: str, b: Op) -> Op:
    zero = const(b.width, 0)
    return build("slt", b, zero) if kind == "add" else build("slt", zero, b)
