"""Reads a unit's PTX: the text of its functions, and how they use its own variables."""

import re
from functools import cache, lru_cache

from linklab.binaries import subprocesses
from linklab.model.binary import Binary

_DECLARATION = re.compile(
    r"^(?:\.\w+ )?\.(const|global) (\.attribute\(\.managed\) )?.*? ([\w$]+)[\[\]\d]*( = .*)?;$",
    re.MULTILINE,
)
_STATEMENT = re.compile(r"^\s*(?:@!?%\w* )?([a-z][\w.:]*)\s+([^;]*);", re.MULTILINE)
# What cuobjdump prints before each module, which would read as the start of a statement.
_HEADER = re.compile(r"^Fatbin .*?^\.version", re.MULTILINE | re.DOTALL)
_OPERAND = re.compile(r"[%\w$]+")
_NUMBERED = re.compile(r"%[a-z]+\d+|\$L__\w+|__local_depot\d+|\$str[$\d]*|__nv_static_\w+")
_READS = ("ld.", "ldu.")
_WRITES = ("st.", "atom.", "red.")
_PLACE = re.compile(r"\[([%\w$]+)")
_ADDRESS_ARITHMETIC = ("mov.", "cvta.", "cvt.", "add.", "sub.", "mad.", "selp.")


@lru_cache(maxsize=8)
def _text(unit: Binary) -> str:
    return subprocesses.dump(unit, "-all", "-ptx") if unit.is_dumped else ""


def instructions(unit: Binary, function: str) -> list[tuple[str, str]]:
    """Return a function's instructions without the numbers of registers and labels."""
    body = re.search(rf"{re.escape(function)}\([^;{{}}]*^\{{$(.*?)^\}}$", _text(unit), re.M | re.S)
    return _STATEMENT.findall(_NUMBERED.sub("%", body[1])) if body else []


@cache
def variables(unit: Binary) -> tuple[set[str], set[str], set[str]]:
    """Return the variables that a unit's PTX initialises, only reads as zero, and stores to."""
    ptx = _text(unit)
    declarations = _DECLARATION.findall(ptx)
    names = {name for _, _, name, _ in declarations}
    read: set[str] = set()
    escaped: set[str] = set()
    written: set[str] = set()
    # Each variable's address is followed through the registers of each function.
    for function in re.split(r"^\}$", _HEADER.sub("", ptx), flags=re.MULTILINE):
        points_to = {name: {name} for name in names}
        for opcode, text in _STATEMENT.findall(function):
            operands = _OPERAND.findall(text)
            touched = set().union(*(points_to.get(operand, ()) for operand in operands))
            if touched and opcode.startswith(_READS):
                read |= touched
            elif touched and opcode.startswith(_ADDRESS_ARITHMETIC):
                points_to[operands[0]] = touched
            else:
                escaped |= touched
                if opcode.startswith(_WRITES):
                    written.update(*(points_to.get(place, ()) for place in _PLACE.findall(text)))
    initialised = {name for _, _, name, value in declarations if value}
    managed = {name for _, is_managed, name, _ in declarations if is_managed}
    constant = {name for space, _, name, _ in declarations if space == "const"}
    return initialised, (read | escaped) - initialised - managed - (escaped - constant), written
