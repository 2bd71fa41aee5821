"""Reads the ways in which tools spell a file, an archive member or a symbol."""

import re

from linklab.model.log import FileName

_MEMBER = re.compile(r"(.+\.(?:a|lib|lo|rlib))(?: ?\((.+)\)|:(.+))", re.IGNORECASE)
_RESERVED = re.compile(
    r"_{0,3}(?=cuda(?:Register[A-Z]|UnregisterFat|P(?:ush|op)CallConf|InitModule)|fatbinwrap_)"
    r"|_(?=nvJitLink)"
)
_ITALIC = re.compile(r"^\*(Z\w+)\*")
_DECLARATION = re.compile(r"^.*?\b__(?:cdecl|stdcall|thiscall|fastcall) ")
_VOID_TEMPLATE = re.compile(r"void __cdecl [\w:]+<[^()]*>\(")
_DECORATION = re.compile(r"^(?:__declspec\(dllimport\) |__imp_)?(?:_(?=cu|__cuda))?|@\d+$")


def file_name(spelling: str, from_nvcc: bool = False) -> FileName:
    """Read `x.o`, `libx.a(x.o)` or `libx.a:x.o`, with either kind of slash."""
    spelling = spelling.strip().replace("\\", "/")
    found = _MEMBER.fullmatch(spelling)
    if found:
        return FileName(found[1], found[2] or found[3], from_nvcc)
    return FileName(spelling, "", from_nvcc)


def symbol_name(spelling: str) -> str:
    """Undo what Markdown does to a symbol, and the decorations that Windows gives it."""
    name = spelling.replace("**", "") if spelling.startswith("**") else spelling
    name = _ITALIC.sub(r"_\1_", name)
    # Like the demangler, keep the return type of a function template.
    kept = "void " if _VOID_TEMPLATE.match(name) else ""
    name = kept + _DECORATION.sub("", _DECLARATION.sub("", name))
    found = _RESERVED.match(name)
    return f"__{name[found.end() :]}" if found else name
