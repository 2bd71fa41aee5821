"""From Markdown to mdBook's pages, and from Mermaid to Graphviz. No tool is run."""

from pathlib import Path

import pytest
from projects import write

from labkit.failures import LabError
from maint.site.diagrams import read_flowchart
from maint.site.manuscript import Manuscript


@pytest.fixture
def convert(tmp_path):
    """Converts a lesson in a small checkout, and gives a reader of the pages that result."""

    def convert(text, files=None):
        write(tmp_path / "root", {"cases/01-a/README.md": f"# A\n\n{text}", **(files or {})})
        manuscript = Manuscript(tmp_path / "root", tmp_path / "out", Path("dot"))
        manuscript.add_markdown(Path("cases/01-a/README.md"))
        return lambda name="cases/01-a/index.md": (tmp_path / "out" / name).read_text()

    return convert


def test_a_link_to_a_folder_leads_to_its_readme(convert):
    read = convert("[b](../02-b#the-fix)", {"cases/02-b/README.md": "# B\n\n[a](../01-a/)"})
    assert "[b](../02-b/index.md#the-fix)" in read()
    assert "[a](../01-a/index.md)" in read("cases/02-b/index.md")


def test_a_link_to_a_source_leads_to_a_listing_without_built_files(convert):
    files = {"src/k.cu": "// ``` <b>", "src/k.o": "built", "build/id.cpp": "built"}
    read = convert("[k](src/k.cu)", {f"cases/01-a/{name}": text for name, text in files.items()})
    assert "[k](../../files/cases/01-a.md#src-k-cu)" in read()
    assert "{#src-k-cu}\n\n````cpp\n// ``` <b>\n````" in read("files/cases/01-a.md")
    assert "built" not in read("files/cases/01-a.md")


def test_a_file_that_is_not_the_projects_is_neither_listed_nor_linked(convert):
    files = {"cases/01-a/k.cu": "ours", "cases/01-a/mine.cu": "private", "grades.md": "# Grades"}
    files["MANIFEST"] = "cases/01-a/README.md\ncases/01-a/k.cu\n"
    listing = convert("[k](k.cu)", files)("files/cases/01-a.md")
    assert "ours" in listing and "private" not in listing
    with pytest.raises(LabError, match="grades.md, which is not among the project's files"):
        convert("[g](../../grades.md)", files)


def test_code_is_not_taken_for_a_link(convert):
    text = "`table[i](x)` and [out](https://example.org)\n\n```cpp\ncalls[0](y);\n```"
    assert text in convert(text)()


@pytest.mark.parametrize("target", ["gone.md", "../../..", "/"])
def test_a_link_out_of_the_checkout_is_an_error(convert, target):
    with pytest.raises(LabError, match=f"cases/01-a/README.md links to {target}"):
        convert(f"[x]({target})")


def test_every_kind_of_arrow_is_drawn():
    chart = read_flowchart(
        """flowchart TD
        a[a.cu] -- "nvcc -dc" --> b["<b>a.o</b><br>relocatable"]:::fault -. code .-> c{{"link"}}
        c -->|2| d([app])
        d -.- why
        classDef fault fill:#fdd,stroke-width:2px"""
    )
    assert chart.in_words() == "Diagram: a.cu to a.o; a.o to link; link to app"
    dot = chart.to_dot()
    assert 'fillcolor="#ffdddd" penwidth="2"' in dot
    assert '"d" -> "why" [style=dashed dir=none]' in dot
    assert all(f"<td>{label}</td>" in dot for label in ("nvcc -dc", "code", "2"))


def test_a_label_stays_text():
    chart = read_flowchart('flowchart TD\n n["<b>f#60;int#62;</b> <img src=x> & co"]')
    assert "<b>f&#60;int&#62;</b> &lt;img src=x&gt; &amp; co" in chart.to_dot()


@pytest.mark.parametrize("mermaid", ["pie", "flowchart TD\n a ==> b", "flowchart TD\n subgraph x"])
def test_what_cannot_be_drawn_is_an_error(mermaid):
    with pytest.raises(LabError, match="cannot draw"):
        read_flowchart(mermaid)
