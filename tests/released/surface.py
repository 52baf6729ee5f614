"""Print the public surface of the pqsilicon that Python finds, as JSON: lists of facts by subject.

Everything is reached through a public name, so that this runs on every release.
"""

import ast
import dataclasses
import enum
import html
import importlib
import inspect
import json
import re
import runpy
import subprocess
import sys
import tempfile
import typing
from contextlib import suppress
from pathlib import Path
from unittest import mock

import typer
from pyslang import Bag
from pyslang.ast import Compilation, CompilationOptions
from pyslang.syntax import SyntaxTree
from systemrdl.compiler import RDLCompiler
from systemrdl.node import FieldNode

import pqsilicon
from pqsilicon.host import System
from pqsilicon.tools import install

NEEDS = "needs "  # starts a fact that may go, but may not come: a user has to give this
PUBLIC_MODULES = ("", ".errors", ".hls", ".host", ".sim")
PUBLIC_HEADERS = ("pqs.h", "pqs_nist.h", "pqs_bare_metal.h", "linux/pqs_linux.h", "pqs_catalog.h")
ONLY_RECEIVED = ("Design", "HlsReport", "Outcome", "Trace")


def tool(program, *arguments, cwd):
    found = install.cargo() if program == "rustdoc" else install.llvm(program)
    path = found.path.with_name(program) if program == "rustdoc" else found.path
    settings = {"cwd": cwd, "env": found.environment(), "text": True}
    return subprocess.check_output([path, *arguments], **settings)


def compiled(texts, top):
    options = CompilationOptions()
    options.topModules = {top}
    compilation = Compilation(Bag([options]))
    for text in texts:
        compilation.addSyntaxTree(SyntaxTree.fromText(text))
    return compilation


def module_facts(texts, top):
    compilation = compiled(texts, top)
    body = compilation.getRoot().topInstances[0].body
    ports = [
        f"{at}:{port.direction.name.lower()} {port.name}[{port.type.bitWidth}]"
        for at, port in enumerate(body.portList)
    ]
    names = [f"{p.name}={int(p.value.value)}" for p in body.parameters if not p.isLocalParam]
    return f"rtl {top}", [*ports, *(f"#{at}:{name}" for at, name in enumerate(names))]


def rtl(export):
    texts = {d.rtl.top: [s.content.decode() for s in d.rtl.sources] for d in designs()}
    yield from (module_facts(files, top) for top, files in texts.items())
    (listing,) = export.glob("*_element.f")
    files = [(export / name).read_text() for name in listing.read_text().split() if name[0] != "+"]
    yield module_facts(files, listing.stem)
    yield module_facts(files, "pqs_ram")
    compilation = compiled(files, "pqs_ram")
    package = compilation.getPackage("pqs_job_pkg")
    for name in ("op_e", "status_e"):
        yield f"codes {name}", [f"{v.name}={v.value}" for v in package.find(name).canonicalType]
    fields = [f for f in package.find("command_t").canonicalType if f.name != "reserved"]
    yield "codes command_t", [f"{f.name}@{f.bitOffset}[{f.type.bitWidth}]" for f in fields]


def designs():
    return pqsilicon.list_designs()


def manifests():
    for design in designs():
        about = design.summary()
        facts = [f"{key}={about[key]}" for key in ("top", "stream_width", "default_set")]
        for name, parameter in about["parameters"].items():
            facts.append(f"{name} default={parameter['default']}")
            facts += [f"{name}={value}" for value in parameter["values"] or ["any"]]
        yield f"design {design.name}", [*facts, *about["sets"], *about["operations"]]
        yield "json list", list(about)
        for set_name, layouts in design.layouts.items():
            for op, layout in layouts.items():
                codes = layout.codes()
                sides = (layout.input, layout.output)
                order = ">".join(",".join(part.field for part in side) for side in sides)
                job = f"{op}={codes['op']} flags={codes['flags']} {order}"
                yield f"codes {design.rtl.top}", [f"{set_name}={codes['set']}", job]
    for name, values in (("addr_width", (16, 32, 64)), ("data_width", (32, 64, 128, 256, 512))):
        for value in values:
            with suppress(pqsilicon.InputError):
                yield (
                    "design element",
                    [f"{name}={getattr(System.of('keccak', **{name: value}), name)}"],
                )


def registers(export):
    compiler = RDLCompiler()
    compiler.compile_file(str(export / "pqs_registers.rdl"))
    for name in ("pqs_registers", "pqs_descriptor"):
        for field in compiler.elaborate(name).top.descendants():
            if isinstance(field, FieldNode):
                word = field.parent
                array = f"+{word.array_stride}*{word.array_dimensions}" if word.is_array else ""
                place = f"{word.raw_absolute_address:#x}{array} {field.msb}:{field.lsb}"
                rules = [getattr(field.get_property(key), "name", "") for key in ("sw", "onwrite")]
                fact = f"{word.inst_name}.{field.inst_name} {place} {''.join(rules)}"
                yield f"registers {name}", [f"{fact} ={field.get_property('reset')}"]


