"""Times `make case-N` and `make check-8` against the commands that they ran, run bare."""

import shutil
import tempfile
import time
from pathlib import Path
from statistics import median

from labkit.cases.build import VARIANTS, Build
from labkit.folders import BUILD, ROOT
from labkit.markdown import table
from linklab.catalogue import cases
from maint.bench.timing import Cost, measure

ROUNDS = 5
EXERCISE = "08-missing-rdc"
EDITS = {"one source": "main.cu", "a header of both sources": "colour.cuh"}


def bench_cases() -> None:
    rows = [["case", "bare commands, s", "`make case-N`, s", "ratio", "ratio of CPU time"]]
    for case in cases()[:5]:
        copies = [BUILD / case.directory.name / variant for variant in VARIANTS]
        rows.append([str(case.number), *_compare(["make", f"case-{case.number}"], copies)])
    print(table(rows))


def bench_checks() -> None:
    rows = [["edit", "bare commands, s", "`make check-8`, s", "ratio", "ratio of CPU time"]]
    with tempfile.TemporaryDirectory() as work:
        measure(["make", "try-8", f"LAB_WORK={work}"], ROOT)
        shutil.copy(ROOT / "cases" / EXERCISE / "fixed" / "Makefile", Path(work, EXERCISE))
        check = ["make", "check-8", f"LAB_WORK={work}"]
        copy = BUILD / "check" / EXERCISE / "attempt"
        measure(check, ROOT)
        for name, file in EDITS.items():
            rows.append([name, *_compare(check, [copy], Path(work, EXERCISE, file))])
    print(table(rows))


def _compare(command: list[str], copies: list[Path], edited: Path | None = None) -> list[str]:
    """Medians of alternating rounds. `copies` are the folders that the command builds in."""
    rounds = []
    for _ in range(ROUNDS):
        if edited:
            edited.write_text(f"{edited.read_text()}// {time.time_ns()}\n")
        ours = measure(command, ROOT)
        bare = [_run_again(copy) for copy in copies]
        rounds.append((ours.wall, ours.cpu, sum(b.wall for b in bare), sum(b.cpu for b in bare)))
    wall, cpu, bare_wall, bare_cpu = map(median, zip(*rounds, strict=True))
    return [f"{figure:.2f}" for figure in (bare_wall, wall, wall / bare_wall, cpu / bare_cpu)]


def _run_again(copy: Path) -> Cost:
    """A broken variant's last command fails, so any status will do."""
    ran = [step.command for step in Build.load(copy).steps if not step.command.endswith("# reused")]
    return measure(["sh", "-c", "\n".join(["exec 2>&1", *ran])], copy, range(256))
