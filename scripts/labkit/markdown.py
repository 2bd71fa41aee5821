"""The little of Markdown's structure that lessons rely on."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from labkit.failures import LabError
from labkit.folders import ROOT, write_atomically

_FENCE = re.compile(r"^```(\w*) *(.*)\n((?:.*\n)*?)```$", re.MULTILINE)
_GENERATED = r"(?s)(?<=<!-- generated: {} -->\n).*?(?=<!-- end -->)"


@dataclass(frozen=True)
class Block:
    tag: str
    """The words after the language, which say when the block is checked."""
    text: str


def blocks(markdown: str, language: str) -> list[Block]:
    return [Block(tag, text) for name, tag, text in _FENCE.findall(markdown) if name == language]


def excerpts(markdown: str) -> list[tuple[str, Block]]:
    """Each block of source, whose tag names its file, with the paragraph that introduces it."""
    return [
        (markdown[: fence.start()].rstrip().rpartition("\n\n")[2], Block(fence[2], fence[3]))
        for fence in _FENCE.finditer(markdown)
        if fence[1] in ("cmake", "cpp", "make") and fence[2]
    ]


def sections(markdown: str) -> dict[str, str]:
    """The text under each `## ` heading. What lies between the title and the first is ""."""
    intro, *rest = re.split(r"^## (.*)\n", re.sub(r"\A# .*\n", "", markdown), flags=re.MULTILINE)
    return {"": intro} | dict(zip(rest[::2], rest[1::2], strict=True))


def generated(markdown: str, name: str) -> str | None:
    """The text between `<!-- generated: NAME -->` and `<!-- end -->`, if the page has them."""
    match = re.search(_GENERATED.format(name), markdown)
    return match[0] if match else None


def update_page(page: Path, name: str, text: str) -> None:
    """Replaces that text in a file, and says whether it changed."""
    old = page.read_text(encoding="utf-8")
    new, places = re.subn(_GENERATED.format(name), lambda _: text, old, count=1)
    if not places:
        raise LabError(f"{page} must keep `<!-- generated: {name} -->` and `<!-- end -->`")
    if new != old:
        write_atomically(page, new)
    print(f"{page.relative_to(ROOT)}: {'updated' if new != old else 'current'}", flush=True)


def first_paragraph(markdown: str) -> str:
    """As one line of plain text."""
    paragraph = " ".join(markdown.strip().partition("\n\n")[0].split())
    return re.sub(r"\[([^]]*)\]\([^)]*\)", r"\1", paragraph).replace("**", "").replace("`", "")


def table(rows: Sequence[Sequence[str]]) -> str:
    """The first row is the header. The columns line up, so it reads well in a terminal too."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    ruled = [rows[0], ["-" * width for width in widths], *rows[1:]]
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in ruled)
