"""Reads one compile, archive or link command. Commands are only ever parsed, never run."""

import itertools
import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from linklab.model.command import Action, Command, Driver, Operand
from linklab.observe import options, shell
from linklab.observe.options import Option

_TOOL = re.compile(
    r"(?:[\w.]+-)*(?:(?P<NVCC>nvcc|nvcc_wrapper)|(?P<ARCHIVER>ar)|(?P<CLANG>clang(?:\+\+)?)"
    r"|(?P<HPC>nvc(?:\+\+)?|nvfortran|pg(?:cc|c\+\+|f90|fortran)|ftn)"
    r"|(?P<LINKER>ld(?:\.(?:bfd|gold|lld|mold))?|mold)"
    r"|(?P<HOST>[gc]\+\+|g?cc|CC|gfortran|i[cf][cx]|icp[cx]|ifort|mpi[\w+]+))"
    r"(?:-[\d.]+)?(?:\.exe)?"
)
_SOURCE = re.compile(r"\.(?:cu|c|cc|cpp|cxx|C|[fF](?:90|95|03)?|cuf)$")
_BINARY = re.compile(r"\.(?:\w*o|obj|a|lib|so(?:\.\d+)+|dylib)$")
_LINKER = re.compile(r"(?:bfd|gold|lld|mold)$")
_UNEXPANDED = re.compile(r"^@|[*$`…]|\.\.\.")
_MAKES_NO_OBJECT = frozenset(
    {"-E", "-M", "-MM", "-S", "-cuda", "-ptx", "-cubin", "-fatbin", "-ltoir", "-optix-ir"}
)
_RELOCATABLE = frozenset({"-dc", "-rdc=true", "-fgpu-rdc", "-fcuda-rdc"})
# The modes of ld, each of which lasts until another option ends it.
_MODES: dict[str, dict[str, Any]] = {
    "whole-archive": {"whole_archive": True},
    "no-whole-archive": {"whole_archive": False},
    "as-needed": {"as_needed": True},
    "no-as-needed": {"as_needed": False},
    "Bstatic": {"static": True},
    "Bdynamic": {"static": False},
    "end-group": {"group": 0},
    ")": {"group": 0},
}
_MOST_WRAPPERS = 4


class _Call(NamedTuple):
    """The fields of a `Command` that are known before its options are read."""

    driver: Driver
    words: tuple[str, ...]
    folder: str
    line: int


def read(line: str, folder: str, number: int = 0) -> list[Command]:
    """Return the commands on a shell line that ran in `folder`."""
    commands: list[Command] = []
    for words in shell.simple_commands(line) if " -" in line or "ar " in line else ():
        if len(words) > 1 and words[0] == "cd":
            folder = _within(folder, words[-1])
        else:
            commands += from_words(words, folder, number)
    return commands


def from_words(words: Sequence[str], folder: str, number: int = 0) -> list[Command]:
    """Read one simple command. Its tool may stand behind ccache, `libtool: link:` or a prompt."""
    for index, word in enumerate(words[:_MOST_WRAPPERS]):
        tool = _TOOL.fullmatch(word.replace("\\", "/").rpartition("/")[2])
        if tool and tool.lastgroup:
            call = _Call(Driver[tool.lastgroup], tuple(words[index:]), folder, number)
            return list(_archive(call) if call.driver is Driver.ARCHIVER else _build(call))
    return []


def started_in(command: Command, root: str) -> Command:
    """The same command, with paths that include the folder in which the build was started."""
    operands = (
        each if each.spelling[:2] == "-l" else replace(each, spelling=_within(root, each.spelling))
        for each in command.operands
    )
    return replace(
        command,
        output=_within(root, command.output),
        operands=tuple(operands),
        library_folders=tuple(_within(root, folder) for folder in command.library_folders),
        folder=_within(root, command.folder),
    )


def _within(folder: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(folder, path.replace("\\", "/")))


def _archive(call: _Call) -> Iterator[Command]:
    files = [_within(call.folder, word) for word in call.words[1:] if _BINARY.search(word)]
    if len(files) > 1 and re.fullmatch(r"-?[csuvDTUP]*[rq][csuvDTUP]*", call.words[1]):
        complete = not any(map(_UNEXPANDED.search, call.words))
        operands = tuple(map(Operand, files[1:]))
        yield Command(Action.ARCHIVE, files[0], operands, complete=complete, **call._asdict())


