"""Removes what terminals, CI systems and containers add to the lines of a log."""

import html
import re

from linklab.text import strip_escapes

_STRAY = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff\ufeff\ufffd]")
_ENTITY = re.compile(
    r"&(?:amp;)?(?:[lr][sd]quo|[lr]aquo|quot|apos|grave|lt|gt|amp|nbsp|#x?\w{1,6});"
)
# `dir\_deps` is a Windows path, so only a line with no other backslash counts as Markdown.
_MARKDOWN = re.compile(r"\\([_*`'<>()\[\]#+.!|-])")
_OTHER_BACKSLASH = re.compile(r"\\[A-Za-z\d]")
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
    """Split a log into lines, free of stray bytes and of terminal, HTML and Markdown escapes."""
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0].replace("&amp;#", "&#")), text)
    text = _STRAY.sub("", strip_escapes(text)).replace("\xa0", " ")
    lines = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n").split("\n")
    return list(map(_without_markdown, lines)) if re.search(r"\\[_`<*]", text) else lines


def _without_markdown(line: str) -> str:
    return line if _OTHER_BACKSLASH.search(line) else _MARKDOWN.sub(r"\1", line)


def strip_prefix(line: str) -> str:
    """Remove timestamps and the like from the start of a line."""
    prefix = _PREFIX.match(line)
    return line[prefix.end() :] if prefix else line
