"""Joins the lines that a console broke at its last column."""

import re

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
_LONGEST_LINE = 100_000
_WIDTHS = range(40, 251)
_USUAL_WIDTHS = (79, 80, 100, 119, 120, 132)


def unwrap(lines: list[str]) -> list[str]:
    """A log is wrapped if its widest lines have a console's usual width, or if several are full."""
    lengths = list(map(len, lines))
    width = max(lengths, default=0)
    if width not in _USUAL_WIDTHS and (width not in _WIDTHS or lengths.count(width) < 2):
        return lines
    joined = lines[:1]
    for length_above, line in zip(lengths, lines[1:], strict=False):
        if length_above == width and _continues(joined[-1], line):
            joined[-1] += line
        else:
            joined.append(line)
    return joined


def _continues(text: str, line: str) -> bool:
    """Tell whether a line can be the rest of the text before it."""
    starts_anew = (
        _FRESH_LINE.match(line) or _FRESH_COMMAND.match(line) or strip_prefix(line) != line
    )
    is_finished = len(text) > _LONGEST_LINE or _FINISHED.search(text, max(0, len(text) - 2000))
    return not starts_anew and not is_finished