def c_names(export):
    headers = "".join(f'#include "{name}"\n' for name in PUBLIC_HEADERS)

    def clang(text, *options):
        with tempfile.NamedTemporaryFile("w", suffix=".c") as file:
            print(headers + text, file=file, flush=True)
            return tool(
                "clang", "-ffreestanding", "-I.", *options, file.name, cwd=export / "driver"
            )

    def kind(node):
        return re.sub(r"\(unnamed [^)]*\)", "", node["type"]["qualType"])

    numbers = {}  # each fact's subject and beginning, by the expression that gives its end
    for name, text in re.findall(r"^#define (PQS_\w+) (.+)", clang("", "-E", "-dM"), re.MULTILINE):
        if text.startswith('"'):
            yield "c macros", [f"{name}={text[1:-1]}"]
        else:
            numbers[name] = "c macros", f"{name}="
    tree = json.loads(clang("", "-fsyntax-only", "-Xclang", "-ast-dump=json"))["inner"]
    by_id = {node["id"]: node for node in tree}
    for node in tree:
        name = node.get("name", "")
        if node["kind"] == "EnumDecl":
            values = (value["name"] for value in node["inner"] if "name" in value)
            numbers |= {value: ("c enums", f"{value}=") for value in values}
        elif node["kind"] == "FunctionDecl":
            yield "c functions", [f"{name}: {kind(node)}"]
        elif node["kind"] == "TypedefDecl" and name.startswith("pqs_"):
            yield "c types", [name]
            owned = by_id.get(node["inner"][0].get("ownedTagDecl", {}).get("id"), {})
            tagged = (other for other in tree if other.get("name") == name and other is not node)
            for field in (f for record in (owned, *tagged) for f in record.get("inner", ())):
                if field["kind"] == "FieldDecl":
                    fact = f"c {name}", f"{field['name']}: {kind(field)} @"
                    numbers[f"offsetof({name}, {field['name']})"] = fact
    text = "".join(f"const long n{at} = {number};\n" for at, number in enumerate(numbers))
    values = re.findall(r"^@n\d+ = .* i64 (-?\d+)", clang(text, "-S", "-emit-llvm", "-o-"), re.M)
    for (subject, fact), value in zip(numbers.values(), values, strict=True):
        yield subject, [fact + value]


def rust_names(export):
    with tempfile.TemporaryDirectory() as out:
        options = ["--edition=2021", "--crate-name=pqsilicon", "-o", out]
        tool("rustdoc", "src/lib.rs", *options, cwd=export / "driver" / "rust")
        for page in sorted(Path(out, "pqsilicon").glob("*.*.html")):
            own = re.split('id="(?:synthetic|blanket)-implementations"', page.read_text())[0]
            own, _, traits = own.partition('id="trait-implementations"')
            found = re.findall(r'(?:item-decl"|code-header")>(.*?)(?:</h\d>|</pre>|\{)', own, re.S)
            found += re.findall(r'<h3 class="code-header">(.*?)</h3>', traits, re.S)
            texts = (html.unescape(re.sub("<[^>]*>", "", item)) for item in found)
            # The names of arguments are no part of a signature.
            short = (re.sub(r"\b[a-z_]+: |(?<=\()\s+|,\s+(?=\))|/\*.*\*/", "", t) for t in texts)
            kind, name, _ = page.name.split(".")
            yield (
                f"rust {kind if kind == 'constant' else name}",
                [" ".join(t.split()) for t in short],
            )


def shown(default):
    simple = default is None or isinstance(default, int | float | str | bytes) or default == ()
    return repr(default) if simple else "..."


def signature(function):
    for at, parameter in enumerate(inspect.signature(function).parameters.values()):
        star = {parameter.VAR_POSITIONAL: "*", parameter.VAR_KEYWORD: "**"}.get(parameter.kind, "")
        if parameter.kind is parameter.POSITIONAL_OR_KEYWORD and parameter.name != "self":
            yield f"{at}:{parameter.name}"
        if star:
            yield star
        elif parameter.default is not parameter.empty:
            yield f"{parameter.name}={shown(parameter.default)}"
        elif parameter.name != "self":
            yield from (parameter.name, NEEDS + parameter.name)


def json_fields(subject, hint):
    """A report's JSON holds the fields of its class, and of the classes in those."""
    for inner in typing.get_args(hint):
        yield from json_fields(subject, inner)
    if dataclasses.is_dataclass(hint) and subject.count(".") < 4:
        hints = typing.get_type_hints(hint)
        yield subject, [field.name for field in dataclasses.fields(hint)]
        for field in dataclasses.fields(hint):
            yield from json_fields(f"{subject}.{field.name}", hints[field.name])


