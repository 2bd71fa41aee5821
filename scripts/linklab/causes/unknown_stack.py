"""A kernel recurses, so the device link cannot size its stack, and the default may be too small."""

import re
from collections.abc import Iterator

from linklab.binaries import subprocesses
from linklab.causes.host_made_object import KERNEL_FAULT
from linklab.engine import Cause, Clue, Evidence, Finding, Severity, on_files, on_log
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
_SETTERS = {"cudaDeviceSetLimit", "cudaThreadSetLimit", "cuCtxSetLimit"}


@on_log(Stage.DEVICE_LINK)
def warned_of(evidence: Evidence) -> Iterator[Finding]:
    """nvlink warns even when the program sets the limit, so only a crash then makes it a fault."""
    warnings = evidence.log.notices(_WARNING)
    crashes = evidence.log.notices(KERNEL_FAULT)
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
    links = [] if _limit_is_set(evidence) else pool.device_links() + pool.unaccompanied_products()
    # Only a function that was not inlined can recurse.
    for link in (link for link in links if any(image.functions for image in link.images)):
        usage = subprocesses.dump(link, "-res-usage") if link.is_dumped else ""
        kernels = sorted(set(re.findall(r"Function (\S+):\n.* STACK:UNKNOWN", usage)))
        # The static runtime brings the function into a program whether or not that calls it.
        has_objects = any(pool.objects(module) for module in link.covers)
        is_seen = has_objects or "__cudaRegisterFatBinary" in link.wanted
        remark = "nothing raises the limit from 1 KB" if is_seen else "may not raise the limit"
        for kernel in kernels:
            yield Finding(
                UNKNOWN_STACK_SIZE.name,
                "likely" if is_seen else "possible",
                _headline(kernel),
                (evidence.clue(link, f"links it, and {remark}"),),
                check="" if is_seen else "nm -u OBJECTS | grep cudaDeviceSetLimit",
                severity=Severity.WARNING,
                explains=tuple(evidence.log.notices(KERNEL_FAULT)),
            )


def _headline(kernel: str) -> str:
    return f"{demangle(kernel)} may overflow its stack, whose size the device link cannot work out"


def _limit_is_set(evidence: Evidence) -> bool:
    return any(unit.wanted & _SETTERS for unit in evidence.files.named.units)
