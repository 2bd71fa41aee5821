"""Measures all that this machine can, and prints or records the tables."""

import platform
import re
import shutil
import textwrap
from pathlib import Path

from labkit.cases.build import copy_sources
from labkit.environment import switched_on
from labkit.failures import LabError
from labkit.folders import BUILD, ROOT, locked
from labkit.markdown import table, update_page
from labkit.terminal import describe, say
from labkit.toolchain.choice import Toolchain
from labkit.toolchain.config import current_toolchain
from labkit.toolchain.needs import lacking
from maint.bench.cost import tables
from maint.bench.cost.measure import make, time_kernels

RUNS, LTO = "kernel times and ceilings", "the LTO build"


def run_bench() -> None:
    """With QUICK=1, each program runs once, and the kernels are small."""
    quick, record = switched_on("QUICK"), switched_on("RECORD")
    gaps = left_out(current_toolchain())
    missing = " and ".join(f"{part} ({why})" for part, why in gaps.items())
    if record and (quick or gaps):
        why = "; leave out QUICK=1" if quick else f", and this would leave out {missing}"
        raise LabError(f"RECORD=1 needs a full run{why}")

    copy = BUILD / "bench" / ("quick" if quick else "full")
    with locked(copy, waiting="running the benchmark"):
        shutil.rmtree(copy, ignore_errors=True)
        copy_sources(ROOT / "bench" / "cost", copy)
        report = "\n\n".join([_machine(), *_sections(copy, gaps, quick)]) + "\n\n"
    print(f"\n{report}", end="")
    for part, why in gaps.items():
        say(f"Left out: {part} ({why}).", rest="  ", colour="yellow")
    if RUNS not in gaps:
        say("Every result matched the host reference.")
    if quick:
        say("QUICK=1 only checks that the benchmark works; do not rely on its times.")
    if record:
        update_page(ROOT / "docs" / "cost.md", "cost", report)


def left_out(toolchain: Toolchain) -> dict[str, str]:
    """The reason for leaving out each of RUNS and LTO, if there is one."""
    reasons = {RUNS: lacking("gpu", toolchain), LTO: lacking("lto", toolchain)}
    if toolchain.gpu.arch not in ("", toolchain.arch):
        reasons[RUNS] = f"this GPU is {toolchain.gpu.arch}, not {toolchain.arch}; leave ARCH unset"
    return {part: why for part, why in reasons.items() if why}


def _sections(copy: Path, gaps: dict[str, str], quick: bool) -> list[str]:
    say("Building each way.", colour="dim")
    programs = [make(copy, name) for name in tables.WAYS if name != "app-lto" or LTO not in gaps]
    if RUNS in gaps:
        return ["### Kernels", table(list(tables.kernels(programs, {})))]
    say("Timing the kernels.", colour="dim")
    # There and back, so that a drifting clock favours no build.
    order = [make(copy, "ceilings"), *programs, *([] if quick else programs[::-1])]
    timings = time_kernels(order, "small" if quick else "full")
    kernels, baselines = list(tables.kernels(programs, timings)), list(tables.baselines(timings))
    return ["### Kernels", table(kernels), "### Whole-program baselines", table(baselines)]


def _machine() -> str:
    toolchain = current_toolchain()
    model = re.search(r"^model name\s*: (?!unknown)(.+)", Path("/proc/cpuinfo").read_text(), re.M)
    driver = f", a driver for CUDA {toolchain.platform.driver}" if toolchain.gpu.driver else ""
    host = f"host processor {model[1] if model else platform.machine()}"
    return textwrap.fill(f"Measured with {describe(toolchain)}{driver}, {host}.", 80)
