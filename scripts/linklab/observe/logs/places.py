"""Finds the files that a host linker's message is about: each linker puts them elsewhere."""

import re
from collections.abc import Sequence
from itertools import takewhile

from linklab.model.log import FileName
from linklab.observe.logs.matching import Hit
from linklab.observe.logs.names import file_name

_LINKER = re.compile(r"(?:^|[/\\\s-])(?:ld(?:\.\w+)?|mold)(?:\.exe)? ?: (?:(?:error|warning): )?")
_BINARY = re.compile(
    r"((?:[A-Za-z]:)?[^:：]*?\.(?:(?:a|lib|lo|rlib)\([^()]+\)|\w*o|obj|so[.\d]*))"
    r"(?= ?[:：(]|$)"
)
_WINDOWS_BINARY = re.compile(r"(?<![\w.+-])[\w.+-]+\.(?:lib ?\([^()]+\)|(?:obj|o|lib)\b)")
_MADE_BY_NVCC = re.compile(
    r"tmpxft_|\.cudafe1\.|\.cuh?:|cuda_runtime\.h:|link\.stub|__sti____cuda|__device_stub"
)
_CUDA_SOURCE = re.compile(r"tmpxft_\w+-\d+_([\w-]+)|(?<![\w-])([\w-]+)\.cu:")
_LLD_ARCHIVE = re.compile(r"(\S+?):\(.*\) in archive (.+)")
_FIRST_DEFINED = re.compile(
    "first defined here|previous definition here|première fois|zuerst hier|primero se definió"
    "|prima volta|definido primeiro|первое определение|визначено вперше|最初に定義|第一次"
)


def in_prefix(text: str, current: FileName | None = None, context: str = "") -> FileName | None:
    """The object that GNU ld names before a message, else the one whose functions it is listing."""
    from_nvcc = bool(_MADE_BY_NVCC.search(context or text))
    if found := _BINARY.match(_LINKER.split(text)[-1].strip()):
        return file_name(found[1], from_nvcc)
    if current:
        return FileName(current.path, current.member, current.from_nvcc or from_nvcc)
    source = _CUDA_SOURCE.search(text)
    return FileName(f"{source[1] or source[2]}.cu") if source else None


def user(
    line: str, hit: Hit, following: Sequence[str], current: FileName | None
) -> FileName | None:
    """The file that refers to an undefined symbol."""
    if "LNK2" in line:
        return next(iter(_on_windows(hit.before) + _on_windows(hit.after)), None)
    return next(iter(listed(following)), None) or in_prefix(hit.before, current)


def definers(
    line: str, hit: Hit, following: Sequence[str], current: FileName | None
) -> tuple[FileName | None, FileName | None]:
    """The first and the second file that define a symbol."""
    files: list[FileName | None]
    if "LNK2" in line:
        after = _on_windows(hit.after)
        files = [next(iter(after), None), *_on_windows(hit.before), *after[1:]]
    else:
        texts = [hit.after.lstrip("; "), *following[:1]]
        first = in_prefix(next(filter(_FIRST_DEFINED.search, texts), ""))
        files = [*listed(following)] or [first, in_prefix(hit.before, current)]
    first, second, *_ = [*files, None, None]
    return first, second


def listed(following: Sequence[str]) -> list[FileName]:
    """The objects in the `>>>` lines under a message of lld or mold."""
    files = []
    lines = list(takewhile(lambda line: line.startswith(">>>"), following))
    from_nvcc = any(map(_MADE_BY_NVCC.search, lines))
    for line in lines:
        text = re.sub(r"^>>>\s*(?:referenced by |defined (?:at|in):? )?", "", line)
        if member := _LLD_ARCHIVE.fullmatch(text):
            files.append(FileName(member[2], member[1], from_nvcc))
        elif binary := _BINARY.match(text):
            files.append(file_name(binary[1], from_nvcc))
    return files


def _on_windows(text: str) -> list[FileName]:
    return [file_name(found) for found in _WINDOWS_BINARY.findall(text)]
