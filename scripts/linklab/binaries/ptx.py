"""Reads a unit's PTX: the text of its functions, and how they use its own variables."""

import re
from dataclasses import dataclass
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
_ADDRESS_ARITHMETIC = ("mov.", "cvta.", "cvt.", "add.", "sub.", "mad.", "selp.")


@dataclass(frozen=True)
class Variable:
    """What one file's device code does with a variable that it defines."""

    is_initialised: bool
    is_read: bool
    may_be_written: bool


@lru_cache(maxsize=8)
def _text(unit: Binary) -> str:
    if not unit.is_dumped:
        return ""
    with subprocesses.dumped(unit, "-all", "-ptx") as (text, _):
        return text


def instructions(unit: Binary, function: str) -> list[tuple[str, str]]:
    """Return a function's instructions without the numbers of registers and labels."""
    body = re.search(rf"{re.escape(function)}\([^;{{}}]*^\{{$(.*?)^\}}$", _text(unit), re.M | re.S)
    return _STATEMENT.findall(_NUMBERED.sub("%", body[1])) if body else []


@cache
def variables(unit: Binary) -> dict[str, Variable]:
    """Return the variables in a unit's PTX; nothing if it has no PTX."""
    return trace_variables(_text(unit))


def trace_variables(ptx: str) -> dict[str, Variable]:
    """Follow each variable's address through the registers of each function."""
    declarations = _DECLARATION.findall(ptx)
    names = {name for _, _, name, _ in declarations}
    read: set[str] = set()
    escaped: set[str] = set()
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
    return {
        name: Variable(
            is_initialised=bool(value),
            is_read=name in read or name in escaped,
            may_be_written=bool(managed) or (space == "global" and name in escaped),
        )
        for space, managed, name, value in declarations
    }
