"""Text for people: colour on a terminal only, and lines that fit it, up to 100 columns."""

import os
import shutil
import sys
import textwrap

from labkit.toolchain.choice import Toolchain

WIDTH = max(40, min(100, shutil.get_terminal_size((100, 50)).columns))
_CODES = {"bold": "1", "dim": "2", "red": "1;31", "green": "32", "yellow": "33", "cyan": "1;36"}


def paint(text: str, colour: str) -> str:
    plain = (
        not sys.stdout.isatty() or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    )
    return text if plain or not colour else f"\x1b[{_CODES[colour]}m{text}\x1b[0m"


def say(text: str, first: str = "", rest: str | None = None, colour: str = "") -> None:
    """Prints one paragraph. A word that is wider than a line is left whole."""
    indent = first if rest is None else rest
    wrapper = textwrap.TextWrapper(
        WIDTH, first, indent, break_on_hyphens=False, break_long_words=False
    )
    for line in wrapper.wrap(text) or [""]:
        print(paint(line, colour), flush=True)


def heading(text: str) -> None:
    print(f"\n{paint(text, 'cyan')}", flush=True)


def describe(toolchain: Toolchain) -> str:
    linker = f", ld.{toolchain.linker}" if toolchain.linker else ""
    gpu = toolchain.gpu.name or "no GPU"
    return f"CUDA {toolchain.toolkit.version}{linker}, {toolchain.arch}, {gpu}"
