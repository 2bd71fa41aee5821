"""Every case is complete, and the pages agree with the cases."""

import re

import pytest

from labkit.cases.build import VARIANTS, variant_files
from labkit.cases.expectation import STEPS, read_expectation
from labkit.folders import ROOT
from labkit.markdown import blocks, excerpts, generated, sections
from linklab.catalogue import cases
from maint.pages import error_index

HEADINGS = (
    "The error|The cause|The fix|In CMake|The layout|Why it fails|See it yourself|Look-alikes|"
    "Go further"
)
TAGS = r"|gpu|msvc|record|(cuda|linker|driver) *[<>=].*"
every_case = pytest.mark.parametrize("case", cases(), ids=lambda case: case.directory.name)


def test_the_cases_are_numbered_in_order_and_have_their_expectations():
    assert [case.number for case in cases()] == list(range(1, len(cases()) + 1))
    expected = {path.name for path in (ROOT / "expected").iterdir() if path.is_dir()}
    assert expected == {case.directory.name for case in cases()}
    assert len({case.title for case in cases()}) == len(cases())


@every_case
def test_a_lesson_has_its_shape(case):
    parts = sections(case.lesson)
    assert case.lesson.startswith(f"# Case {case.number}: ")
    assert len(case.title) <= 90
    assert [name for name in parts if name not in ("", "In Visual Studio")] == HEADINGS.split("|")
    assert not parts[""].strip()
    assert re.search(r"```(\w+)", parts["The error"])[1] == "text"
    assert "\n\n" not in parts["The cause"].strip()
    assert case.lesson.splitlines().index("## The fix") < 56
    assert re.search(r"docs/(primer|course/.+)\.md#", parts["Go further"])
    assert "exercise.md" in parts["Go further"]
    for block in blocks(case.lesson, "text") + blocks(case.lesson, "console"):
        assert re.fullmatch(TAGS, block.tag)


@every_case
def test_a_lesson_shows_the_faulty_lines_as_the_broken_variant_has_them(case):
    files = variant_files(case, "broken")
    quoted = excerpts(sections(case.lesson)["The error"])
    lines = [line for _, block in quoted for line in block.text.splitlines() if line.strip("…")]
    assert 3 <= len(lines) <= 10
    for sentence, block in excerpts(case.lesson):
        path = files[block.tag]
        assert f"[`{block.tag}`]({path.relative_to(case.directory)})" in sentence
        assert is_excerpt(block.text, path.read_text()), block.text


def is_excerpt(quote, source):
    """Whole lines that follow each other, except where a line of `…` stands for one or more."""
    lines = quote.splitlines(keepends=True)
    pattern = "".join(r"(?:.*\n)+" if line == "…\n" else re.escape(line) for line in lines)
    return bool(re.search(f"(?m)^{pattern}", source))


def test_an_excerpt_may_not_change_or_reorder_lines_or_leave_one_out_unmarked():
    source = "one\ntwo\nthree\n"
    assert is_excerpt("two\nthree\n", source) and is_excerpt("one\n…\nthree\n", source)
    for wrong in ("one\nthree\n", "wo\n", "tw\n", "three\n…\none\n", "one\n…\ntwo\n"):
        assert not is_excerpt(wrong, source)


@every_case
def test_a_case_has_all_its_parts(case):
    expected = read_expectation(case)
    assert expected.step in STEPS
    assert expected.builds or expected.target
    assert expected.messages or (expected.step == "run" and not expected.status)
    assert "match the host reference" in expected.output

    exercise = sections((case.directory / "exercise.md").read_text())
    assert exercise["Task"].strip() and exercise["Nudge"].strip()
    verbs = ["broken_builds_as_expected", "fixed_builds_cleanly", "fixed_runs_on_gpu"]
    if expected.step == "run":
        verbs += ["broken_runs_as_expected", "files_show_the_cause"]
    tests = (case.directory / "test.bats").read_text()
    assert [verb for verb in verbs if verb not in tests] == []


@every_case
def test_a_makefile_names_its_headers_and_removes_old_archives(case):
    for variant in VARIANTS:
        files = {name: path.read_text() for name, path in variant_files(case, variant).items()}
        makefile = files["Makefile"].replace("\\\n", " ")
        assert "$(O)" not in makefile
        assert not re.search(r"(?<!\trm -f \$@\n)\t\$\(AR\)", makefile)
        rules = re.findall(r"^([^#\t\n:=]+):(?!=)(.*)", makefile, re.MULTILINE)
        for source in (name for name in files if name.endswith((".cu", ".cpp"))):
            stem = source.rpartition(".")[0]
            targets = {t for ts, needs in rules if source in needs.split() for t in ts.split()}
            for target in targets or {f"{stem}.o"} & set(makefile.replace(":", " ").split()):
                named = {n for ts, needs in rules if target in ts.split() for n in needs.split()}
                assert included(source, files) <= named, f"{variant}: {target}"


def included(name, files):
    direct = {
        n for n in re.findall(r'#include "(.*)"', files.get(name, "")) if n in [*files, "lab.h"]
    }
    return direct.union(*(included(header, files) for header in direct))


def test_every_link_between_pages_leads_somewhere():
    patterns = ["*.md", "docs/**/*.md", "cases/*/*.md", "recipes/**/*.md"]
    dead = []
    for page in (page for pattern in patterns for page in ROOT.glob(pattern)):
        prose = re.sub(r"(?s)```.*?```", "", page.read_text())
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / path if path else page
            target = target / "README.md" if anchor and target.is_dir() else target
            if not target.exists() or (anchor and anchor not in anchors(target)):
                dead.append(f"{page.relative_to(ROOT)}: {path}#{anchor}")
    assert dead == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_error_index_is_current():
    assert generated((ROOT / "docs/errors.md").read_text(), "index") == error_index()
