"""A function has a body, and the compiler made no device code of it."""

from collections.abc import Iterator
from pathlib import Path

from linklab.binaries import sources
from linklab.causes.missing_rdc import is_device_code
from linklab.engine.problem import Problem
from linklab.engine.registry import on_fault, on_skip
from linklab.findings import Finding
from linklab.link.definers import Definer
from linklab.model import actions as act
from linklab.model.binary import Kind
from linklab.model.cause import Cause
from linklab.model.link import Flaw, Skip
from linklab.model.log import (
    BuildSystem,
)
from linklab.symbols import (
    is_template,
)

HOST_ONLY_DEFINITION = Cause(
    "host-only-definition",
    fix="mark the definition __host__ __device__ and compile its file with nvcc -x cu -dc",
    wordings={
        BuildSystem.CMAKE: (
            "mark the definition __host__ __device__, and set_source_files_properties(<file> "
            "PROPERTIES LANGUAGE CUDA)"
        ),
    },
)
UNINSTANTIATED_TEMPLATE = Cause(
    "uninstantiated-template",
    fix="instantiate the template explicitly beside its body, or move the body into the header",
)


_UNMARKED = "defines it for the host only: the definition lacks __device__"


@on_skip(Skip.NO_DEVICE_CODE)
def compiled_for_the_host(problem: Problem, definer: Definer) -> Finding | None:
    """The host compiler made the object, so it has no device code at all."""
    step, device = problem.step(definer.binary), problem.chain.device
    found = sources.definition_in(Path(step.source), problem.symbol)
    actions: list[act.FixAction] = [act.CompileAsCuda(step, device.architectures if device else ())]
    if not found or found.is_device is False:
        actions.append(act.MarkDevice(step, problem.symbol))
    clue = problem.clue(definer.binary, "defines it for the host only: it was not compiled as CUDA")
    return problem.finding(HOST_ONLY_DEFINITION, [clue], actions)


@on_skip(Skip.HOST_FUNCTION)
def marked_for_the_host(problem: Problem, definer: Definer) -> Finding | None:
    """nvlink takes the object, and that has a host function of the name and no device one."""
    step = problem.step(definer.binary)
    if is_device_code(definer.binary, step, problem.symbol):
        return None
    clue = problem.clue(definer.binary, _UNMARKED)
    return problem.finding(HOST_ONLY_DEFINITION, [clue], [act.MarkDevice(step, problem.symbol)])


@on_skip(Skip.WHOLE_PROGRAM)
def marked_for_the_host_in_whole_program(problem: Problem, definer: Definer) -> Finding | None:
    """-dc alone would not help, since the source does not mark the function either."""
    step = problem.step(definer.binary)
    if is_device_code(definer.binary, step, problem.symbol) is not False:
        return None
    clue = problem.clue(definer.binary, f"{_UNMARKED}, and the compile lacks -dc")
    actions: list[act.FixAction] = [
        act.CompileRelocatable(step),
        act.MarkDevice(step, problem.symbol),
    ]
    return problem.finding(HOST_ONLY_DEFINITION, [clue], actions, "likely")


@on_fault(Flaw.UNDEFINED)
def never_instantiated(problem: Problem) -> Iterator[Finding]:
    """A source on the link has the body of the template, and its object lacks this instance."""
    if not is_template(problem.symbol):
        return
    bodies = {found.path for found in problem.evidence.files.sources.defining(problem.symbol)}
    for binary in problem.chain.binaries if bodies else ():
        step = problem.step(binary)
        if Path(step.source) in bodies and binary is not problem.wanter:
            actions: list[act.FixAction] = [act.Instantiate(step, problem.symbol)]
            if problem.on_device and binary.kind is Kind.WHOLE_PROGRAM:
                actions.insert(0, act.CompileRelocatable(step))
            remark = "lacks this instance: its source has the template's body, and never uses it"
            clue = problem.clue(binary, remark)
            yield problem.finding(UNINSTANTIATED_TEMPLATE, [clue], actions, "likely")
