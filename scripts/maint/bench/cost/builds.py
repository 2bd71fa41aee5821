"""Builds copies of bench/cost/, and measures each build's time, size and registers."""

import os
import re
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from labkit.cases.build import copy_sources, run_make
from labkit.environment import capture, cores
from labkit.failures import Mismatch
from labkit.folders import ROOT
from labkit.toolchain.choice import Toolchain
from labkit.toolchain.tools import cuobjdump
from maint.bench.cost.results import BuildCost, Summary
from maint.bench.cost.subjects import KERNELS, Way

SOURCES = ROOT / "bench" / "cost"
EDITED = "functions.cu"
CORES_PER_BUILD = 4
"""Each build is serial. They overlap only where there are cores enough not to compete."""


@dataclass(frozen=True)
class BenchCopy:
    """A private copy of the sources, because timing a rebuild means editing one."""

    sources: Path
    products: Path
    toolchain: Toolchain

    @staticmethod
    def create(sources: Path, products: Path, toolchain: Toolchain) -> "BenchCopy":
        copy_sources(SOURCES, sources)
        copy = BenchCopy(sources, products, toolchain)
        # The stamps of mk/goals.mk come first, or they would make everything out of date.
        for stamp in (".compilers", ".linker"):
            copy.make(stamp)
        return copy

    def make(self, target: str) -> float:
        """Brings one product up to date, and returns the seconds that took."""
        folder = os.path.relpath(self.products, self.sources)
        start = time.monotonic()
        build = run_make(self.sources, self.toolchain, [f"O={folder}", f"{folder}/{target}"])
        seconds = time.monotonic() - start
        if not build.succeeded:
            raise Mismatch(f"{target} does not build:\n{build.log}")
        return seconds


def measure_builds(space: BenchCopy, ways: Sequence[Way], repeats: int) -> dict[str, BuildCost]:
    """By way. The programs are left among the products of `space`."""
    copies = [
        BenchCopy.create(space.sources.with_name(way.key), space.products, space.toolchain)
        for way in ways
    ]
    # The host objects are the same for every way, so they stay outside the times.
    for source in space.sources.glob("*.cpp"):
        space.make(f"{source.stem}.o")
    pool = ThreadPoolExecutor(max(1, cores() // CORES_PER_BUILD))
    try:
        costs = pool.map(partial(_measure_build, repeats=repeats), copies, ways)
        return {way.key: cost for way, cost in zip(ways, costs, strict=True)}
    finally:
        pool.shutdown(cancel_futures=True)


def _measure_build(space: BenchCopy, way: Way, repeats: int) -> BuildCost:
    program = space.products / way.program
    clean, rebuild = [], []
    for _ in range(repeats):
        for product in [program, *space.products.glob(f"*.{way.key}.o")]:
            product.unlink(missing_ok=True)
        clean.append(space.make(way.program))
        _edit(space.sources / EDITED, program)
        rebuild.append(space.make(way.program))
    registers = _registers(program, space.toolchain)
    return BuildCost(program.stat().st_size, Summary.of(clean), Summary.of(rebuild), registers)


def _edit(source: Path, program: Path) -> None:
    with source.open("a") as file:
        file.write("// An edit.\n")
    # Even where file times are coarse, the edit must be newer than the build.
    while source.stat().st_mtime_ns <= program.stat().st_mtime_ns:
        time.sleep(0.01)
        source.touch()


def _registers(program: Path, toolchain: Toolchain) -> dict[str, int]:
    """From the linked image, where a kernel's count covers the functions that it calls."""
    usage = capture([cuobjdump(toolchain.toolkit), "--dump-resource-usage", program]).stdout
    found = dict(re.findall(r"Function (\w+):\s+REG:(\d+)", usage))
    if any(kernel.key not in found for kernel in KERNELS):
        raise Mismatch(f"cuobjdump does not list every kernel of {program.name}:\n{usage}")
    return {kernel.key: int(found[kernel.key]) for kernel in KERNELS}
