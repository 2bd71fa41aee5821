"""Turns the checkout's Markdown, and the files that it links to, into mdBook's pages.

A page keeps its place in the checkout, with index.md for README.md. So does an image.
Other files are shown on pages under files/.
"""

import os
import re
import shutil
from pathlib import Path
from urllib.parse import quote, unquote

from labkit.failures import LabError
from labkit.markdown import first_paragraph
from labkit.own_files import NOT_OWN, own_files

LISTINGS = Path("files")
_IMAGES = (".jpg", ".png")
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


class Manuscript:
    """Writes pages into a folder. Whatever a page links to is written as well."""

    def __init__(self, root: Path, folder: Path) -> None:
        self.root = root
        self.folder = folder
        self.titles: dict[Path, str] = {}
        """Of each page that has been written."""
        self._files = own_files(root.resolve())
        self._own = self._files | {parent for file in self._files for parent in file.parents}

    def owns(self, source: Path) -> bool:
        """Whether it is one of the project's own files, or a folder that has some."""
        return (self.root / source).resolve() in self._own

    def add_markdown(self, source: Path, text: str = "") -> Path:
        """Adds a Markdown file, or `text` in its place, and returns the path of its page."""
        path = source.with_name("index.md") if source.name == "README.md" else source
        if text or path not in self.titles:
            text = text or self._read(source)
            self.titles[path] = first_paragraph(text.partition("\n")[0].removeprefix("# "))
            self._write_page(path, _MARKUP.sub(lambda found: self._convert(found, source), text))
        return path

    def add_project(self, folder: Path) -> Path:
        """Adds a folder's README, which then ends with a link to the folder's source files."""
        readme = folder / "README.md"
        listing = os.path.relpath(self.add_listing(folder).with_suffix(".html"), folder)
        link = f'<p><a href="{quote(listing)}">Read all the source files on one page.</a></p>'
        return self.add_markdown(readme, f"{self._read(readme)}\n{link}\n")

    def add_listing(self, source: Path) -> Path:
        """Adds a page that shows a file, or every source file in a folder."""
        path = LISTINGS / f"{source}.md"
        if path not in self.titles:
            self.titles[path] = str(source)
            parts = [f"# `{source}`\n"]
            top = (self.root / source).resolve()
            for file in sorted(file for file in self._files if file.is_relative_to(top)):
                language = _LANGUAGES.get(file.name) or _LANGUAGES.get(file.suffix)
                if file == top:
                    parts.append(_fenced(self._read(file), language or "plaintext"))
                elif language and self.owns(file):
                    parts += [
                        f"## `{file.relative_to(top)}`\n",
                        _fenced(self._read(file), language),
                    ]
            self._write_page(path, "\n".join(parts))
        return path

    def add_image(self, source: Path) -> Path:
        (self.folder / source).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(self.root / source, self.folder / source)
        return source

    def write(self, path: Path, text: str) -> None:
        (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / path).write_text(text, encoding="utf-8")

    def _write_page(self, path: Path, text: str) -> None:
        """Search engines get the page's own title. mdBook would use the sidebar's short name."""
        title = re.sub(r"^Case \d+: ", "", self.titles[path])
        self.write(path, f"{{{{#title {title} - CUDA Link Lab}}}}\n{text}")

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
        if self.owns(target / "README.md"):
            target /= "README.md"
        anchor = (found["anchor"] or "") if target.suffix == ".md" else ""
        add = self.add_image if target.suffix in _IMAGES else self.add_listing
        path = self.add_markdown(target) if target.suffix == ".md" else add(target)
        return f"]({quote(os.path.relpath(path, source.parent))}{anchor})"


def _fenced(code: str, language: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}{language}\n{code.rstrip()}\n{fence}"
