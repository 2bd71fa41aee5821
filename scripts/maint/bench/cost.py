"""`make bench`: what whole-program, rdc and device LTO builds cost, for docs/measurements.md."""

import platform
import re
import shutil
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple

from labkit.cases.build import copy_sources, run_make
from labkit.environment import capture, switched_on
from labkit.failures import LabError, Mismatch
from labkit.folders import BUILD, ROOT, locked
from labkit.markdown import table, update_page
from labkit.terminal import describe, say
from labkit.toolchain.choice import Toolchain
from labkit.toolchain.config import current_toolchain
from labkit.toolchain.needs import lacking
from labkit.toolchain.tools import cuobjdump

RUNS, LTO = "kernel times and ceilings", "the LTO build"
# The programs of bench/cost/Makefile, and the way in which each is built.
WAYS = {"app": "whole-program", "app-rdc": "rdc", "app-lto": "rdc + LTO"}
# Each kernel's title, and the unit of the ceiling that limits it.
_KERNELS = {
    "hot_loop": ("hot loop", "TFLOP/s"),
    "nbody": ("n-body step", "TFLOP/s"),
    "bandwidth": ("bandwidth-bound", "TB/s"),
    "function_pointer": ("function pointer", "TFLOP/s"),
}
# The kernels of ceilings.cu that try for each ceiling. The fastest counts.
_PROBES = {"TFLOP/s": ["fma"], "TB/s": ["copy_kernel", "memcpy"]}


class Timing(NamedTuple):
    work: int
    """The flops or bytes of one launch."""
    milliseconds: list[float]


Rows = Iterator[list[str]]
Timings = dict[tuple[str, str], Timing]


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
        update_page(ROOT / "docs" / "measurements.md", "cost", report)


def left_out(toolchain: Toolchain) -> dict[str, str]:
    """The reason for leaving out each of RUNS and LTO, if there is one."""
    reasons = {RUNS: lacking("gpu", toolchain), LTO: lacking("lto", toolchain)}
    if toolchain.gpu.arch not in ("", toolchain.arch):
        reasons[RUNS] = f"this GPU is {toolchain.gpu.arch}, not {toolchain.arch}; leave ARCH unset"
    return {part: why for part, why in reasons.items() if why}


def _sections(copy: Path, gaps: dict[str, str], quick: bool) -> list[str]:
    say("Building each way.", colour="dim")
    programs = [make(copy, name) for name in WAYS if name != "app-lto" or LTO not in gaps]
    if RUNS in gaps:
        return ["### Kernels", table(list(kernel_rows(programs, {})))]
    say("Timing the kernels.", colour="dim")
    # There and back, so that a drifting clock favours no build.
    order = [make(copy, "ceilings"), *programs, *([] if quick else programs[::-1])]
    timings = time_kernels(order, "small" if quick else "full")
    kernels, baselines = list(kernel_rows(programs, timings)), list(baseline_rows(timings))
    return ["### Kernels", table(kernels), "### Whole-program baselines", table(baselines)]


def _machine() -> str:
    toolchain = current_toolchain()
    model = re.search(r"^model name\s*: (?!unknown)(.+)", Path("/proc/cpuinfo").read_text(), re.M)
    driver = f", a driver for CUDA {toolchain.platform.driver}" if toolchain.gpu.driver else ""
    host = f"host processor {model[1] if model else platform.machine()}"
    return textwrap.fill(f"Measured with {describe(toolchain)}{driver}, {host}.", 80)


def make(copy: Path, program: str) -> Path:
    build = run_make(copy, current_toolchain(), [f"out/{program}"])
    if not build.succeeded:
        raise Mismatch(f"{program} does not build:\n{build.log}")
    return build.products / program


def registers(program: Path, kernel: str) -> str:
    """From the linked image, where a kernel's count covers the functions that it calls."""
    tool = cuobjdump(current_toolchain().toolkit)
    usage = capture([tool, "--dump-resource-usage", program]).stdout
    found = re.search(rf"Function {kernel}:\s+REG:(\d+)", usage)
    if not found:
        raise Mismatch(f"cuobjdump does not list {kernel} in {program.name}:\n{usage}")
    return found[1]


def time_kernels(programs: Sequence[Path], size: str) -> dict[tuple[str, str], Timing]:
    """By the names of a program and a kernel. A program listed twice has its samples pooled."""
    timings: dict[tuple[str, str], Timing] = {}
    for program in programs:
        run = capture([program, size])
        if run.returncode:
            raise Mismatch(f"`{program.name} {size}` exits with {run.returncode}:\n{run.stdout}")
        for kernel, work, times in re.findall(r"^time (\w+) (\d+) (.*)", run.stdout, re.MULTILINE):
            timing = timings.setdefault((program.name, kernel), Timing(int(work), []))
            timing.milliseconds.extend(map(float, times.split()))
    return timings


def kernel_rows(programs: Sequence[Path], timings: Timings) -> Rows:
    yield ["kernel", "build", "registers", *(["time, ms", "spread", "ratio"] if timings else [])]
    for kernel, (title, _) in _KERNELS.items():
        for program in programs:
            name = program.name
            row = [title if name == "app" else "", WAYS[name], registers(program, kernel)]
            if timings:
                own, whole = (timings[each, kernel].milliseconds for each in (name, "app"))
                row += [f"{median(own):.3f}", f"±{_spread(own) / median(own):.1%}"]
                row += [f"{median(own) / median(whole):.2f}"]
            yield row


def baseline_rows(timings: Timings) -> Rows:
    yield ["kernel", "unit", "rate", "measured ceiling", "share"]
    for kernel, (title, unit) in _KERNELS.items():
        rate = _rate(timings["app", kernel])
        best = max(_rate(timings["ceilings", probe]) for probe in _PROBES[unit])
        yield [title, unit, f"{rate:.2f}", f"{best:.2f}", f"{rate / best:.0%}"]


def _rate(timing: Timing) -> float:
    """In TFLOP/s or TB/s."""
    return timing.work / median(timing.milliseconds) / 1e9


def _spread(samples: Sequence[float]) -> float:
    """Half the distance between the quartiles."""
    low, _, high = quantiles(samples, method="inclusive")
    return (high - low) / 2
