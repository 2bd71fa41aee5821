"""The rows of each table in docs/cost.md."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median, quantiles

from maint.bench.cost.measure import Timing, registers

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
