"""Takes a run from its plan to its report."""

import platform
import re
import shutil
from pathlib import Path

from labkit.environment import switched_on
from labkit.failures import LabError
from labkit.folders import BUILD, ROOT, locked, write_atomically
from labkit.terminal import describe, heading, say
from labkit.toolchain.choice import Toolchain
from labkit.toolchain.config import current_toolchain
from maint.bench.cost import page
from maint.bench.cost.builds import BenchCopy, measure_builds
from maint.bench.cost.plan import Plan, make_plan
from maint.bench.cost.results import Results
from maint.bench.cost.runs import time_kernels, time_startups
from maint.bench.cost.subjects import LINKS
from maint.bench.cost.tables import tables

BUILD_REPEATS = 3
STARTUP_REPEATS = 5


def run_bench() -> None:
    """With QUICK=1, every step is taken once and the kernels are small."""
    toolchain = current_toolchain()
    quick, record = switched_on("QUICK"), switched_on("RECORD")
    plan = make_plan(toolchain)
    if record:
        _check_recordable(plan, quick)
    print(describe(toolchain), flush=True)
    folder = BUILD / "bench" / ("quick" if quick else "full")
    data = folder / "cost.json"
    with locked(folder, waiting="running the benchmark"):
        shutil.rmtree(folder, ignore_errors=True)
        results = _measure(BenchCopy.create(folder / "src", folder / "out", toolchain), plan, quick)
        write_atomically(data, results.to_json())
        if record:
            page.publish(results)

    for table in tables(results):
        heading(table.title)
        print(table.as_text())
        if table.note and not quick:
            say(table.note)
    print()
    for gap in results.left_out:
        say(f"Left out: {gap}.", rest="  ", colour="yellow")
    if results.timings:
        say("Every result matched the host reference.")
    if quick:
        say("QUICK=1 only checks that the benchmark works; do not rely on its times.")
    say(f"The data is in {data.relative_to(ROOT)}, and the method in docs/cost.md.")
    if record:
        say("Rewrote docs/cost.json, docs/cost.svg and the tables of docs/cost.md.")


def _check_recordable(plan: Plan, quick: bool) -> None:
    """Before the run, so that a refusal costs no time."""
    if quick:
        raise LabError("RECORD=1 needs a full run; leave out QUICK=1")
    if plan.left_out:
        raise LabError(f"RECORD=1 needs a full run, and this would leave out {plan.left_out[0]}")
    page.read_page()


def _measure(space: BenchCopy, plan: Plan, quick: bool) -> Results:
    say("Timing the builds.", colour="dim")
    builds = measure_builds(space, plan.ways, 1 if quick else BUILD_REPEATS)

    timings, ceilings, startups = {}, {}, {}
    if plan.kernels:
        say("Timing the kernels.", colour="dim")
        size = "small" if quick else "full"
        space.make("ceilings")
        ceilings = time_kernels([space.products / "ceilings"], size)["ceilings"]
        # There and back, so that a drifting clock favours no build.
        ways = plan.ways if quick else [*plan.ways, *reversed(plan.ways)]
        timings = time_kernels([space.products / way.program for way in ways], size)
    if plan.startup:
        say("Timing start-up.", colour="dim")
        for link in LINKS:
            space.make(link.program)
        programs = [space.products / link.program for link in LINKS]
        startups = time_startups(programs, 1 if quick else STARTUP_REPEATS)
    return Results(_machine(space.toolchain), plan.left_out, builds, timings, ceilings, startups)


def _machine(toolchain: Toolchain) -> str:
    model = re.search(r"^model name\s*: (?!unknown)(.+)", Path("/proc/cpuinfo").read_text(), re.M)
    driver = toolchain.platform.driver
    parts = [
        describe(toolchain),
        f"a driver for CUDA {driver}" if driver else "",
        f"host processor {model[1] if model else platform.machine()}",
    ]
    return ", ".join(filter(None, parts))
