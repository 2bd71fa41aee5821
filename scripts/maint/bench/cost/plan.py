"""Decides what this machine can measure, and says why the rest is left out."""

from dataclasses import dataclass

from labkit.failures import Unavailable
from labkit.toolchain.choice import Toolchain
from labkit.toolchain.needs import require
from maint.bench.cost.subjects import LTO, WAYS, Way


@dataclass(frozen=True)
class Plan:
    ways: list[Way]
    kernels: bool
    startup: bool
    left_out: list[str]


def make_plan(toolchain: Toolchain) -> Plan:
    no_run = _why_nothing_runs(toolchain)
    no_lto = _why_not(toolchain, "lto")
    no_warning = "" if no_run else _why_not(toolchain, "older-arch")
    reasons = {
        "kernel times, ceilings and start-up times": no_run,
        "the LTO build": no_lto,
        "start-up times": no_warning,
    }
    return Plan(
        ways=[way for way in WAYS if not (way is LTO and no_lto)],
        kernels=not no_run,
        startup=not (no_run or no_warning),
        left_out=[f"{what} ({why})" for what, why in reasons.items() if why],
    )


def _why_nothing_runs(toolchain: Toolchain) -> str:
    gpu = toolchain.gpu
    if gpu.absent:
        return f"no GPU: {gpu.absent}"
    if gpu.arch and gpu.arch != toolchain.arch:
        return f"this GPU is {gpu.arch}, not {toolchain.arch}; leave ARCH unset"
    return ""


def _why_not(toolchain: Toolchain, need: str) -> str:
    try:
        require(need, toolchain)
    except Unavailable as error:
        return str(error)
    return ""
