"""Reads the options of nvcc, of host compilers and of ld into one spelling."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

_SHORT_NAMES = {
    "--compile": "-c",
    "--compiler-bindir": "-ccbin",
    "--compiler-options": "-Xcompiler",
    "--cuda-gpu-arch": "--offload-arch",
    "--define-macro": "-D",
    "--dependency-output": "-MF",
    "--dependency-target-name": "-MT",
    "--device-c": "-dc",
    "--device-debug": "-G",
    "--device-link": "-dlink",
    "--device-w": "-dw",
    "--dlink-time-opt": "-dlto",
    "--extensible-whole-program": "-ewp",
    "--generate-code": "-gencode",
    "--generate-dependencies": "-M",
    "--generate-nonsystem-dependencies": "-MM",
    "--gpu-architecture": "-arch",
    "--gpu-code": "-code",
    "--include-path": "-I",
    "--library": "-l",
    "--library-path": "-L",
    "--linker-options": "-Xlinker",
    "--lto": "-dlto",
    "--no-device-link": "-nodlink",
    "--nvlink-options": "-Xnvlink",
    "--options-file": "-optf",
    "--output-directory": "-odir",
    "--output-file": "-o",
    "--pre-include": "-include",
    "--preprocess": "-E",
    "--ptxas-options": "-Xptxas",
    "--relocatable-device-code": "-rdc",
    "--relocatable-link": "-r",
    "--system-include": "-isystem",
    "-lto": "-dlto",
}
# nvcc takes these with one dash or two, and ld takes the last row so.
_EITHER_DASH = re.compile(
    r"-(-(?:x|lib|link|shared|cuda|cubin|fatbin|ptx|ltoir|optix-ir|dryrun|cudart|cudadevrt"
    r"|maxrregcount|use_fast_math|ftz|prec-div|prec-sqrt|fmad|keep-dir"
    r"|static-global-template-stub|device-entity-has-hidden-visibility"
    r"|static|soname|rpath(?:-link)?))"
)
_TAKES_VALUE = re.compile(
    r"-(?:[olLxIDUzT]|M[TFQ]|X\w+|isystem|include|ccbin|rdc|arch|code|gencode|optf|odir|cudart"
    r"|cudadevrt|maxrregcount|ftz|prec-div|prec-sqrt|fmad|keep-dir|static-global-template-stub"
    r"|device-entity-has-hidden-visibility|soname|h|rpath(?:-link)?|plugin|dynamic-linker"
    r"|-out-implib|-exclude-libs|install_name)"
)
_NOT_LIBRARIES = frozenset({"-lib", "-link", "-lineinfo", "-ltoir", "-ldir", "-dlto"})
_FORWARDING = ("-Xcompiler", "-Xlinker", "-Xnvlink", "-Wl")
_TARGET = re.compile(r"(?:sm|compute|lto)_\d+[af]?")


class Option(NamedTuple):
    """An option and its value. A file has the name ''."""

    name: str
    value: str = ""
    through: str = ""
    """The option that forwards it to another tool: `-Xcompiler`, `-Xlinker`, `-Xnvlink`, `-Wl`."""


def read(arguments: Iterable[str]) -> list[Option]:
    """Return the options in order, with the forwarded ones unpacked."""
    options: list[Option] = []
    for option in _pairs(arguments, ""):
        for each in _unpacked(option):
            # In `-Xlinker -rpath -Xlinker DIR`, the value comes in an option of its own.
            last = options[-1] if options else each
            if each.through and not each.name and not last.value and _takes_value(last.name):
                options[-1] = last._replace(value=each.value)
            else:
                options.append(each)
    return options


def _takes_value(name: str) -> bool:
    return bool(_TAKES_VALUE.fullmatch(name))


def _unpacked(option: Option) -> Iterable[Option]:
    if option.name not in _FORWARDING:
        return [option]
    return _pairs(option.value.replace("\\,", ",").replace(",", " ").split(), option.name)


def _pairs(arguments: Iterable[str], through: str) -> Iterator[Option]:
    remaining = iter(arguments)
    for word in remaining:
        name, value = _split(word)
        yield Option(name, next(remaining, "") if value is None else value, through)


@lru_cache(maxsize=4096)
def _split(word: str) -> tuple[str, str | None]:
    """Return a word's option and its value; None if the value is the next word."""
    if not word.startswith("-"):
        return "", word
    if word.startswith("-Wl,"):
        return "-Wl", word[4:]
    name, equals, value = word.partition("=")
    name = _SHORT_NAMES.get(name) or (name[1:] if _EITHER_DASH.fullmatch(name) else name)
    if _takes_value(name):
        return name, value if equals else None
    if word[:2] in ("-l", "-L") and name not in _NOT_LIBRARIES:
        return word[:2], word[2:]
    return name, value


def images(options: Sequence[Option], compiles: bool) -> tuple[str, ...]:
    """The images that the architecture options ask for, as `Command.architectures` lists them."""
    found: list[str] = []
    has_code = any(option.name == "-code" for option in options)
    for name, value, _ in options:
        if name in ("-gencode", "-code", "--offload-arch"):
            found += _TARGET.findall(value.rpartition("code=")[2])
        elif name == "-arch" and not has_code and _TARGET.fullmatch(value):
            found += _shorthand(value, compiles and any(o.name == "-dlto" for o in options))
    return tuple(dict.fromkeys(found))


def _shorthand(target: str, lto: bool) -> list[str]:
    """`-arch=sm_90a` means machine code, its PTX, and PTX without the special features."""
    form, _, number = target.partition("_")
    if form == "lto":
        return [target]
    code = [f"lto_{number}"] if lto else [target] if form == "sm" else []
    return [*code, f"compute_{number}", *([f"compute_{number.rstrip('af')}"] * (form == "sm"))]
