"""Finds the wordings of the table in a text, in time that is linear in its length."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from linklab.model.log import Topic
from linklab.observe.logs.scanner import is_cheap
from linklab.observe.logs.wordings import AFTER_CAUSES, BEFORE_CAUSES

_DOUBLE, _SINGLE = '"“”„«»「」', "'`‘’´"
# The end of the line may cut a field off, and a wrong encoding may have eaten its quotes.
_FIELD = (
    rf"(?:\\?[{_DOUBLE}](?P<NAME_1>[^{_DOUBLE}]*)(?:[{_DOUBLE}]|$)"
    rf"|\\?[{_SINGLE}](?P<NAME_2>[^{_SINGLE}]*(?:'[a-x][^{_SINGLE}]*)*)(?:[{_SINGLE}]|$)"
    r"|(?P<NAME_3>(?:void )?[\w$@?./\\:*+=-]+(?:[<(][^;]{0,2000}?[>)](?=[\s;,]|$))?))"
)
# A run of plain text, a bracket, or any other element with its repeat.
_TOKEN = re.compile(
    r"((?:(?:[^\\\[().^$<]|\\\W)(?![*+?{]))+)"
    r"|(?:([()])|\\.|\[(?:\\.|[^\]])+\]|<\w+>|.)(?:[*+?]|\{[\d,]+\})*"
)


@dataclass(frozen=True)
class Wording:
    """One row of the table."""

    topic: Topic
    source: str

    @property
    def pattern(self) -> str:
        """The regular expression, with its fields spelled out."""
        return re.sub(r"(?<!\?P)<(\w+)>", lambda f: _FIELD.replace("NAME", f[1]), self.source)

    @cached_property
    def regex(self) -> re.Pattern[str]:
        """Compiled on first use: a log needs few of the rows."""
        return re.compile(self.pattern, re.ASCII)

    @cached_property
    def key(self) -> str:
        """Plain text that every match holds."""
        runs, depth = [], 0
        for run, bracket in _TOKEN.findall(self.source):
            depth += (bracket == "(") - (bracket == ")")
            if run and not depth:
                runs.append(str(run).replace("\\", ""))
        return max(runs, key=lambda run: (is_cheap(run), len(run)))


@dataclass(frozen=True)
class Hit:
    """A wording, found in a line."""

    topic: Topic
    fields: dict[str, str]
    before: str
    after: str


@cache
def table(of_causes: tuple[Topic, ...]) -> tuple[Wording, ...]:
    """The causes' wordings among the shared ones. The first that matches a line gives its topic."""
    own = [topic for topic in of_causes if topic not in BEFORE_CAUSES + AFTER_CAUSES]
    topics = [*sorted([*BEFORE_CAUSES, *own], key=lambda topic: topic.order), *AFTER_CAUSES]
    return tuple(Wording(topic, text) for topic in dict.fromkeys(topics) for text in topic.wordings)


def first_hit(line: str, rows: Sequence[Wording]) -> Hit | None:
    """Match a line against the table."""
    for row in rows:
        if row.key in line and (found := row.regex.search(line)):
            fields = {
                name.rstrip("_123"): value.strip().rstrip("\\")
                for name, value in found.groupdict().items()
                if value
            }
            return Hit(row.topic, fields, line[: found.start()], line[found.end() :])
    return None


def hits(lines: Sequence[str], rows: Sequence[Wording]) -> dict[int, Hit]:
    """Match many lines, and return the hits by line number."""
    distinct = set(lines)
    text = "\n".join(distinct)
    rows = [row for row in rows if row.key in text]
    found = {line: first_hit(line, rows) for line in distinct}
    return {number: hit for number, line in enumerate(lines) if (hit := found[line])}
