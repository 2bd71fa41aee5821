"""A template kernel is launched outside the file that holds its launch stub."""

from collections.abc import Iterator
from dataclasses import replace

from linklab.engine import Cause, Clue, Evidence, Finding, Severity, on_log
from linklab.engine.guessing import Guess, Sighting, Symptom, on_guess
from linklab.engine.link_fault import Flaw, Problem, on_fault
from linklab.model import actions as act
from linklab.model.binary import Kind
from linklab.model.log import Stage, Topic
from linklab.symbols import could_be_template_kernel, demangle, is_template

TEMPLATE_KERNEL_STUB = Cause(
    "template-kernel-stub",
    fix=(
        "launch the kernel from a host function in the file that defines it; or use -rdc=true; or "
        "give both files -static-global-template-stub=false"
    ),
    test="cuobjdump -symbols *.o | grep STO_ENTRY | grep NAME  # is the kernel compiled?",
    fires=["undefined reference to `void kernel<float>(float*)'"],
    silent=["a.cu.o: undefined reference to `void save<float>(std::vector<float> const&)'"],
)

_WARNING = Topic(
    r"in whole program compilation mode .{0,60}function template"
    r"""(?:[^("]*\("(?P<symbol>[^"]*[^" ]) ?"\))?""",
    r" #2028[01]-D",
)


@on_fault(Flaw.UNDEFINED)
def private_stub(problem: Problem) -> Iterator[Finding]:
    """An object has the kernel's device code, and no host symbol for other files to launch."""
    for binary in () if problem.on_device else problem.chain.binaries:
        has_kernel = binary.kind is Kind.WHOLE_PROGRAM and problem.symbol in binary.kernels
        if has_kernel and is_template(problem.symbol):
            private = problem.clue(binary, "has it, and keeps its launch stub private")
            clues = problem.clue(problem.wanter, "launches it"), private
            steps = map(problem.step, (problem.wanter, binary))
            flags = (act.AddFlag(step, act.PUBLIC_STUBS) for step in steps)
            yield replace(_launched_outside(problem.symbol, *clues), actions=tuple(flags))


@on_log(Stage.HOST_LINK)
def warned_or_hidden(evidence: Evidence) -> Iterator[Finding]:
    """The front end warns of it, and the host linker calls the symbol hidden."""
    warnings = evidence.log.notices(_WARNING)
    for notice in warnings:
        clue = evidence.clue(notice.file or "the file", "uses it, but does not define it")
        found = _launched_outside(notice.symbol, clue)
        yield replace(found, confidence="likely", severity=Severity.WARNING, explains=(notice,))
    messages = evidence.log.undefined(Stage.HOST_LINK)
    hidden = evidence.log.mentions_cuda and any(message.hidden for message in messages)
    for message in messages if warnings or hidden else ():
        if could_be_template_kernel(message.symbol) and (message.wanted_by or message.hidden):
            remark = "launches it" if message.wanted_by else "is hidden from other files"
            clue = evidence.clue(message.wanted_by or "its launch stub", remark)
            found = replace(_launched_outside(message.symbol, clue), explains=(message,))
            yield found if warnings else replace(found, confidence="likely")


def _launched_outside(symbol: str, *clues: Clue) -> Finding:
    kernel = f"the template kernel {demangle(symbol).removeprefix('void ')}".rstrip()
    headline = f"{kernel} is launched outside its file"
    return Finding(TEMPLATE_KERNEL_STUB.name, "certain", headline, clues)


@on_guess(Symptom.OF_THE_PROJECT)
def guess(seen: Sighting) -> Iterator[Guess]:
    if seen.is_void_template and seen.is_device_work:
        fix = (
            "launch the kernel from a host function in the .cu file that defines it; or "
            "instantiate it there and give both files -static-global-template-stub=false"
        )
        reason = "it may be a kernel that is launched from another file"
        yield Guess(TEMPLATE_KERNEL_STUB, 5 if seen.is_template_kernel else 2, reason, fix)
