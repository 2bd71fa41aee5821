"""Reads the commands of a build.ninja, whoever wrote it."""

import re
import shlex
from collections import ChainMap
from collections.abc import Iterator, Mapping
from pathlib import Path

from linklab.fixes.draft import read_text

_CONTINUATION = re.compile(r"(?<!\$)\$\r?\n[ \t]*")
_STATEMENT = re.compile(r"^([^\s#].*)\n?((?:[ \t]+.*\n?)*)", re.MULTILINE)
_SETTING = re.compile(r"^[ \t]*([\w.-]+)[ \t]*=[ \t]*(.*?)\r?$", re.MULTILINE)
_REFERENCE = re.compile(r"\$(?:([ :$])|\{([\w.-]+)\}|([\w-]+))")
_PATH = re.compile(r"(?:\$.|[^\s:|$])+|[:|]")


def command_lines(folder: Path) -> Iterator[tuple[str, str]]:
    """Yield the shell line of each build statement, with its response file written out.

    With it comes the folder of the target's objects, if CMake wrote the statement.
    """
    variables: dict[str, str] = {}
    rules: dict[str, dict[str, str]] = {}
    for head, body in _statements(folder, "build.ninja", set()):
        keyword, _, rest = head.partition(" ")
        settings = dict(_SETTING.findall(body))
        if keyword == "rule":
            rules[rest.strip()] = settings
        elif keyword != "build":
            variables |= {name: _expand(v, variables) for name, v in _SETTING.findall(head)}
        elif ":" in (words := _PATH.findall(rest))[:-1]:
            colon = words.index(":")
            rule = rules.get(words[colon + 1], {})
            local = {name: _expand(value, variables) for name, value in settings.items()}
            scope = ChainMap(local, variables)
            for name, paths in (("out", words[:colon]), ("in", words[colon + 2 :])):
                explicit = paths[: [*paths, "|"].index("|")]
                local[name] = shlex.join(_expand(path, scope) for path in explicit)
            local["in_newline"] = local["in"]
            local["RSP_FILE"] = file = _expand(rule.get("rspfile", ""), scope)
            line = _expand(rule.get("command", ""), scope)
            if file:
                content = _expand(rule.get("rspfile_content", ""), scope)
                line = content.join(re.split(rf"(?:@|--options-file ){re.escape(file)}", line))
            yield line, local.get("OBJECT_DIR", "").strip('"')


def _statements(folder: Path, name: str, seen: set[str]) -> Iterator[tuple[str, str]]:
    seen.add(name)
    for head, body in _STATEMENT.findall(_CONTINUATION.sub("", read_text(folder / name))):
        keyword, _, included = head.strip().partition(" ")
        if keyword not in ("include", "subninja"):
            yield head, body
        elif included not in seen:
            yield from _statements(folder, included, seen)


def _expand(text: str, scope: Mapping[str, str]) -> str:
    return _REFERENCE.sub(lambda found: found[1] or scope.get(found[2] or found[3], ""), text)
