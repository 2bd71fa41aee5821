"""A header is compiled in two ways: by objects of one device link, or for host and device."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

from linklab.binaries import ptx, sources
from linklab.causes.architectures import CUDA_ARCH_IN_HEADER, bodies_differ
from linklab.engine import Cause, Evidence, Finding, on_files
from linklab.model.binary import Binary, Kind
from linklab.model.command import Command
from linklab.symbols import base_name, demangle

ONE_HEADER_TWO_WAYS = Cause(
    "one-header-two-ways",
    fix="compile both files with the same options; a shared function can instead be made static",
)
_ARITHMETIC = re.compile(r"-use_fast_math|-ftz=true|-(?:prec-div|prec-sqrt|fmad)=false")
_ON_FLOATS = re.compile(r"(?:add|sub|mul|fma|div|sqrt|sin|cos)\..*f32")
_DEFINE = re.compile(r"-D=?(\w+)(?:=(.*))?")
_ALTERNATIVES = re.compile(r"#\s*if[^#]*(?:#\s*el[^#]*)+#\s*endif")


@on_files
def compiled_two_ways(evidence: Evidence) -> Iterator[Finding]:
    pool = evidence.files.named
    for link in pool.of_kind(Kind.DEVICE_LINK) + pool.unaccompanied_products():
        held = ([u for u in pool.objects(m) if not pool.archived_copies(u)] for m in link.covers)
        # Two builds can share a module's id, and then it is unknown which object was linked.
        units = sorted((each[0] for each in held if len(each) == 1), key=evidence.name)
        for (name, targets), ways in sorted(_ways(evidence, units).items()):
            for pair in combinations(ways, 2):
                if not targets or bodies_differ(ways[pair[0]], ways[pair[1]], name):
                    clues = (evidence.clue(ways[way], f"compiled it with {way}") for way in pair)
                    kind = "the device link keeps one of two different bodies"
                    headline = f"{kind if targets else 'there are two layouts'} of {demangle(name)}"
                    yield Finding(ONE_HEADER_TWO_WAYS.name, "likely", headline, tuple(clues))


@on_files
def argument_with_two_layouts(evidence: Evidence) -> Iterator[Finding]:
    """A kernel takes by value a struct with a member for one side, and no #else for the other."""
    for unit in evidence.files.named.of_kind(Kind.WHOLE_PROGRAM, Kind.RELOCATABLE):
        kernels = " ".join(demangle(k) for i in unit.images for k in i.kernels & i.strong)
        taken = set(re.findall(r"\b(?!(?:int|long|float|double|bool)\b)(\w+)[,)]", kernels))
        included = sources.headers(evidence.files.step_of(unit)) if taken else []
        for text in (text for text in included if "__CUDA_ARCH__" in text):
            for name, members in sources.structs(_ALTERNATIVES.sub("", text)):
                if name in taken and "__CUDA_ARCH__" in members:
                    headline = f"the host and the GPU have two layouts of {name}"
                    clue = evidence.clue(unit, "has a kernel that takes it by value")
                    fix = f"take the data members of {name} out of any #if on __CUDA_ARCH__"
                    yield Finding(CUDA_ARCH_IN_HEADER.name, "likely", headline, (clue,), fix)


def _ways(evidence: Evidence, units: list[Binary]) -> dict[tuple[str, str], dict[str, Binary]]:
    """By a weak function and its targets, or by a struct: a unit for each way of compiling it."""
    steps = [evidence.files.step_of(unit) for unit in units]
    settings = [_macros(step.command) for step in steps if step.command]
    varied = {name for each in settings for name, _ in each.items() ^ settings[0].items()}
    ways: dict[tuple[str, str], dict[str, Binary]] = defaultdict(dict)
    for unit, step in zip(units, steps, strict=True):
        command = step.command if len(settings) == len(units) else None
        included = sources.headers(step) if varied else []
        headers = [text for text in included if any(macro in text for macro in varied)]
        for name in {n for i in unit.images for n in i.weak & (i.functions | i.kernels)}:
            if command:
                texts = (text for text in headers if base_name(name) in text)
                options = sorted(filter(_ARITHMETIC.match, command.flags)) or ["exact arithmetic"]
                way = ", ".join(options + _given(command, varied, " ".join(texts)))
            else:
                way = _arithmetic(unit, name)
            if way and not name.startswith("__"):
                ways[name, " ".join(unit.targets)].setdefault(way, unit)
        symbols = " ".join(unit.device_defined | unit.device_wanted)
        for name, members in (each for text in headers for each in sources.structs(text)):
            if step.command and f"{len(name)}{name}" in symbols:
                ways[name, ""].setdefault(", ".join(_given(step.command, varied, members)), unit)
    return ways


def _macros(command: Command) -> dict[str, str]:
    return {m[1]: m[2] or "1" for m in map(_DEFINE.match, sorted(command.flags)) if m}


def _given(command: Command, varied: set[str], text: str) -> list[str]:
    """What a command says of those macros that some text uses."""
    values, used = _macros(command), sorted(varied.intersection(re.findall(r"\w+", text)))
    return [f"-D{name}={values[name]}" if name in values else f"no -D{name}" for name in used]


def _arithmetic(unit: Binary, function: str) -> str:
    """Without the commands, PTX still shows whether tiny floats are flushed to zero."""
    flushes = [".ftz" in op for op, _ in ptx.instructions(unit, function) if _ON_FLOATS.match(op)]
    return ("fast math or -ftz" if all(flushes) else "exact arithmetic") if flushes else ""
