"""A kernel recurses, so the device link cannot size its stack, and the default may be too small."""

from collections.abc import Iterator

from linklab.binaries import code
from linklab.binaries.calls import CallGraph
from linklab.engine import Cause, Clue, Evidence, Finding, Severity, on_files, on_log
from linklab.model.binary import Binary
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
    if warnings and (crashes or not _limit_is_set(evidence)):
        for warning in warnings:
            yield Finding(
                UNKNOWN_STACK_SIZE.name,
                "likely",
                _headline(warning.symbol),
                (Clue("each thread", "gets only the stack limit, 1 KB unless it is raised"),),
                severity=Severity.ERROR if crashes else Severity.WARNING,
                explains=(warning, *crashes),
            )


@on_files
def unsized_kernels(evidence: Evidence) -> Iterator[Finding]:
    """The linked code marks a kernel's stack as unknown, and no host code raises the limit."""
    pool = evidence.files.named
    for link in pool.device_links() + pool.unaccompanied_products():
        # Only a function that was not inlined can recurse.
        if any(image.functions for image in link.images):
            kernels = code.kernels_with_unknown_stack(link)
            for kernel in kernels if kernels and not _limit_is_set(evidence) else ():
                yield Finding(
                    UNKNOWN_STACK_SIZE.name,
                    "likely",
                    _headline(kernel),
                    (evidence.clue(link, "links it, and nothing raises the limit from 1 KB"),),
                    severity=Severity.WARNING,
                    explains=tuple(evidence.log.notices(_CRASH)),
                )


def _headline(kernel: str) -> str:
    return f"{demangle(kernel)} may overflow its stack, whose size the device link cannot work out"


def _limit_is_set(evidence: Evidence) -> bool:
    return any(map(_sets_a_limit, evidence.files.named.units))


def _sets_a_limit(unit: Binary) -> bool:
    """A program with the static runtime defines the function whether or not it calls it."""
    if unit.wanted & _SETTERS:
        return True
    linked = unit.is_linked and unit.has_device_code
    return linked and CallGraph(unit.path).is_called("cudaDeviceSetLimit")
