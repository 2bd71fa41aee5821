"""Removes what terminals, CI systems and containers add to the lines of a log."""

import re

from linklab.text import strip_escapes

_STRAY = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff\ufeff\ufffd]")
_PREFIX = re.compile(
    r"""(?:\s{0,80}(?:
        (?:(?:[^\t]{0,200}\t){2})?                         # gh run view --log: job, step
        \[?\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d[.,\d]*(?:Z|[+-]\d\d:?\d\d)?\]?
        (?:\s\d\d[OE]\+?)?                                 # GitLab's stream number
      | \[?\d\d:\d\d:\d\d[.,\d]*\]?(?=\s)
      | \w{3}\s+\d+\s\d\d:\d\d:\d\d\s\S+\s\S+:             # syslog
      | \#\d+(?:\s\d+\.\d+)?(?=\s) | \d+\.\d+(?=\s)        # Docker BuildKit
      | [A-Za-z][\w.-]{0,80}\s+\|(?=\s)                    # Docker Compose
      | (?<!\s\s\s)\|(?=\s)                               # BitBake; GCC indents its own bar
      | Step\s\#\d+(?:\s-\s"[^"]*")?:                      # Cloud Build
      | \d+(?::\d+)?>                                      # MSBuild
      | \#\#\[\w+\] | \[(?!ERROR)[\w ./%:-]{1,60}\](?=\s)  # CI tags, Ninja and CMake progress
      | (?:>>\s)?\d+\s{3}(?=\s)                            # Spack
      | [+$>](?=\s) | remote: | =\snote: | cargo:warning=
    )){1,8}[ ]?""",
    re.VERBOSE,
)


def split(text: str) -> list[str]:
    """Split a log into lines, free of stray bytes and of a terminal's escapes."""
    text = _STRAY.sub("", strip_escapes(text)).replace("\xa0", " ")
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n").split("\n")


def strip_prefix(line: str) -> str:
    """Remove timestamps and the like from the start of a line."""
    prefix = _PREFIX.match(line)
    return line[prefix.end() :] if prefix else line
