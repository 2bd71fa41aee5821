"""Makes a tool's words shorter. Each cut leaves a `…` in its place."""

import re
from pathlib import Path

from labkit.folders import TOOLCHAIN
from labkit.toolchain.toolkit import Toolkit

_LONG_PATH = 20
_ERROR = re.compile(r"(?i)\b(error|fatal)\b|undefined|multiple definition|cannot find")
# common.mk adds this to every link, and it is no part of any lesson.
_RUN_PATH = re.compile(r"--disable-new-dtags,-rpath,('?)…/[\w-]+\1")
# The linker names a place in one of nvcc's temporary files, which no longer exists.
_TEMPORARY_PLACE = re.compile(r"(tmpxft_[^\s:]*|link\.stub):\([^)\s]*\)")


def short_paths(text: str, toolkit: Toolkit) -> str:
    """Only the toolkit's own folders are cut, so a mistyped path can still be seen."""
    names = {folder: f"…/{Path(folder).name}" for folder in (toolkit.lib, toolkit.include)}
    names |= {str(TOOLCHAIN): "…", str(TOOLCHAIN.resolve()): "…"}
    for folder, name in names.items():
        if len(folder) > _LONG_PATH:
            text = re.sub(rf"{re.escape(folder)}(?![\w.-])", name, text)
    return _RUN_PATH.sub("…", text)


def short_words(line: str, width: int) -> str:
    """A word that is wider than `width` loses its middle."""
    tail = width // 3
    return re.sub(
        rf"\S{{{width + 1},}}",
        lambda word: f"{word[0][: width - tail - 1]}…{word[0][-tail:]}",
        _TEMPORARY_PLACE.sub("…", line),
    )


def lines_to_keep(lines: list[str], marked: int, most: int) -> set[int]:
    """Those that lead up to the marked one, and the first errors, wherever they are."""
    start = max(0, min(marked - most + 3, len(lines) - most))
    errors = [index for index, line in enumerate(lines) if _ERROR.search(line)]
    return {*range(len(lines))[start : start + most], *errors[:most]}


def left_out(count: int, noun: str, rest: str = "") -> str:
    """As in `… 3 other lines`."""
    return f"… {count} {noun}{'' if count == 1 else 's'} {rest}".rstrip()
