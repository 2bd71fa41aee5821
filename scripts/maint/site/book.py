"""Puts the pages in order, and has mdBook make the site of them."""

import json
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from labkit.environment import capture
from labkit.exercises.chapters import chapters
from labkit.failures import LabError
from labkit.folders import BUILD, ROOT, locked
from labkit.markdown import first_paragraph, sections
from labkit.toolchain.fetch import fetch
from linklab.catalogue import Case, cases, find_case
from linklab.output.paste_box import paste_box_table
from maint.site.manuscript import LISTINGS, Manuscript

_ASSETS = Path(__file__).with_name("assets")
# The reference starts with these. The other pages in docs/ follow by themselves.
_FIRST_REFERENCES = [
    f"docs/{name}.md"
    for name in ("course/README", "errors", "glossary", "exercises", "teaching", "diagnoser")
]


def build_site(site: Path = BUILD / "site") -> None:
    """Replaces `site`, but only once the new one is whole."""
    mdbook = fetch("mdbook") / "bin" / "mdbook"
    with locked(site), tempfile.TemporaryDirectory(dir=site.parent) as staging:
        book = Path(staging)
        shutil.copytree(_ASSETS / "mdbook", book, dirs_exist_ok=True)
        manuscript = Manuscript(ROOT, book / "src")
        taught = [case for case in cases() if manuscript.owns(case.directory / "README.md")]
        manuscript.write(Path("SUMMARY.md"), "\n\n".join(table_of_contents(manuscript, taught)))
        manuscript.write(Path("paste-box.js"), _paste_box(taught))
        (book / "src" / "mermaid.min.js").write_bytes(_mermaid())
        sys.stderr.write(_run(mdbook, "build", book))
        if site.exists():
            shutil.rmtree(site)
        (book / "html").rename(site)
    print(f"Built {len(manuscript.titles)} pages. Open {(site / 'index.html').as_uri()}")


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


def table_of_contents(manuscript: Manuscript, taught: list[Case]) -> Iterator[str]:
    """Yields the lines of the table of contents, as it adds the pages that they name.

    The Next arrows follow these lines, so whatever is not read in order comes last.
    """
    listed = set()

    def entry(path: Path, name: str = "", bullet: str = "- ") -> str:
        listed.add(path)
        return f"{bullet}[{name or manuscript.titles[path]}](<{path}>)"

    def folded(name: str, paths: Iterable[Path]) -> Iterator[str]:
        yield f"- [{name}]()"
        yield from (entry(path, bullet="  - ") for path in paths)

    def own(pattern: str) -> list[Path]:
        return sorted(
            path.relative_to(ROOT) for path in ROOT.glob(pattern) if manuscript.owns(path)
        )

    add = manuscript.add_markdown
    yield entry(add(Path("README.md"), _front_page()), "Find your error", "")
    yield entry(add(Path("docs/primer.md")), "Primer", "")

    yield "# The course"
    for chapter in chapters():
        yield entry(add(chapter.page.relative_to(ROOT)), chapter.title.removeprefix("Chapter "))
        for name, about in chapter.exercises.items():
            if manuscript.owns(folder := Path("cases", name)):
                label = f"Case {find_case(name).number}: {about}"
                yield entry(manuscript.add_project(folder), label, "  - ")
    yield entry(manuscript.add_project(Path("capstone")), "The renderer", "  - ")
    yield entry(add(Path("capstone/exercises.md")), "Builds and mysteries", "  - ")

    yield "# Recipes"
    yield entry(add(Path("recipes/README.md")), "Choosing a recipe")
    for readme in own("recipes/*/README.md"):
        yield entry(manuscript.add_project(readme.parent), readme.parent.name, "  - ")
    yield entry(add(Path("docs/many-libraries.md")))

    exercises = [add(c.directory.relative_to(ROOT) / "exercise.md", _exercise(c)) for c in taught]
    exercises += map(add, own("capstone/stages/*.md"))
    faults = [*map(add, own("capstone/faults/*.md"))]
    documents = [*map(add, [*map(Path, _FIRST_REFERENCES), *own("docs/*.md")])]
    # mdBook makes a page only if the table of contents names it.
    linked = sorted(manuscript.titles.keys() - {*exercises, *faults})
    files = [path for path in linked if path.is_relative_to(LISTINGS)]
    listed.update(files)

    yield "# Reference"
    yield from (entry(path) for path in documents + linked if path not in listed)

    yield "# Appendix"
    yield from folded("The exercises' tasks", exercises)
    yield from folded("The capstone's faults", faults)
    yield from folded("Source files", files)


def _front_page() -> str:
    """The README, with the paste box after its first paragraph."""
    title, intro, rest = (ROOT / "README.md").read_text(encoding="utf-8").split("\n\n", 2)
    box = (_ASSETS / "paste-box.html").read_text(encoding="utf-8")
    return "\n\n".join([title, intro, box, "## Run the cases yourself", rest])


def _paste_box(taught: list[Case]) -> str:
    """The box's code, after its data."""
    pages = {
        case.name: {
            "url": f"cases/{case.directory.name}/index.html",
            "title": first_paragraph(f"Case {case.number}: {case.title}"),
        }
        for case in taught
    }
    table = json.dumps({**paste_box_table(), "pages": pages})
    return f"const PASTE_TABLE = {table};\n{(_ASSETS / 'paste-box.js').read_text('utf-8')}"


def _exercise(case: Case) -> str:
    parts = sections((case.directory / "exercise.md").read_text(encoding="utf-8"))
    return (
        f"# Exercise {case.number}: {case.name}\n{parts['Task']}"
        f"In a checkout, `make try-{case.number}` gives you a copy of the broken build, and "
        f"`make check-{case.number}` judges your attempt. [Exercises](../../docs/exercises.md) "
        "describes the commands, and [the lesson](README.md) has the answer.\n\n"
        f"<details><summary>Show a nudge</summary>\n{parts['Nudge']}\n</details>\n"
    )
