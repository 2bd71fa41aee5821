"""Takes a run from its plan to its report."""

import json
import platform
import re
import shutil
from pathlib import Path

from labkit.cases.build import copy_sources
from labkit.environment import switched_on
from labkit.failures import LabError
from labkit.folders import BUILD, ROOT, locked, write_atomically
from labkit.markdown import update_page
from labkit.terminal import describe, say
from labkit.toolchain.config import current_toolchain
from maint.bench.cost import plan
from maint.bench.cost.builds import make, measure_build
from maint.bench.cost.results import LINKS, PROGRAMS, Results
from maint.bench.cost.runs import time_kernels, time_startups
from maint.bench.cost.tables import as_markdown

BUILD_REPEATS = 3
STARTUP_REPEATS = 5


def run_bench() -> None:
    """With QUICK=1, every step is taken once and the kernels are small."""
    quick, record = switched_on("QUICK"), switched_on("RECORD")
    left_out = plan.left_out(current_toolchain())
    gaps = [f"{part} ({why})" for part, why in left_out.items()]
    if record and (quick or gaps):
        why = "; leave out QUICK=1" if quick else f", and this would leave out {gaps[0]}"
        raise LabError(f"RECORD=1 needs a full run{why}")

    folder = BUILD / "bench" / ("quick" if quick else "full")
    results = Results(
        machine=_machine(), left_out=gaps, builds={}, timings={}, ceilings={}, startups={}
    )
    with locked(folder, waiting="running the benchmark"):
        shutil.rmtree(folder, ignore_errors=True)
        copy_sources(ROOT / "bench" / "cost", folder)
        _measure(results, folder, left_out, quick)
        write_atomically(folder / "cost.json", json.dumps(results, indent=1) + "\n")

    print(f"\n{as_markdown(results)}", end="")
    for gap in gaps:
        say(f"Left out: {gap}.", rest="  ", colour="yellow")
    if results["timings"]:
        say("Every result matched the host reference.")
    if quick:
        say("QUICK=1 only checks that the benchmark works; do not rely on its times.")
    say(f"The data is in {folder.relative_to(ROOT)}/cost.json, and the method in docs/cost.md.")
    if record:
        update_page(ROOT / "docs" / "cost.md", "cost", as_markdown(results))
        shutil.copy(folder / "cost.json", ROOT / "docs")


def _measure(results: Results, copy: Path, left_out: dict[str, str], quick: bool) -> None:
    say("Timing the builds.", colour="dim")
    for way, name in PROGRAMS.items():
        if way != "lto" or plan.LTO not in left_out:
            results["builds"][way] = measure_build(copy, name, 1 if quick else BUILD_REPEATS)
    if plan.RUNS in left_out:
        return

    say("Timing the kernels.", colour="dim")
    size = "small" if quick else "full"
    make(copy, "ceilings")
    results["ceilings"] = time_kernels([copy / "out" / "ceilings"], size)["ceilings"]
    programs = [copy / "out" / PROGRAMS[way] for way in results["builds"]]
    # There and back, so that a drifting clock favours no build.
    results["timings"] = time_kernels(programs if quick else programs + programs[::-1], size)
    if plan.STARTUP in left_out:
        return

    say("Timing start-up.", colour="dim")
    for name in LINKS:
        make(copy, name)
    programs = [copy / "out" / name for name in LINKS]
    results["startups"] = time_startups(programs, 1 if quick else STARTUP_REPEATS)


def _machine() -> str:
    toolchain = current_toolchain()
    model = re.search(r"^model name\s*: (?!unknown)(.+)", Path("/proc/cpuinfo").read_text(), re.M)
    driver = f", a driver for CUDA {toolchain.platform.driver}" if toolchain.gpu.driver else ""
    processor = model[1] if model else platform.machine()
    return f"{describe(toolchain)}{driver}, host processor {processor}"
