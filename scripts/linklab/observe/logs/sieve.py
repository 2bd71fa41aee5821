"""Picks from the middle of a long log the lines that the table knows, with their neighbours."""

import re
from collections import Counter

from linklab.model.log import Topic
from linklab.observe.logs import lines, wordings
from linklab.observe.logs.matching import Wording, first_hit, table
from linklab.observe.logs.scanner import KeyScanner
from linklab.symbols import REGISTRATION, WRAPPER

_LINES_BEFORE, _LINES_AFTER = 20, 6
_MOST_MOVES = 2000
_BYTES_PER_TOPIC = 384 << 10
# The symbols of CUDA's handshake have an allowance of their own, so that no flood hides them.
_HANDSHAKE = wordings.UNDEFINED_IN_OTHER_WORDS
_MOVES = (wordings.FOLDER_ENTERED, wordings.FOLDER_LEFT)
_ENTERING, _LEAVING = (Wording(topic, topic.wordings[0]).key.encode() for topic in _MOVES)
# Nearly all of a long log is progress, commands, quoted source and a compiler's remarks.
_NOT_ROUTINE = re.compile(
    rb"\n(?![-\d:.TZ#%/>\[\] ]*"
    rb"(?:Building |\||cd /|[^ \n]+ (?:(?<!: ) *-[A-Za-z]|note: |warning: .*\[-W)))[^\n]+"
)


class Sieve:
    """Collects passages, up to an allowance for each topic, and the folders that they are in."""

    def __init__(self, topics: tuple[Topic, ...]) -> None:
        self._rows = table(topics)
        self._passages: list[bytes] = []
        self._moves: list[bytes] = []
        self._seen: set[bytes] = set()
        self._bytes: Counter[Topic] = Counter()
        self._full: set[Topic] = set()
        self._previous = b""
        self._done_until = 0
        self._scanner = self._new_scanner()

    @property
    def passages(self) -> list[bytes]:
        """What was kept, in order."""
        return self._passages + self._moves

    @property
    def overflowed(self) -> bool:
        """Whether a topic used up its allowance, so that some of its lines were left out."""
        return bool(self._full)

    def feed(self, chunk: bytes, following: bytes) -> None:
        """Take the next run of whole lines. A passage may reach into the runs on either side."""
        unusual = b"".join(_NOT_ROUTINE.findall(b"\n" + chunk.replace(b"\r", b"\n")))
        found = self._scanner.lines(unusual)
        text = b"".join([self._previous, chunk, following]) if found else b""
        end = len(self._previous)
        for line in found:
            end = text.find(line, end) + len(line)
            if _ENTERING in line or _LEAVING in line:
                self._move(line, end + 1)
            elif line not in self._seen and (topic := self._topic(line)):
                self._seen.add(line)
                self._keep(text, end, topic)
        self._done_until = max(0, self._done_until - len(self._previous))
        self._previous = chunk

    @property
    def overhang(self) -> int:
        """How much of the text after the last run is in a passage already."""
        return max(0, self._done_until - len(self._previous))

    def _move(self, line: bytes, end: int) -> None:
        """Note a change of folder. One that is undone before the next passage is forgotten."""
        if end <= self._done_until:
            return
        self._done_until = end
        if _LEAVING in line and self._moves and _ENTERING in self._moves[-1]:
            self._moves.pop()
        elif len(self._moves) < _MOST_MOVES:
            self._moves.append(line + b"\n")

    def _topic(self, line: bytes) -> Topic | None:
        text = lines.split(line.decode(errors="ignore"))[0]
        hit = first_hit(lines.strip_prefix(text).strip(), self._rows)
        if not hit or hit.topic.is_remark:
            return None
        topic = _HANDSHAKE if REGISTRATION in text or WRAPPER in text else hit.topic
        return None if topic in self._full else topic

    def _keep(self, text: bytes, at: int, topic: Topic) -> None:
        start = end = at
        for _ in range(_LINES_BEFORE + 1):
            start = text.rfind(b"\n", 0, max(start - 1, 0)) + 1
        for _ in range(_LINES_AFTER + 1):
            end = text.find(b"\n", end) + 1 or len(text)
        self._passages += [*self._moves, text[max(start, self._done_until) : end]]
        self._moves.clear()
        self._done_until = max(self._done_until, end)
        self._bytes[topic] += len(self._passages[-1])
        if self._bytes[topic] >= _BYTES_PER_TOPIC:
            self._full.add(topic)
            self._scanner = self._new_scanner()

    def _new_scanner(self) -> KeyScanner:
        rows = (row for row in self._rows if row.topic in _MOVES or not row.topic.is_remark)
        keys = [row.key for row in rows if row.topic not in self._full]
        is_flooded = self._full and _HANDSHAKE not in self._full
        return KeyScanner([*keys, REGISTRATION, WRAPPER] if is_flooded else keys)
