"""The rows of each table in docs/cost.md."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median, quantiles

from maint.bench.cost.measure import Timing, make, registers

Rows = Iterator[list[str]]
Timings = dict[tuple[str, str], Timing]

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


def builds(copy: Path, programs: Sequence[Path], repeats: int) -> Rows:
    """Builds the programs as it goes."""
    # The stamps of mk/goals.mk come first, or they would make everything out of date. The host
    # objects are the same for every way, so they stay outside the times too.
    for product in (".compilers", ".linker", "main.o", "workloads.o"):
        make(copy, product)
    yield ["build", "program, KiB", "clean build, s", "rebuild after one edit, s"]
    for program in programs:
        cells = []
        for edited in ([source.name for source in copy.glob("*.cu")], ["functions.cu"]):
            seconds = [make(copy, program.name, edited) for _ in range(repeats)]
            spread = f" ±{_spread(seconds):.2f}" if repeats > 1 else ""
            cells.append(f"{median(seconds):.2f}{spread}")
        yield [WAYS[program.name], f"{program.stat().st_size / 1024:.0f}", *cells]


def kernels(programs: Sequence[Path], timings: Timings) -> Rows:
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


def baselines(timings: Timings) -> Rows:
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
