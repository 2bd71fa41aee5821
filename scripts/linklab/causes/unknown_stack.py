"""A kernel recurses, so the device link cannot size its stack, and the default may be too small."""

from collections.abc import Iterator

from linklab.engine import Cause, Clue, Evidence, Finding, Severity, on_log
from linklab.model.log import Stage, Topic
from linklab.symbols import demangle

UNKNOWN_STACK_SIZE = Cause(
    "unknown-stack-size",
    fix=(
        "before the launch, call cudaDeviceSetLimit(cudaLimitStackSize, BYTES) with enough for "
        "the deepest recursion, or rewrite the recursion as a loop"
    ),
    fires=["nvlink warning : Stack size for entry function 'f' cannot be statically"],
    silent=["ptxas info : 0 bytes stack frame"],
)

_WARNING = Topic(r"Stack size for entry function <symbol>")
_CRASH = Topic(r"illegal memory access", r"cudaErrorIllegalAddress")
_SETTERS = {"cudaDeviceSetLimit", "cudaThreadSetLimit", "cuCtxSetLimit"}


@on_log(Stage.DEVICE_LINK)
def warned_of(evidence: Evidence) -> Iterator[Finding]:
    """nvlink warns even when the program sets the limit, so only a crash then makes it a fault."""
    warnings = evidence.log.notices(_WARNING)
    crashes = evidence.log.notices(_CRASH)
    units = evidence.files.named.units if warnings else []
    if crashes or not any(unit.wanted & _SETTERS for unit in units):
        for warning in warnings:
            yield Finding(
                UNKNOWN_STACK_SIZE.name,
                "likely",
                f"{demangle(warning.symbol)} may overflow its stack, which nvlink cannot size",
                (Clue("each thread", "gets only the stack limit, 1 KB unless it is raised"),),
                severity=Severity.ERROR if crashes else Severity.WARNING,
                explains=(warning, *crashes),
            )
