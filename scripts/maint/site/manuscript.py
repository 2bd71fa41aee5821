"""Turns the checkout's Markdown, and the files that it links to, into mdBook's pages.

A page keeps its place in the checkout, with index.md for README.md. Files that are not
Markdown are shown on pages under files/.
"""

import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, unquote

from labkit.failures import LabError
from labkit.markdown import first_paragraph, sections
from labkit.own_files import NOT_OWN, own_files

LISTINGS = Path("files")
_IMAGES = (".svg", ".png")
# What a listing of a folder shows, by file name or suffix.
_LANGUAGES = {
    **dict.fromkeys([".cu", ".cuh", ".c", ".cpp", ".h"], "cpp"),
    **dict.fromkeys(["Makefile", ".mk"], "makefile"),
    **dict.fromkeys(["CMakeLists.txt", ".cmake"], "cmake"),
    **dict.fromkeys([".sh", ".bash"], "bash"),
    **dict.fromkeys([".ini", ".toml"], "ini"),
    ".py": "python",
    ".json": "json",
}
# Code comes first, so that nothing inside it is taken for a link. The words after a fence's
# language are for the tests, and are dropped.
_MARKUP = re.compile(
    r"^(?P<fence>```+)(?P<language>\w*)[^\n]*\n(?P<code>.*?)^(?P=fence)$"
    r"|(?P<ticks>`+).+?(?P=ticks)"
    r"|\]\((?P<target>(?![a-z]+:|#)[^)#]+)(?P<anchor>#[^)]*)?\)",
    re.MULTILINE | re.DOTALL,
)


@dataclass(frozen=True)
class Page:
    path: Path
    title: str
    description: str


class Manuscript:
    """Writes pages into a folder. Whatever a page links to is written as well."""

    def __init__(self, root: Path, folder: Path) -> None:
        self.root = root
        self.folder = folder
        self.pages: dict[Path, Page] = {}
        files = own_files(root.resolve())
        self._own = files | {parent for file in files for parent in file.parents}

    def owns(self, source: Path) -> bool:
        """Whether it is one of the project's own files, or a folder that has some."""
        return (self.root / source).resolve() in self._own

    def add_markdown(self, source: Path, text: str = "") -> Path:
        """Adds a Markdown file, or `text` in its place, and returns the path of its page."""
        path = source.with_name("index.md") if source.name == "README.md" else source
        if text or path not in self.pages:
            text = text or self._read(source)
            title = first_paragraph(text.partition("\n")[0].removeprefix("# "))
            self.pages[path] = Page(path, title, first_paragraph(sections(text)[""]))
            self.write(path, _MARKUP.sub(lambda found: self._convert(found, source), text))
        return path

    def add_listing(self, source: Path) -> Path:
        """Adds a page that shows a file, or every source file in a folder."""
        path = LISTINGS / f"{source}.md"
        if path not in self.pages:
            self.pages[path] = Page(path, str(source), f"The source code of {source}.")
            parts = [f"# `{source}`\n"]
            for file in self._sources_in(source):
                if file != source:
                    parts.append(f"## `{file.relative_to(source)}` {{#{_anchor(file, source)}}}\n")
                parts.append(_fenced(self._read(file), _language(file) or "plaintext"))
            self.write(path, "\n".join(parts))
        return path

    def write(self, path: Path, text: str) -> None:
        (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / path).write_text(text, encoding="utf-8")

    def _read(self, source: Path) -> str:
        return (self.root / source).read_text(encoding="utf-8")

    def _convert(self, found: re.Match[str], source: Path) -> str:
        if found["fence"]:
            # site.css wraps `text`, which would spoil output that is laid out in columns.
            laid_out = found["language"] == "text" and re.search("(?m)^ ", found["code"])
            return _fenced(found["code"], "plaintext" if laid_out else found["language"])
        if not found["target"]:
            return found[0]
        target = Path(os.path.normpath(source.parent / unquote(found["target"])))
        if target.is_absolute() or ".." in target.parts or not (self.root / target).exists():
            raise LabError(f"{source} links to {found['target']}, which is not in the checkout")
        if not self.owns(target):
            raise LabError(f"{source} links to {found['target']}, which {NOT_OWN}")
        path, anchor = self._add_target(target, found["anchor"] or "")
        return f"]({quote(os.path.relpath(path, source.parent))}{anchor})"

    def _add_target(self, target: Path, anchor: str) -> tuple[Path, str]:
        if self.owns(target / "README.md"):
            target /= "README.md"
        if target.suffix == ".md":
            return self.add_markdown(target), anchor
        if target.suffix in _IMAGES:
            (self.folder / target).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(self.root / target, self.folder / target)
            return target, anchor
        # All the files of a case or a recipe share one page.
        project = Path(*target.parts[:2])
        if project.parts[0] in ("cases", "recipes"):
            for file in self._sources_in(project):
                if file.is_relative_to(target):
                    return self.add_listing(project), f"#{_anchor(file, project)}"
        return self.add_listing(target), ""

    def _sources_in(self, source: Path) -> list[Path]:
        if (self.root / source).is_file():
            return [source]
        found = []
        for folder, subfolders, names in os.walk(self.root / source, followlinks=True):
            subfolders.sort()
            paths = (Path(folder, name).relative_to(self.root) for name in sorted(names))
            found += [path for path in paths if _language(path) and self.owns(path)]
        return found


def _language(file: Path) -> str | None:
    return _LANGUAGES.get(file.name) or _LANGUAGES.get(file.suffix)


def _anchor(file: Path, folder: Path) -> str:
    return re.sub(r"\W+", "-", str(file.relative_to(folder)))


def _fenced(code: str, language: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}{language}\n{code.rstrip()}\n{fence}"
