"""The kinds of fault in capstone/faults/, and the copies of the renderer that they go into."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from labkit.folders import ROOT
from labkit.markdown import blocks, sections
from linklab.catalogue import Case, find_case

CAPSTONE = ROOT / "capstone"
FAULTS = CAPSTONE / "faults"
STAGES = ("compile", "device-link", "host-link", "load", "launch", "picture")
BUILDS = ("make", "cmake")
Files = dict[str, str]
"""The text of each file of a project, by its path."""


@dataclass(frozen=True)
class Fault:
    stage: str
    name: str

    @property
    def page(self) -> Path:
        return FAULTS / f"{self.name}.md"

    def section(self, heading: str) -> str:
        return sections(self.page.read_text(encoding="utf-8"))[heading]

    @property
    def case(self) -> Case:
        """The first that its page links to."""
        return find_case(re.findall(r"/cases/([^/]+)/", self.section(""))[0])

    @property
    def needs_gpu(self) -> bool:
        return self.stage in STAGES[-2:]

    @property
    def symptom(self) -> str:
        return blocks(self.section("Symptom"), "regex")[0].text.strip()

    def slips(self, build: str, layout: str) -> list[str]:
        """Each is a way to put it into that build."""
        diffs = blocks(self.section("Slips"), "diff")
        return [diff.text for diff in diffs if set(diff.tag.split()) <= {build, layout}]


def faults() -> list[Fault]:
    lines = re.sub("#.*", "", (FAULTS / "kinds.txt").read_text(encoding="utf-8")).splitlines()
    return [Fault(*line.split()) for line in lines if line]


def read_files(*patterns: str) -> Files:
    paths = (path for pattern in patterns for path in sorted(CAPSTONE.glob(pattern)))
    return {str(path.relative_to(CAPSTONE)): path.read_text(encoding="utf-8") for path in paths}


def healthy(build: str, layout: str) -> Files:
    """The sources, with the one build of one layout: static or shared."""
    if build == "make":
        files = read_files("src/*/*", "Makefile", f"layouts/{layout}.mk")
        return with_slip(files, f"--- Makefile\n-LAYOUT = static\n+LAYOUT = {layout}\n")
    files = read_files("src/*/*", "CMakeLists.txt", "cmake/*", f"layouts/{layout}.cmake")
    files["CMakeLists.txt"] = files["CMakeLists.txt"].replace("LAYOUT static", f"LAYOUT {layout}")
    return files


def with_slip(files: Files, slip: str) -> Files:
    """Raises LookupError unless the old lines of each hunk occur exactly once."""
    files = dict(files)
    for name, old, new in _hunks(slip):
        text = "\n" + files.get(name, "")
        if text.count(old) != 1:
            raise LookupError(f"{name} does not have these lines exactly once:{old}")
        files[name] = text.replace(old, new)[1:]
    return files


def _hunks(slip: str) -> Iterator[tuple[str, str, str]]:
    _, *parts = re.split(r"^--- (.*)\n", slip, flags=re.MULTILINE)
    for name, hunk in zip(parts[::2], parts[1::2], strict=True):
        lines = hunk.splitlines()
        old, new = ([line[1:] for line in lines if not line.startswith(sign)] for sign in "+-")
        yield name, "\n".join(["", *old, ""]), "\n".join(["", *new, ""])


def write_files(files: Files, folder: Path) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
