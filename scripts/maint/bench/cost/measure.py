"""Builds a copy of bench/cost/ and runs its programs, and gives the figures of each."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from labkit.cases.build import run_make
from labkit.environment import capture
from labkit.failures import Mismatch
from labkit.toolchain.config import current_toolchain
from labkit.toolchain.tools import cuobjdump


class Timing(NamedTuple):
    work: int
    """The flops or bytes of one launch."""
    milliseconds: list[float]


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
