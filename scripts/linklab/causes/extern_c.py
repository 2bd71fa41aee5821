"""Only one side of a call says `extern "C"`."""

from collections.abc import Iterator

from linklab.engine import Cause, Clue, Finding
from linklab.engine.guessing import Guess, Sighting, Symptom, on_guess
from linklab.engine.link_fault import Flaw, Problem, on_fault
from linklab.model import actions as act
from linklab.model.log import FileName, Topic
from linklab.symbols import Role, base_name, demangle, has_c_linkage, qualified_name, role

EXTERN_C_MISMATCH = Cause(
    "extern-c-mismatch",
    fix=(
        'declare the function in one header, with or without extern "C", and include it in both '
        "files"
    ),
    note=(
        'nvcc compiles a .cu file as C++, so it mangles every name that is not extern "C". If the '
        "caller and the definition disagree on that, they mean two different symbols."
    ),
    test="nm -A *.o *.a | grep NAME  # is it mangled in one file, and plain in another?",
    fires=["undefined reference to `launch_gpu'"],
    silent=["undefined reference to `png_read_info'"],
)

_OTHER_LINKAGE = Topic(
    r"did you mean: extern \W?C\W? (?P<symbol>.+)",
    r"did you mean to declare (?P<symbol>.+) as extern \W?C",
    is_remark=True,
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


@on_guess(Symptom.OF_THE_PROJECT)
def guess(seen: Sighting) -> Iterator[Guess]:
    if seen.is_device_work and not seen.is_void_template:
        reason = 'only one of its declarations may say extern "C"'
        is_linked = any(seen.evidence.is_cuda(FileName(name)) for name in seen.own_inputs)
        yield Guess(EXTERN_C_MISMATCH, 4 if is_linked else 2, reason)
    for notice in seen.log.notices(_OTHER_LINKAGE) if seen.log.mentions_cuda else ():
        if base_name(notice.symbol) == base_name(seen.symbol):
            remark = f"found {notice.symbol}, with the other language linkage"
            yield Guess(EXTERN_C_MISMATCH, 9, Clue("the linker", remark))
