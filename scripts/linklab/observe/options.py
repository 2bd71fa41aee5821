"""Reads the options of nvcc, of host compilers and of ld into one spelling."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple


class Flag(NamedTuple):
    """One option. If it has no `long` name, that is its own name with two dashes."""

    name: str
    long: str = ""
    takes_value: bool = False
    last_wins: bool = False


# An option that is not listed keeps its spelling, and has a value only after an equals sign.
_FLAGS = (
    Flag("-c", "--compile"),
    Flag("-dc", "--device-c"),
    Flag("-dw", "--device-w"),
    Flag("-dlink", "--device-link"),
    Flag("-nodlink", "--no-device-link"),
    Flag("-dlto", "--dlink-time-opt"),
    Flag("-r", "--relocatable-link"),
    Flag("-E", "--preprocess"),
    Flag("-M", "--generate-dependencies"),
    Flag("-MM", "--generate-nonsystem-dependencies"),
    *map(Flag, ("-cuda", "-cubin", "-fatbin", "-ptx", "-ltoir", "-optix-ir", "-lib", "-link")),
    *map(Flag, ("-lto", "-lineinfo", "-shared", "-static", "-use_fast_math", "-dryrun")),
    Flag("-arch", "--gpu-architecture", takes_value=True, last_wins=True),
    Flag("-code", "--gpu-code", takes_value=True),
    Flag("-gencode", "--generate-code", takes_value=True),
    Flag("--offload-arch", "--cuda-gpu-arch"),
    Flag("-rdc", "--relocatable-device-code", takes_value=True, last_wins=True),
    Flag("-o", "--output-file", takes_value=True, last_wins=True),
    Flag("-odir", "--output-directory", takes_value=True, last_wins=True),
    Flag("-optf", "--options-file", takes_value=True),
    Flag("-ccbin", "--compiler-bindir", takes_value=True, last_wins=True),
    Flag("-l", "--library", takes_value=True),
    Flag("-L", "--library-path", takes_value=True),
    Flag("-I", "--include-path", takes_value=True),
    Flag("-D", "--define-macro", takes_value=True),
    Flag("-isystem", "--system-include", takes_value=True),
    Flag("-include", "--pre-include", takes_value=True),
    Flag("-MF", "--dependency-output", takes_value=True),
    Flag("-MT", "--dependency-target-name", takes_value=True),
    Flag("-Xcompiler", "--compiler-options", takes_value=True),
    Flag("-Xlinker", "--linker-options", takes_value=True),
    Flag("-Xnvlink", "--nvlink-options", takes_value=True),
    Flag("-Xptxas", "--ptxas-options", takes_value=True),
    *(
        Flag(name, takes_value=True, last_wins=True)
        for name in ("-cudart", "-cudadevrt", "-maxrregcount", "-static-global-template-stub")
        + ("-ftz", "-prec-div", "-prec-sqrt", "-fmad", "-device-entity-has-hidden-visibility")
    ),
    *(
        Flag(name, takes_value=True)
        for name in ("-x", "-U", "-z", "-T", "-h", "-MQ", "-ldir", "-keep-dir", "-soname", "-rpath")
        + ("-rpath-link", "-plugin", "-dynamic-linker", "-out-implib", "-exclude-libs")
        + ("-install_name", "-Xcudafe", "-Xfatbin", "-Xarchive", "-Xclang", "-Xassembler")
    ),
)
_BY_SPELLING = {name: flag for flag in _FLAGS for name in (flag.name, flag.long or f"-{flag.name}")}
_BY_SPELLING["-lto"] = _BY_SPELLING["--lto"] = _BY_SPELLING["-dlto"]
_FORWARDING = ("-Xcompiler", "-Xlinker", "-Xnvlink", "-Wl")
_TARGET = re.compile(r"(?:sm|compute|lto)_\d+[af]?")


class Option(NamedTuple):
    """An option and its value. A file has the name ''."""

    name: str
    value: str = ""
    through: str = ""
    """The option that forwards it to another tool: `-Xcompiler`, `-Xlinker`, `-Xnvlink`, `-Wl`."""


def read(arguments: Iterable[str]) -> list[Option]:
    """Return the options in order, with the forwarded ones unpacked and none that is overridden."""
    options: list[Option] = []
    for option in _pairs(arguments, ""):
        # In `-Xlinker -rpath -Xlinker DIR`, the value comes in an option of its own.
        last = options[-1] if options else option
        if option.through and not option.name and not last.value and _flag(last.name).takes_value:
            options[-1] = last._replace(value=option.value)
        else:
            options.append(option)
    latest = {(option.name, option.through): option for option in options}
    return [o for o in options if not _flag(o.name).last_wins or latest[o.name, o.through] is o]


def _flag(spelling: str) -> Flag:
    return _BY_SPELLING.get(spelling) or Flag(spelling)


def _pairs(arguments: Iterable[str], through: str) -> Iterator[Option]:
    remaining = iter(arguments)
    for word in remaining:
        spelling, equals, value = word.partition("=")
        name = _flag(spelling).name
        if not word.startswith("-"):
            name, value = "", word
        elif word.startswith("-Wl,"):
            name, value = "-Wl", word[4:]
        elif spelling not in _BY_SPELLING and word.startswith(("-l", "-L")):
            name, value = word[:2], word[2:]
        elif _flag(spelling).takes_value and not equals:
            value = next(remaining, "")
        if name in _FORWARDING and not through:
            yield from _pairs(value.replace("\\,", ",").replace(",", " ").split(), name)
        else:
            yield Option(name, value, through)


def images(options: Sequence[Option], compiles: bool) -> tuple[str, ...]:
    """The images that the architecture options ask for, as `Command.architectures` lists them."""
    found: list[str] = []
    names = {option.name for option in options}
    for name, value, through in options:
        if name in ("-gencode", "-code", "--offload-arch"):
            found += _TARGET.findall(value.rpartition("code=")[2])
        elif name == "-arch" and not through and "-code" not in names:
            if not _TARGET.fullmatch(value):
                return ()
            found += _shorthand(value, compiles and "-dlto" in names)
    return tuple(dict.fromkeys(found))


def _shorthand(target: str, lto: bool) -> list[str]:
    """`-arch=sm_90a` means machine code, its PTX, and PTX without the special features."""
    form, _, number = target.partition("_")
    if form == "sm":
        code = f"lto_{number}" if lto else target
        return [code, f"compute_{number}", f"compute_{number.rstrip('af')}"]
    return [f"lto_{number}", target] if lto else [target]
