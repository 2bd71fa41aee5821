"""Reads a user's text, and keeps it from acting on a terminal."""

import os
import re
from pathlib import Path

_MOST_BYTES = 64 << 20
_ESCAPE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[()][A-Z0-9])")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def strip_escapes(text: str) -> str:
    """Remove colour codes, hyperlinks and other terminal escape sequences."""
    return _ESCAPE.sub("", text)


def printable(text: str) -> str:
    """Return one line in which control characters and undecodable bytes are spelled out."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], strip_escapes(text))


def read_text(path: Path) -> str:
    """Return a file's text with its line ends and stray bytes kept, or '' if it has none."""
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return ""
    with path.open(encoding="utf-8", errors="surrogateescape", newline="") as stream:
        return stream.read(_MOST_BYTES)
