"""From Markdown to mdBook's pages, and their order. No tool is run."""

import re
from pathlib import Path

import pytest

from labkit.failures import LabError
from labkit.folders import ROOT
from linklab.catalogue import cases
from maint.site.book import table_of_contents
from maint.site.manuscript import Manuscript


@pytest.fixture
def convert(tmp_path):
    """Converts a lesson in a small checkout, and gives a reader of the pages that result."""

    def convert(text, files=None):
        for name, contents in {"cases/01-a/README.md": f"# A\n\n{text}", **(files or {})}.items():
            (tmp_path / "root" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "root" / name).write_text(contents)
        manuscript = Manuscript(tmp_path / "root", tmp_path / "out")
        manuscript.add_markdown(Path("cases/01-a/README.md"))
        return lambda name="cases/01-a/index.md": (tmp_path / "out" / name).read_text()

    return convert


def test_a_link_to_a_folder_leads_to_its_readme(convert):
    read = convert("[b](../02-b#the-fix)", {"cases/02-b/README.md": "# B\n\n[a](../01-a/)"})
    assert "[b](../02-b/index.md#the-fix)" in read()
    assert "[a](../01-a/index.md)" in read("cases/02-b/index.md")


def test_a_link_to_a_source_leads_to_a_listing_without_built_files(convert):
    files = {"src/k.cu": "// ``` <b>", "src/k.o": "built", "src/build/id.cpp": "built"}
    read = convert("[k](src/k.cu) [all](src)", {f"cases/01-a/{n}": t for n, t in files.items()})
    assert "[k](../../files/cases/01-a/src/k.cu.md)" in read()
    assert "````cpp\n// ``` <b>\n````" in read("files/cases/01-a/src/k.cu.md")
    assert "## `k.cu`\n\n````cpp" in read("files/cases/01-a/src.md")
    assert "built" not in read("files/cases/01-a/src.md")


def test_a_file_that_is_not_the_projects_is_neither_listed_nor_linked(convert):
    files = {"cases/01-a/src/k.cu": "ours", "cases/01-a/src/my.cu": "private", "grades.md": "# A"}
    files["MANIFEST"] = "cases/01-a/README.md\ncases/01-a/src/k.cu\n"
    listing = convert("[k](src)", files)("files/cases/01-a/src.md")
    assert "ours" in listing and "private" not in listing
    with pytest.raises(LabError, match="grades.md, which is not among the project's files"):
        convert("[g](../../grades.md)", files)


def test_an_image_is_copied_to_its_own_place(convert):
    read = convert("![a scene](../../docs/scene.png)", {"docs/scene.png": "pixels"})
    assert "![a scene](../../docs/scene.png)" in read()
    assert read("docs/scene.png") == "pixels"


def test_code_is_not_taken_for_a_link(convert):
    text = "`table[i](x)` and [out](https://example.org)\n\n```cpp\ncalls[0](y);\n```"
    assert text in convert(text)()


@pytest.mark.parametrize("target", ["gone.md", "../../..", "/"])
def test_a_link_out_of_the_checkout_is_an_error(convert, target):
    with pytest.raises(LabError, match=f"cases/01-a/README.md links to {target}"):
        convert(f"[x]({target})")


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    """The folder of the real checkout's pages, and their paths in the table of contents."""
    folder = tmp_path_factory.mktemp("book")
    lines = table_of_contents(Manuscript(ROOT, folder), cases())
    return folder, re.findall(r"\]\(<(.*)>\)$", "\n".join(lines), re.MULTILINE)


def test_every_page_is_in_the_table_of_contents_once(book):
    folder, order = book
    assert sorted(order) == sorted(str(path.relative_to(folder)) for path in folder.rglob("*.md"))


def test_tasks_and_listings_come_after_every_page_that_is_read_in_order(book):
    _, order = book
    aside = r"files/|cases/.*/exercise.md|capstone/(faults|stages)/"
    assert order == sorted(order, key=lambda path: bool(re.match(aside, path)))


def test_a_lesson_links_to_its_source_files(book):
    folder, _ = book
    lesson = (folder / "cases/08-missing-rdc/index.md").read_text()
    assert 'href="../../files/cases/08-missing-rdc.html"' in lesson
    assert "## `src/colour.cu`" in (folder / "files/cases/08-missing-rdc.md").read_text()
