"""Text for people: colour on a terminal only, and lines that fit 80 columns."""

import os
import sys
import textwrap

from labkit.toolchain.choice import Toolchain

WIDTH = 80
_CODES = {"bold": "1", "dim": "2", "red": "1;31", "green": "32", "yellow": "33", "cyan": "1;36"}


def paint(text: str, colour: str) -> str:
    plain = (
        not sys.stdout.isatty() or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    )
    return text if plain or not colour else f"\x1b[{_CODES[colour]}m{text}\x1b[0m"


def say(text: str, first: str = "", rest: str | None = None, colour: str = "") -> None:
    """Prints one paragraph. A long symbol moves to the next line before it is cut."""
    indent = first if rest is None else rest
    wrapper = textwrap.TextWrapper(
        WIDTH, first, indent, break_on_hyphens=False, break_long_words=False
    )
    for line in wrapper.wrap(text) or [""]:
        while len(line) > WIDTH:
            print(paint(line[:WIDTH], colour))
            line = indent + line[WIDTH:]
        print(paint(line, colour), flush=True)


def heading(text: str) -> None:
    print(f"\n{paint(text, 'cyan')}", flush=True)


def describe(toolchain: Toolchain) -> str:
    linker = f", ld.{toolchain.linker}" if toolchain.linker else ""
    gpu = toolchain.gpu.name or "no GPU"
    return f"CUDA {toolchain.toolkit.version}{linker}, {toolchain.arch}, {gpu}"