def _build(call: _Call) -> Iterator[Command]:
    """Read a command of a compiler or a linker; a compile gives one for each source."""
    given = options.read(call.words[1:])
    values = {name: value for name, value, through in given if not through}
    # `nvcc fatal : …` and `ld : …` are messages.
    if ":" in call.words or not _MAKES_NO_OBJECT.isdisjoint(values):
        return
    operands = tuple(_operands(given, call, "-x" in values))
    hidden = "-optf" in values or any(_UNEXPANDED.search(o.value) for o in given if not o.name)
    if not operands and not (hidden and "-o" in values):
        return
    action = _action(values, operands)
    flags = frozenset(f"{name}={value}" if value else name for name, value, _ in given if name)
    chosen = [option.value for option in given if option.name in ("-fuse-ld", "--ld-path")]
    linker = _LINKER.search([call.words[0], *chosen][-1])
    sources = [(each,) for each in operands if not _is_linker_input(each.spelling)]
    for inputs in sources if action is Action.COMPILE else [operands]:
        output = values.get("-o") or _default_output(action, inputs, values.get("-odir", ""))
        yield Command(
            action,
            _within(call.folder, output),
            inputs,
            library_folders=tuple(_within(call.folder, o.value) for o in given if o.name == "-L"),
            architectures=options.images(given, compiles=action is Action.COMPILE),
            flags=flags,
            relocatable=not flags.isdisjoint(_RELOCATABLE),
            as_cuda=any(_is_cuda(each.spelling, call, values.get("-x", "")) for each in inputs),
            linker=linker[0] if linker else "",
            complete=not hidden,
            **call._asdict(),
        )


def _action(values: dict[str, str], operands: Sequence[Operand]) -> Action:
    if "-dlink" in values:
        return Action.DEVICE_LINK
    if values.keys() & {"-c", "-dc", "-dw"}:
        # Several files for one output that is no object were meant as a link, and it fails.
        files = [each for each in operands if not each.spelling.startswith("-l")]
        is_object = values.get("-o", ".o").endswith((".o", ".obj"))
        return Action.LINK if len(files) > 1 and not is_object else Action.COMPILE
    return Action.ARCHIVE if "-lib" in values else Action.LINK


def _default_output(action: Action, inputs: Sequence[Operand], folder: str) -> str:
    if action is Action.COMPILE:
        name = posixpath.splitext(posixpath.basename(inputs[0].spelling))[0] + ".o"
    else:
        name = {Action.DEVICE_LINK: "a_dlink.o", Action.ARCHIVE: "a.a"}.get(action, "a.out")
    return posixpath.join(folder, name)


def _is_linker_input(spelling: str) -> bool:
    return spelling.startswith("-l") or bool(_BINARY.search(spelling))


def _is_cuda(spelling: str, call: _Call, language: str) -> bool:
    if _is_linker_input(spelling):
        return False
    if language:
        return language in ("cu", "cuda")
    adds_language = "nvcc_wrapper" in call.words[0] and "--host-only" not in call.words
    return adds_language or spelling.endswith(".cu")


def _operands(given: Sequence[Option], call: _Call, any_suffix: bool) -> Iterator[Operand]:
    """Follow ld's modes along the line."""
    modes: list[dict[str, Any]] = [{"static": any(option.name == "-static" for option in given)}]
    groups = itertools.count(1)
    for name, value, through in _as_nvcc_orders(given) if call.driver is Driver.NVCC else given:
        switch = name.lstrip("-")
        if name in ("", "-l"):
            for spelling in _spellings(name, value, call.folder, any_suffix and not through):
                to_device = through in ("", "-Xnvlink") and not spelling.startswith("-l:")
                to_host = through != "-Xnvlink"
                yield Operand(
                    spelling, to_host_linker=to_host, to_device_linker=to_device, **modes[-1]
                )
        elif switch in _MODES:
            modes[-1] |= _MODES[switch]
        elif switch in ("start-group", "("):
            modes[-1]["group"] = next(groups)
        elif switch == "push-state":
            modes.append(dict(modes[-1]))
        elif switch == "pop-state" and len(modes) > 1:
            modes.pop()


def _spellings(name: str, value: str, folder: str, any_suffix: bool) -> list[str]:
    if name == "-l":
        return [f"-l{library}" for library in value.split(",")]
    has_suffix = any_suffix and re.search(r"^[^@].*\.[A-Za-z]\w*$", value)
    if _BINARY.search(value) or _SOURCE.search(value) or has_suffix:
        return [_within(folder, value)]
    return []


def _as_nvcc_orders(given: Sequence[Option]) -> list[Option]:
    """nvcc puts the host compiler's options first, then a group: files, -Xlinker's, -l."""
    early = [option for option in given if option.through in ("-Xcompiler", "-Wl")]
    grouped = [
        option
        for option in given
        if option.through not in ("-Xcompiler", "-Wl") and not option.name.endswith("-group")
    ]
    grouped.sort(key=lambda option: 1 if option.through else 2 if option.name else 0)
    return [*early, Option("--start-group"), *grouped]
