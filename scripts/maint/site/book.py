"""Puts the pages in order, and has mdBook make the site of them."""

import html
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from labkit.environment import capture
from labkit.failures import LabError
from labkit.folders import BUILD, ROOT, locked
from labkit.markdown import sections
from labkit.toolchain import tools
from labkit.toolchain.fetch import fetch
from linklab.catalogue import Case, cases
from maint.site.front_page import OTHER_CAUSES, other_causes, script
from maint.site.manuscript import LISTINGS, Manuscript, Page

_ASSETS = Path(__file__).with_name("assets")


def build_site(site: Path = BUILD / "site") -> None:
    """Replaces `site`, but only once the new one is whole."""
    mdbook = tools.at_least("mdbook", "0.5") or fetch("mdbook") / "bin" / "mdbook"
    with locked(site), tempfile.TemporaryDirectory(dir=site.parent) as staging:
        book = Path(staging)
        shutil.copytree(_ASSETS / "mdbook", book, dirs_exist_ok=True)
        manuscript = Manuscript(ROOT, book / "src")
        taught = [case for case in cases() if manuscript.owns(case.directory / "README.md")]
        manuscript.write(Path("SUMMARY.md"), "\n\n".join(_add_pages(manuscript, taught)))
        manuscript.write(Path("paste-box.js"), script(taught))
        (book / "src" / "mermaid.min.js").write_bytes(_mermaid())
        sys.stderr.write(_run(mdbook, "build", book))
        for page in manuscript.pages.values():
            _describe(book / "html" / page.path.with_suffix(".html"), page)
        if site.exists():
            shutil.rmtree(site)
        (book / "html").rename(site)
    print(f"Built {len(manuscript.pages)} pages. Open {(site / 'index.html').as_uri()}")


def _run(*command: str | Path) -> str:
    result = capture(command, env={"MDBOOK_LOG": "warn"})
    if result.returncode:
        raise LabError(f"{Path(command[0]).name} failed: {' '.join(result.stdout.split())}")
    return result.stdout


def _mermaid() -> bytes:
    """mdbook-mermaid carries the script, and gives it only to a book."""
    with tempfile.TemporaryDirectory() as book:
        Path(book, "book.toml").touch()
        _run(fetch("mdbook-mermaid") / "bin" / "mdbook-mermaid", "install", book)
        return Path(book, "mermaid.min.js").read_bytes()


def _add_pages(manuscript: Manuscript, taught: list[Case]) -> Iterator[str]:
    """Yields the lines of the table of contents, as it adds the pages that they name."""
    listed = set()

    def entry(name: str, path: Path, bullet: str = "- ") -> str:
        listed.add(path)
        return f"{bullet}[{name}](<{path}>)"

    add = manuscript.add_markdown
    yield entry("Find your error", add(Path("README.md"), _front_page()), "")
    yield entry("Primer", add(Path("docs/primer.md")), "")

    yield "# Lessons"
    for case in taught:
        folder = case.directory.relative_to(ROOT)
        yield entry(f"{case.number} {case.name}", add(folder / "README.md"))
        yield entry("Exercise", add(folder / "exercise.md", _exercise(case)), "  - ")
        yield entry("Files", manuscript.add_listing(folder), "  - ")
    yield entry("Other causes", add(OTHER_CAUSES, other_causes(taught)))

    yield "# Recipes"
    yield entry("Choosing a recipe", add(Path("recipes/README.md")))
    for readme in sorted(filter(manuscript.owns, ROOT.glob("recipes/*/README.md"))):
        source = readme.relative_to(ROOT)
        yield entry(source.parent.name, add(source))
        yield entry("Files", manuscript.add_listing(source.parent), "  - ")

    yield "# Reference"
    for page in sorted(filter(manuscript.owns, ROOT.glob("docs/*.md"))):
        add(page.relative_to(ROOT))
    others = [page for path, page in sorted(manuscript.pages.items()) if path not in listed]
    yield from (entry(p.title, p.path) for p in others if not p.path.is_relative_to(LISTINGS))
    yield "- [Other files]()"
    yield from (entry(p.title, p.path, "  - ") for p in others if p.path.is_relative_to(LISTINGS))


def _front_page() -> str:
    """The README, with the paste box after its first paragraph."""
    title, intro, rest = (ROOT / "README.md").read_text(encoding="utf-8").split("\n\n", 2)
    box = (_ASSETS / "paste-box.html").read_text(encoding="utf-8")
    return "\n\n".join([title, intro, box, "## Run the cases yourself", rest])


def _exercise(case: Case) -> str:
    parts = sections((case.directory / "exercise.md").read_text(encoding="utf-8"))
    return (
        f"# Exercise {case.number}: {case.name}\n{parts['Task']}"
        f"In a checkout, `make try-{case.number}` gives you a copy of the broken build, and "
        f"`make check-{case.number}` judges your attempt. [Exercises](../../docs/exercises.md) "
        "describes the commands, and [the lesson](README.md) has the answer.\n\n"
        f"<details><summary>Show a nudge</summary>\n{parts['Nudge']}\n</details>\n"
    )


def _describe(file: Path, page: Page) -> None:
    """For search engines. mdBook would use the sidebar's short name, and one description."""
    title = html.escape(re.sub(r"^Case \d+: ", "", page.title))
    text = file.read_text(encoding="utf-8")
    text = re.sub(r"(?<=<title>).*(?= - .*</title>)", lambda _: title, text, count=1)
    text = text.replace(
        '"description" content=""', f'"description" content="{html.escape(page.description)}"'
    )
    file.write_text(text, encoding="utf-8")
