"""The course's chapters. Their pages in docs/course/ decide the order of the exercises."""

import re
from dataclasses import dataclass
from pathlib import Path

from labkit.failures import LabError
from labkit.folders import ROOT
from labkit.markdown import first_paragraph, sections

# An item of the list under `## Exercises` starts with a link to a case or to a stage.
_ITEM = re.compile(
    r"^\d+\. +\[(?:\w+ \d+: )?(.+?)\]\(\.\./\.\./(?:cases|capstone/stages)/([\w-]+)", re.MULTILINE
)


@dataclass(frozen=True)
class Chapter:
    page: Path
    title: str
    """The page's heading, such as `Chapter 1: The short course`."""
    opening: str
    """The page's first paragraph, as plain text."""
    exercises: dict[str, str]
    """In order, the name of each exercise's folder, and a few words on what it is about."""


def chapters() -> list[Chapter]:
    """The first is the short course, and the last is the capstone."""
    folder = ROOT / "docs" / "course"
    if pages := sorted(folder.glob("[0-9][0-9]-*.md")):
        return [read_chapter(page) for page in pages]
    raise LabError(f"the course's chapters are missing from {folder}")


def read_chapter(page: Path) -> Chapter:
    text = page.read_text(encoding="utf-8-sig")
    parts = sections(text)
    items = _ITEM.findall(parts.get("Exercises", ""))
    if not items:
        raise LabError(f"{page} needs a numbered list of links to cases, under `## Exercises`")
    title = text.partition("\n")[0].removeprefix("# ")
    exercises = {folder: first_paragraph(words) for words, folder in items}
    return Chapter(page, title, first_paragraph(parts[""]), exercises)
