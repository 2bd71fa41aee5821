"""Only one side of a call says `extern "C"`."""

from collections.abc import Iterator

from linklab.engine.problem import Problem
from linklab.engine.registry import on_fault
from linklab.findings import Finding
from linklab.model import actions as act
from linklab.model.cause import Cause
from linklab.model.link import Flaw
from linklab.symbols import (
    Role,
    base_name,
    demangle,
    has_c_linkage,
    qualified_name,
    role,
)

EXTERN_C_MISMATCH = Cause(
    "extern-c-mismatch",
    fix=(
        'declare the function in one header, with or without extern "C", and include it in both '
        "files"
    ),
    message="undefined reference to `launch'   (while nm shows _Z6launchv)",
    note=(
        'nvcc compiles a .cu file as C++, so it mangles every name that is not extern "C". If the '
        "caller and the definition disagree on that, they mean two different symbols."
    ),
)


@on_fault(Flaw.UNDEFINED)
def other_linkage(problem: Problem) -> Iterator[Finding]:
    """A function of that name exists, with C linkage where C++ is wanted or the other way."""
    symbol, wanter = problem.symbol, problem.wanter
    if role(symbol) is not Role.USER or "::" in qualified_name(symbol):
        return
    name = base_name(symbol)
    for binary in (
        b for b in problem.binaries(name) if b.has_device_code or wanter.has_device_code
    ):
        defined = binary.device_defined if problem.on_device else binary.defined
        for other in sorted(each for each in defined if name in each):
            if qualified_name(other) == name and has_c_linkage(other) != has_c_linkage(symbol):
                linkage = "C" if has_c_linkage(other) else "C++"
                clue = problem.clue(binary, f"defines {demangle(other)}, with {linkage} linkage")
                mangler, mangled = (wanter, symbol) if linkage == "C" else (binary, other)
                action = act.AddCLinkage(problem.step(mangler), mangled)
                yield problem.finding(EXTERN_C_MISMATCH, [clue], [action])
