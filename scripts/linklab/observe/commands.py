"""Reads one compile, archive or link command. Commands are only ever parsed, never run."""

import itertools
import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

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
_NO_OBJECT = {"-E", "-M", "-MM", "-S", "-cuda", "-ptx", "-cubin", "-fatbin", "-ltoir", "-optix-ir"}
_DEFAULT_OUTPUTS = {Action.DEVICE_LINK: "a_dlink.o", Action.ARCHIVE: "a.a", Action.LINK: "a.out"}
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
_TO_NVLINK = ("", "-Xnvlink")
_MOST_WRAPPERS = 4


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
    """Read one simple command. A compile gives a command for each source."""
    # The tool may stand behind a wrapper: ccache, `libtool: link:`, a prompt.
    for index, word in enumerate(words[:_MOST_WRAPPERS]):
        tool = _TOOL.fullmatch(word.replace("\\", "/").rpartition("/")[2])
        if tool and tool.lastgroup:
            driver, own = Driver[tool.lastgroup], tuple(words[index:])
            call = Command(Action.ARCHIVE, "", (), driver, words=own, folder=folder, line=number)
            return list(_archive(call) if driver is Driver.ARCHIVER else _build(call))
    return []


def started_in(command: Command, root: str) -> Command:
    """The same command, with paths that include the folder in which the build was started."""
    folder, output = _within(root, command.folder), _within(root, command.output)
    return read_again(replace(command, folder=folder, output=output), command.words)


def read_again(command: Command, words: Sequence[str]) -> Command:
    """Read a step from other words than its own, which it keeps."""
    again = from_words(words, command.folder, command.line)
    found = next((each for each in again if each.output == command.output), command)
    complete = command.complete and found.complete
    return replace(found, words=command.words, origin=command.origin, complete=complete)


def _within(folder: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(folder, path.replace("\\", "/")))


def _archive(call: Command) -> Iterator[Command]:
    files = [_within(call.folder, word) for word in call.words[1:] if _BINARY.search(word)]
    if len(files) > 1 and re.fullmatch(r"-?[csuvDTUP]*[rq][csuvDTUP]*", call.words[1]):
        operands, complete = map(Operand, files[1:]), not any(map(_UNEXPANDED.search, call.words))
        yield replace(call, output=files[0], operands=tuple(operands), complete=complete)


def _build(call: Command) -> Iterator[Command]:
    given = options.read(call.words[1:])
    flags = frozenset(f"{name}={value}" if value else name for name, value, _ in given if name)
    values = {name: value for name, value, through in given if not through}
    given = _as_nvcc_passes_on(given) if call.by_nvcc else given
    operands = tuple(_operands(given, call.folder, "-x" in values))
    hidden = "-optf" in values or any(_UNEXPANDED.search(o.value) for o in given if not o.name)
    # `nvcc fatal : …` and `ld : …` are messages.
    is_empty = not operands and not (hidden and "-o" in values)
    if is_empty or ":" in call.words or _NO_OBJECT & values.keys():
        return
    action = _action(values, operands)
    chosen = [option.value for option in given if option.name in ("-fuse-ld", "--ld-path")]
    linker = _LINKER.search([call.words[0], *chosen][-1])
    folders = [(_within(call.folder, o.value), o.through) for o in given if o.name == "-L"]
    sources = [(each,) for each in operands if _is_source(each)]
    for inputs in sources if action is Action.COMPILE else [operands]:
        default = _DEFAULT_OUTPUTS.get(action) or PurePosixPath(inputs[0].spelling).stem + ".o"
        output = values.get("-o") or posixpath.join(values.get("-odir", ""), default)
        yield replace(
            call,
            action=action,
            output=_within(call.folder, output),
            operands=inputs,
            library_folders=tuple(name for name, through in folders if through != "-Xnvlink"),
            device_folders=tuple(name for name, through in folders if through in _TO_NVLINK),
            architectures=options.images(given, compiles=action is Action.COMPILE),
            flags=flags,
            as_cuda=any(_is_cuda(each, call.words, values.get("-x", "")) for each in inputs),
            linker=linker[0] if linker else "",
            complete=not hidden,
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


def _is_source(operand: Operand) -> bool:
    return not operand.spelling.startswith("-l") and not _BINARY.search(operand.spelling)


def _is_cuda(operand: Operand, words: Sequence[str], language: str) -> bool:
    is_wrapped = "nvcc_wrapper" in words[0] and "--host-only" not in words
    by_default = is_wrapped or operand.spelling.endswith(".cu")
    return _is_source(operand) and (language in ("cu", "cuda") if language else by_default)


def _operands(given: Sequence[Option], folder: str, any_suffix: bool) -> Iterator[Operand]:
    """Follow ld's modes along the line. After `-x`, a file of any suffix is a source."""
    modes: list[dict[str, Any]] = [{"static": any(option.name == "-static" for option in given)}]
    groups = itertools.count(1)
    for name, value, through in given:
        switch = name.lstrip("-")
        is_other_source = any_suffix and not through and re.search(r"^[^@].*\.[A-Za-z]\w*$", value)
        is_file = not name and (_BINARY.search(value) or _SOURCE.search(value) or is_other_source)
        if is_file or name == "-l":
            yield Operand(
                _within(folder, value) if is_file else f"-l{value}",
                to_host_linker=through != "-Xnvlink",
                to_device_linker=through in _TO_NVLINK and not value.startswith(":"),
                **modes[-1],
            )
        elif switch in _MODES:
            modes[-1] |= _MODES[switch]
        elif switch in ("start-group", "("):
            modes[-1]["group"] = next(groups)
        elif switch == "push-state":
            modes.append(dict(modes[-1]))
        elif switch == "pop-state" and len(modes) > 1:
            modes.pop()


def _as_nvcc_passes_on(given: Sequence[Option]) -> list[Option]:
    """nvcc puts the host compiler's options first, then a group: files, -Xlinker's, the rest."""
    early, grouped = [], []
    for option in given:
        if option.through in ("-Xcompiler", "-Wl"):
            early.append(option)
        elif option.name in ("-l", "-L"):
            grouped += [option._replace(value=value) for value in option.value.split(",")]
        elif not option.name.endswith("-group"):
            grouped.append(option)
    grouped.sort(key=lambda option: 1 if option.through else 2 if option.name else 0)
    return [*early, Option("--start-group"), *grouped]
