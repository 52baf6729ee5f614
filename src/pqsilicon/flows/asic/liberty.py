"""The syntax of Liberty files, and of the Boolean functions in them.

The reader is our own because `liberty-parser` is under the GPL, and `lln-libparse` ends the process
on an empty file and drops the cells after a stray brace.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from ...errors import InputError

_COMMENT = re.compile(r'("[^"]*+")|/\*.*?\*/|//[^\n]*+', re.DOTALL)
_STATEMENT = re.compile(
    r"""[\s;]*+(?:
        (?P<close>\})
      | (?P<key>[\w.\[\]]++)\s*+(?:
            :\s*+(?P<value>"[^"]*+"|[^;\n}]*+)
          | \((?P<arguments>(?:"[^"]*+"|[^")]++)*+)\)\s*+(?P<open>\{)?
        )
      | \Z
    )""",
    re.VERBOSE,
)


@dataclass
class Group:
    """`kind (name) { attributes and groups }`. Values are text, with no quotes."""

    kind: str
    name: str
    attributes: dict[str, str] = field(default_factory=dict)
    groups: list["Group"] = field(default_factory=list)

    def each(self, kind: str) -> Iterator["Group"]:
        return (group for group in self.groups if group.kind == kind)

    def number(self, key: str, default: float = 0.0) -> float:
        return float(self.attributes.get(key, default))

    def numbers(self, key: str) -> list[float]:
        return [float(word) for word in self.attributes.get(key, "").replace(",", " ").split()]


def parse(text: str, name: str) -> Group:
    """The library that `text`, from the file `name`, holds."""
    text = _COMMENT.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text)
    text = re.sub(r"\\[ \t]*\n", "\f", text)  # a space that still counts as a line
    stack, at = [Group("file", name)], 0
    while (found := _STATEMENT.match(text, at)) and found.lastgroup:
        if found["close"]:
            if len(stack) == 1:
                break
            stack.pop()
        else:
            value = (found["value"] or found["arguments"] or "").replace('"', "").strip()
            if found["open"]:
                stack[-1].groups.append(Group(found["key"], value))
                stack.append(stack[-1].groups[-1])
            else:
                stack[-1].attributes[found["key"]] = value
        at = found.end()
    if rest := text[at:].lstrip("; \t\n\f"):
        line = len(re.findall("[\n\f]", text[: len(text) - len(rest)])) + 1
        raise InputError(f"{name}: line {line}: this is not Liberty: {rest.split()[0][:40]!r}")
    if len(stack) > 1:
        raise InputError(f"{name}: the file ends inside {stack[-1].kind} ({stack[-1].name})")
    library = next(stack[0].each("library"), None)
    if library is None:
        raise InputError(f"{name}: it holds no Liberty library")
    return library


def truth_table(function: str, tables: Mapping[str, int], true: int) -> int:
    """The function's truth table as bits, from those of its variables and of "1".

    Raises KeyError for an unknown variable and ValueError for bad syntax.
    """
    tokens = ["", *reversed(re.findall(r"[\w.\[\]]+|\S", function))]
    values = {**tables, "0": 0, "1": true}

    def take(*wanted: str) -> bool:
        return tokens[-1] in wanted and bool(tokens.pop())

    def any_of() -> int:
        table = all_of()
        while take("|", "+"):
            table |= all_of()
        return table

    def all_of() -> int:
        table = odd_of()
        while take("&", "*") or tokens[-1] not in ("", ")", "|", "+"):
            table &= odd_of()
        return table

    def odd_of() -> int:
        table = term()
        while take("^"):
            table ^= term()
        return table

    def term() -> int:
        if take("!"):
            return true ^ term()
        if take("("):
            table = any_of()
            if not take(")"):
                raise ValueError(f"{function!r} lacks a )")
        else:
            table = values[tokens[-1]]
            tokens.pop()
        while take("'"):
            table ^= true
        return table

    table = any_of()
    if tokens != [""]:
        raise ValueError(f"{function!r} has a stray {tokens[-1]}")
    return table
