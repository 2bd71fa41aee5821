"""Splits a line of shell into simple commands. Nothing is expanded, and nothing is run."""

import re
from collections.abc import Iterator

# A backslash before anything else is taken for a separator in a Windows path.
_ESCAPED = r"""\\[ "'()\[\]<>$&;,#]"""
_WORD = re.compile(rf"""(?:{_ESCAPED}|[^\s"';]|"(?:\\"(?!\s)|[^"])*"|'[^']*')+|;""")
_QUOTING = re.compile(rf"""({_ESCAPED})|"((?:\\"(?!\s)|[^"])*)"|'([^']*)'""")
_SPECIAL = re.compile(r"""["'\\;]""")
_REDIRECTION = re.compile(r"[\d&]?>[>&]?(.*)")
_SEPARATORS = frozenset({"&&", ";", "||", "|", "|&"})


def simple_commands(line: str) -> Iterator[list[str]]:
    """Yield the words of each command, without quotes and redirections."""
    words: list[str] = []
    is_plain = not _SPECIAL.search(line)
    remaining = iter(line.split() if is_plain else _WORD.findall(line))
    for word in remaining:
        if word in _SEPARATORS:
            yield words
            words = []
        elif ">" in word and (redirection := _REDIRECTION.fullmatch(word)):
            if not redirection[1]:
                next(remaining, "")
        else:
            words.append(word if is_plain else _QUOTING.sub(_unquoted, word))
    yield words


def _unquoted(found: re.Match[str]) -> str:
    escaped, double, single = found.groups("")
    return escaped[1:] + double.replace('\\"', '"') + single
