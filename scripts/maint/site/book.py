"""Puts the pages in order, and has mdBook make the site of them."""

import json
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from labkit.environment import capture
from labkit.failures import LabError
from labkit.folders import BUILD, ROOT, locked
from labkit.markdown import first_paragraph, sections
from labkit.toolchain.fetch import fetch
from linklab.catalogue import Case, cases
from linklab.engine.registry import causes
from linklab.output.paste_box import paste_box_table
from maint.site.manuscript import LISTINGS, Manuscript

_ASSETS = Path(__file__).with_name("assets")


def build_site(site: Path = BUILD / "site") -> None:
    """Replaces `site`, but only once the new one is whole."""
    mdbook = fetch("mdbook") / "bin" / "mdbook"
    with locked(site), tempfile.TemporaryDirectory(dir=site.parent) as staging:
        book = Path(staging)
        shutil.copytree(_ASSETS / "mdbook", book, dirs_exist_ok=True)
        manuscript = Manuscript(ROOT, book / "src")
        taught = [case for case in cases() if manuscript.owns(case.directory / "README.md")]
        manuscript.write(Path("SUMMARY.md"), "\n\n".join(_add_pages(manuscript, taught)))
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

    yield "# Capstone"
    yield entry("A path tracer", add(Path("capstone/README.md")))
    yield entry("Files", manuscript.add_listing(Path("capstone")), "  - ")
    yield entry("Builds and mysteries", add(Path("capstone/exercises.md")))
    # mdBook makes a page only if the table of contents names it. This entry starts folded.
    yield "- [The faults]()"
    for page in sorted(filter(manuscript.owns, ROOT.glob("capstone/faults/*.md"))):
        path = add(page.relative_to(ROOT))
        yield entry(manuscript.titles[path], path, "  - ")

    yield "# Recipes"
    yield entry("Choosing a recipe", add(Path("recipes/README.md")))
    yield entry("Projects with many libraries", add(Path("docs/many-libraries.md")))
    for readme in sorted(filter(manuscript.owns, ROOT.glob("recipes/*/README.md"))):
        source = readme.relative_to(ROOT)
        yield entry(source.parent.name, add(source))
        yield entry("Files", manuscript.add_listing(source.parent), "  - ")

    yield "# Reference"
    for page in sorted(filter(manuscript.owns, ROOT.glob("docs/*.md"))):
        add(page.relative_to(ROOT))
    others = sorted(manuscript.titles.keys() - listed)
    files = [path for path in others if path.is_relative_to(LISTINGS)]
    yield from (entry(manuscript.titles[path], path) for path in others if path not in files)
    yield "- [Other files]()"
    yield from (entry(manuscript.titles[path], path, "  - ") for path in files)


def _front_page() -> str:
    """The README, with the paste box after its first paragraph."""
    title, intro, rest = (ROOT / "README.md").read_text(encoding="utf-8").split("\n\n", 2)
    box = (_ASSETS / "paste-box.html").read_text(encoding="utf-8")
    return "\n\n".join([title, intro, box, "## Run the cases yourself", rest])


def _paste_box(taught: list[Case]) -> str:
    """The box's code, after its data. A cause with no lesson is explained in the box itself."""
    pages = {
        name: {"url": "docs/diagnoser.html", "title": name, "summary": f"{cause.note} {cause.fix}"}
        for name, cause in causes().items()
    }
    for case in taught:
        pages[case.name] = {
            "url": f"cases/{case.directory.name}/index.html",
            "title": first_paragraph(f"Case {case.number}: {case.title}"),
            "summary": first_paragraph(sections(case.lesson)["The cause"]),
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
