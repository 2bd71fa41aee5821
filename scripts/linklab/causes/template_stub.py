"""A template kernel is launched outside the file that holds its launch stub."""

from collections.abc import Iterator

from linklab.engine.evidence import Evidence
from linklab.engine.problem import Problem
from linklab.engine.registry import on_fault, on_log
from linklab.findings import Finding, Severity
from linklab.model import actions as act
from linklab.model.binary import Kind
from linklab.model.cause import Cause
from linklab.model.link import Flaw
from linklab.model.log import Stage, Topic
from linklab.symbols import (
    could_be_template_kernel,
    demangle,
    is_template,
)

TEMPLATE_KERNEL_STUB = Cause(
    "template-kernel-stub",
    fix=(
        "launch the kernel from a host function in the file that defines it; or use -rdc=true; or "
        "give both files -static-global-template-stub=false"
    ),
)


@on_fault(Flaw.UNDEFINED)
def private_stub(problem: Problem) -> Iterator[Finding]:
    """An object has the kernel's device code, and no host symbol for other files to launch."""
    for binary in () if problem.on_device else problem.chain.binaries:
        has_kernel = binary.kind is Kind.WHOLE_PROGRAM and problem.symbol in binary.kernels
        if has_kernel and is_template(problem.symbol):
            clues = (
                problem.clue(problem.wanter, "launches it"),
                problem.clue(binary, "has it, and keeps its launch stub private"),
            )
            steps = map(problem.step, (problem.wanter, binary))
            actions = [act.AddFlag(step, act.PUBLIC_STUBS) for step in steps]
            headline = _launched_outside(problem.symbol)
            yield problem.finding(TEMPLATE_KERNEL_STUB, clues, actions, headline=headline)


@on_log(Stage.HOST_LINK)
def warned_or_hidden(evidence: Evidence) -> Iterator[Finding]:
    """The front end warns of it, and the host linker calls the symbol hidden."""
    warnings = evidence.log.notices(Topic.TEMPLATE_STUB)
    for notice in warnings:
        yield Finding(
            TEMPLATE_KERNEL_STUB.name,
            "likely",
            _launched_outside(notice.symbol),
            (evidence.clue(notice.file or "the file", "uses it, but does not define it"),),
            severity=Severity.WARNING,
            explains=(notice,),
        )
    messages = evidence.log.undefined(Stage.HOST_LINK)
    hidden = evidence.log.mentions_cuda and any(message.hidden for message in messages)
    for message in messages if warnings or hidden else ():
        if could_be_template_kernel(message.symbol) and (message.wanted_by or message.hidden):
            remark = "launches it" if message.wanted_by else "is hidden from other files"
            yield Finding(
                TEMPLATE_KERNEL_STUB.name,
                "certain" if warnings else "likely",
                _launched_outside(message.symbol),
                (evidence.clue(message.wanted_by or "its launch stub", remark),),
                explains=(message,),
            )


def _launched_outside(symbol: str) -> str:
    kernel = f"the template kernel {demangle(symbol).removeprefix('void ')}".rstrip()
    return f"{kernel} is launched outside its file"
