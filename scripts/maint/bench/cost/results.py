"""What is measured, under the names that bench/cost/ gives it, and the form of cost.json."""

import statistics
from collections.abc import Sequence
from typing import TypedDict

# The objects of each way to build are named *.KEY.o.
WAYS = {"whole": "whole-program", "rdc": "rdc", "lto": "rdc + LTO"}
PROGRAMS = {"whole": "app", "rdc": "app-rdc", "lto": "app-lto"}
# Each kernel's title, and the unit of the ceiling that limits it.
KERNELS = {
    "hot_loop": ("hot loop", "TFLOP/s"),
    "nbody": ("n-body step", "TFLOP/s"),
    "bandwidth": ("bandwidth-bound", "TB/s"),
    "function_pointer": ("function pointer", "TFLOP/s"),
}
# The kernels of ceilings.cu that try for each ceiling. The fastest counts.
PROBES = {"TFLOP/s": ["fma"], "TB/s": ["copy_kernel", "memcpy"]}
# The device links of the rdc sources whose start-up is timed, by program.
LINKS = {
    "app-rdc": "right image",
    "app-empty-image": "empty image",
    "app-empty-image-ptx": "empty, PTX only",
}


class Summary(TypedDict):
    median: float
    spread: float  # Half the distance between the quartiles.
    samples: int


class Timing(TypedDict):
    work: int  # The flops or bytes of one launch.
    ms: Summary


class BuildCost(TypedDict):
    program_bytes: int
    clean_seconds: Summary
    rebuild_seconds: Summary
    registers: dict[str, int]


class StartupTime(TypedDict):
    process_ms: Summary  # From the start of the process to the end of its first kernel.
    first_launch_ms: Summary
    cache_bytes: int  # What the JIT cache holds afterwards.


class Results(TypedDict):
    machine: str
    left_out: list[str]
    builds: dict[str, BuildCost]  # By way.
    timings: dict[str, dict[str, Timing]]  # By program, then kernel.
    ceilings: dict[str, Timing]  # By probe.
    startups: dict[str, dict[str, StartupTime]]  # By program, then the JIT cache's state.


def summarise(values: Sequence[float]) -> Summary:
    if len(values) == 1:
        return Summary(median=round(values[0], 5), spread=0, samples=1)
    low, median, high = statistics.quantiles(values, method="inclusive")
    return Summary(median=round(median, 5), spread=round((high - low) / 2, 5), samples=len(values))
