"""Finds the lines that hold any of some hundred keys, nearly as fast as grep does."""

import re
from collections import defaultdict
from collections.abc import Iterable

# Searching costs one pass over the text for each byte in use, however many keys share it.
_ANCHOR = re.compile(rb" (?=.)|[:A-Z_|\x80-\xff]")
_ANCHORS_BY_PREFERENCE = b" :EL"


def is_cheap(key: str) -> bool:
    """Whether a key has a byte that others share, or that logs seldom hold."""
    return len(key) > 1 and bool(_ANCHOR.search(key.encode()))


class KeyScanner:
    """Ties each key to one of its bytes, and checks the key outwards from there.

    `re` is quick only at patterns that start with one fixed byte.
    """

    def __init__(self, keys: Iterable[str]) -> None:
        tails: dict[bytes, dict[bytes, list[bytes]]] = defaultdict(lambda: defaultdict(list))
        for key in sorted({key.encode() for key in keys}):
            places = [found.start() for found in _ANCHOR.finditer(key)] or [0]
            at = min(places, key=lambda at: _preference(key[at]))
            tail = re.escape(key[at + 2 :]) + b"(?<=%b)" % re.escape(key)
            tails[key[at : at + 1]][key[at + 1 : at + 2]].append(tail)
        self._patterns = {
            anchor: re.compile(re.escape(anchor) + _branches(by_next) + rb"[^\n]*")
            for anchor, by_next in tails.items()
        }

    def lines(self, text: bytes) -> list[bytes]:
        """Return those lines, in order."""
        present = (pattern for anchor, pattern in self._patterns.items() if anchor in text)
        ends = sorted({found.end() for pattern in present for found in pattern.finditer(text)})
        return [text[text.rfind(b"\n", 0, end) + 1 : end] for end in ends]


def _preference(byte: int) -> int:
    return (_ANCHORS_BY_PREFERENCE + bytes([byte])).index(byte)


def _branches(by_next: dict[bytes, list[bytes]]) -> bytes:
    choices = (b"%b(?:%b)" % (re.escape(first), b"|".join(rest)) for first, rest in by_next.items())
    guard = b"" if b"" in by_next else b"(?=[%b])" % re.escape(b"".join(by_next))
    return b"%b(?:%b)" % (guard, b"|".join(choices))
