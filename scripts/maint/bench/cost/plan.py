"""Decides what this machine cannot measure, and says why."""

from labkit.failures import Unavailable
from labkit.toolchain.choice import Toolchain
from labkit.toolchain.needs import require

RUNS, LTO, STARTUP = "kernel times, ceilings and start-up times", "the LTO build", "start-up times"


def left_out(toolchain: Toolchain) -> dict[str, str]:
    """The reason for leaving out each of RUNS, LTO and STARTUP, if there is one."""
    reasons = {}
    for part, need in [(RUNS, "gpu"), (LTO, "lto"), (STARTUP, "older-arch")]:
        try:
            require(need, toolchain)
        except Unavailable as error:
            reasons[part] = str(error)
    if toolchain.gpu.arch not in ("", toolchain.arch):
        other = f"this GPU is {toolchain.gpu.arch}, not {toolchain.arch}; leave ARCH unset"
        reasons.setdefault(RUNS, other)
    return reasons
