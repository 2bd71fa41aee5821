"""Builds a copy of bench/cost/, and measures each build's time, size and registers."""

import re
import time
from collections.abc import Iterable
from pathlib import Path

from labkit.cases.build import run_make
from labkit.environment import capture
from labkit.failures import Mismatch
from labkit.toolchain.config import current_toolchain
from labkit.toolchain.tools import cuobjdump
from maint.bench.cost.results import KERNELS, BuildCost, summarise


def make(copy: Path, product: str, edited: Iterable[str] = ()) -> float:
    """Makes out/PRODUCT as if those sources had been edited, and returns the seconds it took."""
    what_if = [f"--what-if={source}" for source in edited]
    start = time.monotonic()
    build = run_make(copy, current_toolchain(), [*what_if, f"out/{product}"])
    if not build.succeeded:
        raise Mismatch(f"{product} does not build:\n{build.log}")
    return time.monotonic() - start


def measure_build(copy: Path, name: str, repeats: int) -> BuildCost:
    # The stamps of mk/goals.mk come first, or they would make everything out of date. The host
    # objects are the same for every way, so they stay outside the times too.
    for product in (".compilers", ".linker", "main.o", "workloads.o"):
        make(copy, product)
    device_sources = [source.name for source in copy.glob("*.cu")]
    clean = [make(copy, name, device_sources) for _ in range(repeats)]
    rebuild = [make(copy, name, ["functions.cu"]) for _ in range(repeats)]
    return BuildCost(
        program_bytes=(copy / "out" / name).stat().st_size,
        clean_seconds=summarise(clean),
        rebuild_seconds=summarise(rebuild),
        registers=_registers(copy / "out" / name),
    )


def _registers(program: Path) -> dict[str, int]:
    """From the linked image, where a kernel's count covers the functions that it calls."""
    tool = cuobjdump(current_toolchain().toolkit)
    usage = capture([tool, "--dump-resource-usage", program]).stdout
    found = dict(re.findall(r"Function (\w+):\s+REG:(\d+)", usage))
    if KERNELS.keys() - found:
        raise Mismatch(f"cuobjdump does not list every kernel of {program.name}:\n{usage}")
    return {kernel: int(found[kernel]) for kernel in KERNELS}
