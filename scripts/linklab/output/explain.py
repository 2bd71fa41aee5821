"""The lesson for a case, or a short note for a cause that has no case, set for a terminal."""

import re
import textwrap
from collections.abc import Iterator

from linklab import catalogue
from linklab.engine import registry
from linklab.errors import InputError

_GRAPHS = re.compile(r"<!-- generated: graphs -->.*?<!-- end -->|<!--.*?-->", re.DOTALL)
_FENCE = re.compile(r"^ *```(\w*)[^\n]*\n(.*?)^ *```$", re.DOTALL | re.MULTILINE)
_ITEM = re.compile(r"^(?=(?:-|\d+\.) )", re.MULTILINE)
_CODE = re.compile(r"(`+) ?(.+?) ?\1(?!`)")
_LINK = re.compile(r"\[([^][]+)\]\((?:(?:\.\./(\d+)-[\w-]+)(?=/?[#)]))?[^()\s]*\)")
_EMPHASIS = re.compile(r"(?<![\w*])(\*\*?)(?=\S)(.+?)(?<=\S)\1(?![\w*])")
# These stand in for a blank and a star inside code, until the text has been wrapped.
_HIDE = str.maketrans(" *", "\0\1")
_SHOW = str.maketrans("\0\1", " *")


def explain(key: str, width: int = 80) -> str:
    """Return the lesson for a case's number or a cause's name."""
    try:
        return _render(catalogue.find_case(key).lesson, width)
    except catalogue.UnknownCase as error:
        notes = {name: cause for name, cause in registry.causes().items() if cause.note}
        if key not in notes:
            raise InputError(f"{error}, and the other causes are {', '.join(notes)}") from error
    cause = notes[key]
    paragraphs = (_fill(text, width) for text in (cause.note, f"Fix: {cause.fix}."))
    return "\n\n".join([f"# {key}", f"    {cause.fires[0]}", *paragraphs])


def _fill(text: str, width: int, indent: str = "") -> str:
    return textwrap.fill(
        text, width, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )


def _render(lesson: str, width: int) -> str:
    """Code is indented and never wrapped. A diagram is for the lesson's page, and is left out."""
    prose, *rest = _FENCE.split(_GRAPHS.sub("", lesson))
    blocks = list(_paragraphs(prose, width))
    for language, code, prose in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        if language != "mermaid":
            # A recipe keeps its tab at the start of the line, so that it can be pasted.
            blocks.append(
                textwrap.indent(code.rstrip(), "    ", lambda line: line[0] not in "\t\n")
            )
        blocks += _paragraphs(prose, width)
    return "\n\n".join(blocks)


def _paragraphs(prose: str, width: int) -> Iterator[str]:
    for paragraph in filter(None, re.split(r"\n\s*\n", prose.strip())):
        if paragraph.startswith("# "):
            yield _plain(paragraph).translate(_SHOW)
        elif paragraph.startswith("#"):
            heading = _plain(paragraph.lstrip("# ")).translate(_SHOW)
            yield f"{heading}\n{'-' * len(heading)}"
        elif paragraph.startswith("|"):
            yield _table(paragraph, width).translate(_SHOW)
        else:
            items = (_plain(item) for item in _ITEM.split(paragraph) if item)
            hang = "  " if _ITEM.match(paragraph) else ""
            yield "\n".join(_fill(item, width, hang) for item in items).translate(_SHOW)


def _table(table: str, width: int) -> str:
    """A list that names each cell's column, which suits any width."""
    rows = (re.split(r"(?<!\\)\|", row.strip()[1:-1]) for row in table.splitlines())
    head, _, *body = ([_plain(cell) for cell in row] for row in rows)
    cells = (zip(head, row, strict=False) for row in body)
    items = ("; ".join(f"{name}: {cell}".lstrip(": ") for name, cell in row) for row in cells)
    return "\n".join(_fill(f"- {item}", width, "  ") for item in items)


def _plain(text: str) -> str:
    """Drop the marks. A link to another lesson leaves that case's number behind."""

    def link(found: re.Match[str]) -> str:
        words, number = found.groups()
        return f"{words} (case {int(number)})" if number and not re.search(r"\d", words) else words

    text = _CODE.sub(lambda found: found[2].translate(_HIDE), " ".join(text.split()))
    return _EMPHASIS.sub(r"\2", _LINK.sub(link, text)).replace("\\|", "|")