def class_facts(subject, thing):
    if issubclass(thing, enum.Enum):
        yield subject, [f"{member.name}={member.value}" for member in thing]
    elif issubclass(thing, Exception):
        yield subject, [base.__name__ for base in thing.__mro__[1:-2]]
        yield f"exit {thing.__name__}", [str(thing.exit_status)]
    else:
        if thing.__name__ not in ONLY_RECEIVED:
            yield subject, signature(thing)
        names = {*dir(thing), *getattr(thing, "__dataclass_fields__", ())}
        for name in sorted(names):
            if name[0] != "_" or name in ("__enter__", "__iter__", "__len__"):
                yield subject, [f".{name}"]
                member = getattr(thing, name, None)
                if name[0] != "_" and (inspect.isfunction(member) or inspect.ismethod(member)):
                    yield f"{subject}.{name}", signature(member)


def python_names():
    for module in (importlib.import_module(f"pqsilicon{name}") for name in PUBLIC_MODULES):
        for name in getattr(module, "__all__", [n for n in dir(module) if n[0].isupper()]):
            thing, subject = getattr(module, name), f"python {module.__name__}.{name}"
            yield f"python {module.__name__}", [name]
            if inspect.isclass(thing):
                yield from class_facts(subject, thing)
                continue
            yield subject, signature(thing)
            result = thing.__annotations__["return"]
            if isinstance(result, str):
                result = typing.get_type_hints(thing)["return"]
            if any(hasattr(kind, "to_json") for kind in (result, *typing.get_args(result))):
                yield from json_fields(f"json {name}", result)


def commands():
    started = mock.patch.object(typer.Typer, "__call__", autospec=True, side_effect=SystemExit)
    with started as call, suppress(SystemExit):
        runpy.run_module("pqsilicon", run_name="__main__")
    waiting = [("cli pqsilicon", typer.main.get_command(call.call_args[0][0]))]
    for subject, command in waiting:
        below = getattr(command, "commands", {})
        waiting += [(f"{subject} {name}", inner) for name, inner in below.items()]
        yield subject, list(below)
        arguments = [p for p in command.params if p.param_type_name == "argument"]
        for parameter in command.params:
            many = "..." * (parameter.multiple or parameter.nargs < 0)
            value = "" if getattr(parameter, "is_flag", False) else " VALUE"
            if parameter in arguments:
                names = [f"argument {arguments.index(parameter)}{many}"]
            else:
                names = [name + value + many for name in parameter.opts + parameter.secondary_opts]
            yield subject, [*names, *[NEEDS + names[0]] * parameter.required]
            if value and isinstance(parameter.default, int | float | str):
                yield subject, [f"{names[0]} default={parameter.default}"]


def modules():
    """Every module, public or not, with the names that it defines."""
    root = Path(pqsilicon.__file__).parent
    for file in sorted(set(root.rglob("*.py")) - {root / "__main__.py"}):
        names = []
        for node in ast.parse(file.read_text()).body:
            targets = getattr(node, "targets", [getattr(node, "target", ast.Pass())])
            names += [n.id for t in targets for n in ast.walk(t) if isinstance(n, ast.Name)]
            names += [node.name] if isinstance(node, ast.FunctionDef | ast.ClassDef) else []
            if names[-1:] == ["__all__"]:
                names[-1:] = ast.literal_eval(node.value)
        path = ".".join(file.relative_to(root.parent).with_suffix("").parts)
        yield f"module {path.removesuffix('.__init__')}", [n for n in names if n[0] != "_"]


def take(export):
    """`export` is the folder of `pqsilicon export mlkem-compact --bus axi`."""
    parts = [part(export) for part in (rtl, registers, c_names, rust_names)]
    surface = {}
    for part in (*parts, manifests(), python_names(), commands(), modules()):
        for subject, facts in part:
            surface.setdefault(subject, {}).update(dict.fromkeys(facts))
    return {subject: list(facts) for subject, facts in sorted(surface.items())}


def broken(released, today):
    """Every fact that is gone, and everything that a user now has to give and did not have to."""
    for subject, facts in released.items():
        now = today.get(subject, [])
        for fact in facts:
            # What had to be given may have got a default.
            defaulted = NEEDS + fact in facts and any(n.startswith(f"{fact}=") for n in now)
            if fact not in now and not fact.startswith(NEEDS) and not defaulted:
                yield f"{subject}: {fact}"
        yield from (f"{subject}: {n}" for n in now if n.startswith(NEEDS) and n not in facts)


if __name__ == "__main__":
    taken = take(Path(sys.argv[1])).items()
    lines = (f"{json.dumps(name)}:{json.dumps(facts, separators=',:')}" for name, facts in taken)
    print("{", ",\n".join(lines), "}", sep="\n")
