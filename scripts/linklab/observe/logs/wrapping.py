"""Proposes how a log's lines may have read before a console wrapped them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

from linklab.observe.logs.lines import strip_prefix

_FRESH_LINE = re.compile(
    r"nvlink \w+ +:|ptxas \w+ +:|collect2:|g?make(?:\[\d+\])?: |ninja: |>>> |FAILED: "
    r"|/usr/bin/ld[.\w]*: |ld\.lld: |Traceback |Building |Linking |\w+Error: "
    r"|[\w./-]+\.\w+(?::\d+:\d+|\(\d+\)): (?:fatal )?error\b"
)
_FRESH_COMMAND = re.compile(r"""["']?(?:/\S*/)?(?:nvcc|[gc]\+\+|g?cc|ar)["']? """)
_FINISHED = re.compile(
    r"(?:(?:to|function) ?`[^`']*':?|first defined here|»|\.vcxproj\]| object \S+\.o(?:bj)?)$"
)
_DANGLING = re.compile(
    r"(?:reference to(?: symbol)?|definition of|(?:external|undefined) symbol:?|LNK\d{4}:"
    r"|extern function|__host__ function|(?:nvlink|ptxas) \w+ *:)$"
)
_FAR_EAST = re.compile("[\u1100-\U0003ffff]")
_LONGEST_LINE = 100_000
_HANGING = " " * 4
_WIDTHS = range(40, 251)
_USUAL_WIDTHS = (79, 80, 100, 119, 120, 132)
_SHORT_LOG = 1000
_HEAP = 20


def unwrappings(lines: list[str]) -> Iterator[list[str]]:
    """Yield each plausible reading. The caller keeps the one that makes most sense."""
    lengths = Counter(map(_columns, lines))
    widest = max(lengths, default=0)
    widths = {width for width in _USUAL_WIDTHS if lengths[width] > max(2, len(lines) // 5)}
    # In a long log, wrapping shows as a heap of lines at the last column, nearly all continued.
    chance = lengths[widest - 2] + lengths[widest - 3] if len(lines) > _SHORT_LOG else 0
    if widest in _WIDTHS and lengths[widest] > (chance if widest in _USUAL_WIDTHS else chance + 1):
        widths.add(widest)
    for width in sorted(widths):
        joined = _join_full_lines(lines, width, trimmed=False)
        if lengths[width] > _HEAP and len(lines) - len(joined) < lengths[width] * 0.6:
            continue
        yield joined
        if lengths[width - 1]:
            yield _join_full_lines(lines, width, trimmed=True)
    yield _join_dangling(lines)


def _columns(line: str) -> int:
    if line.isascii():
        return len(line)
    return len(line) + sum(unicodedata.east_asian_width(c) in "WF" for c in _FAR_EAST.findall(line))


def _continues(text: str, line: str) -> bool:
    """Tell whether a line can be the rest of the text before it."""
    starts_anew = (
        _FRESH_LINE.match(line) or _FRESH_COMMAND.match(line) or strip_prefix(line) != line
    )
    is_finished = len(text) > _LONGEST_LINE or _FINISHED.search(text, max(0, len(text) - 2000))
    return not starts_anew and not is_finished


def _join_full_lines(lines: list[str], width: int, trimmed: bool) -> list[str]:
    """Undo a break at the last column. With `trimmed`, a space in that column was lost."""
    joined: list[str] = []
    glue = None
    for line in lines:
        if glue is not None and _continues(joined[-1], line):
            joined[-1] += glue + (line.lstrip() if line.startswith(_HANGING * 2) else line)
        else:
            joined.append(line)
        columns = _columns(line)
        full = width in (columns, len(line)) or (columns == width - 1 and not line.isascii())
        glue = "" if full else " " if trimmed and columns == width - 1 else None
    return joined


def _join_dangling(lines: list[str]) -> list[str]:
    """Undo a break between the words of a message and the symbol that they announce."""
    joined: list[str] = []
    for line in lines:
        if joined and _DANGLING.search(joined[-1].rstrip()[-40:]) and _continues(joined[-1], line):
            joined[-1] = f"{joined[-1].rstrip()} {line.strip()}"
        else:
            joined.append(line)
    return joined
