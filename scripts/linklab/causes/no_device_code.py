"""A function has a body, and the compiler made no device code of it."""

import re
from collections.abc import Iterator
from pathlib import Path

from linklab.binaries import sources
from linklab.causes.missing_rdc import is_device_code
from linklab.engine import Cause, Finding
from linklab.engine.guessing import Guess, Sighting, Symptom, on_guess
from linklab.engine.link_fault import Definer, Flaw, Problem, Skip, on_fault, on_skip
from linklab.model import actions as act
from linklab.model.binary import Kind
from linklab.model.command import Action
from linklab.model.log import BuildSystem
from linklab.symbols import Role, is_template, role

HOST_ONLY_DEFINITION = Cause(
    "host-only-definition",
    fix="mark the definition __host__ __device__ and compile its file with nvcc -x cu -dc",
    fix_in={
        BuildSystem.CMAKE: (
            "mark the definition __host__ __device__, and set_source_files_properties(<file> "
            "PROPERTIES LANGUAGE CUDA)"
        ),
    },
    test="grep -rnw NAME SOURCE_DIR  # is its body without __device__, or in a .cpp file?",
    fires=["ptxas fatal : Unresolved extern function '_Z4sqrti'"],
    silent=["ptxas fatal : Unresolved extern function 'cudaLaunchDeviceV2'"],
)
UNINSTANTIATED_TEMPLATE = Cause(
    "uninstantiated-template",
    fix="instantiate the template explicitly beside its body, or move the body into the header",
    test="grep -rnw NAME SOURCE_DIR | grep -w template  # is no line an instantiation of it?",
    fires=["nvlink error : Undefined reference to '_Z4dragIfET_S0_' in 'a.o'"],
    silent=["nvlink error : Undefined reference to '_Z4dragf' in 'a.o'"],
)


_STANDARD = re.compile(r"(?:\w+ )?std::|(?:pow|sqrt|exp|log|sin|cos|f?abs|floor|ceil)\(")
_FORTRAN = re.compile(r"_?[a-z]\w*[a-z\d]_$")
_IN_FORTRAN = (
    "mark a routine with !$acc routine or attributes(device); for the variables of a module that "
    "device code uses, add !$acc declare create(...) to the module"
)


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


@on_skip(Skip.HOST_FUNCTION, Skip.WHOLE_PROGRAM)
def marked_for_the_host(problem: Problem, definer: Definer) -> Finding | None:
    """Only its source's text shows this of a whole-program object, which needs -dc as well."""
    binary, step = definer.binary, problem.step(definer.binary)
    on_device = is_device_code(binary, step, problem.symbol)
    remark = "defines it for the host only: the definition lacks __device__"
    mark = act.MarkDevice(step, problem.symbol)
    if definer.reason is Skip.HOST_FUNCTION and not on_device:
        return problem.finding(HOST_ONLY_DEFINITION, [problem.clue(binary, remark)], [mark])
    clue = problem.clue(binary, f"{remark}, and the compile lacks -dc")
    both = act.CompileRelocatable(step), mark
    found = problem.finding(HOST_ONLY_DEFINITION, [clue], both, "likely")
    return found if on_device is False else None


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


@on_guess(Symptom.IN_ONE_FILE, Symptom.ON_DEVICE)
def guess_host_only(seen: Sighting) -> Iterator[Guess]:
    if role(seen.symbol) is Role.USER:
        yield Guess(HOST_ONLY_DEFINITION, 2, "it may have been compiled for the host only")
    if _STANDARD.match(seen.name):
        fix = "call an overload that CUDA has for device code; check the arguments' types"
        yield Guess(HOST_ONLY_DEFINITION, 7, "the standard library has it for the host only", fix)
    if _FORTRAN.match(seen.name):
        reason = "Fortran needs a directive to give it device code"
        yield Guess(HOST_ONLY_DEFINITION, 3, reason, _IN_FORTRAN)
    if any(c.action is Action.COMPILE and not c.as_cuda for c in seen.log.commands):
        yield Guess(HOST_ONLY_DEFINITION, 1.9)
    for name, maker in seen.feeding.items():
        if maker.action is Action.COMPILE and maker.relocatable and not maker.as_cuda:
            clue = seen.evidence.clue(name, "was compiled without -x cu, so it has no device code")
            yield Guess(HOST_ONLY_DEFINITION, 5, clue)
            break


@on_guess(Symptom.IN_ONE_FILE, Symptom.ON_DEVICE, Symptom.OF_THE_PROJECT)
def guess_template(seen: Sighting) -> Iterator[Guess]:
    reason = "the file with the body may never instantiate it"
    if seen.symptom is not Symptom.OF_THE_PROJECT and is_template(seen.symbol):
        yield Guess(UNINSTANTIATED_TEMPLATE, 5 if seen.symptom is Symptom.ON_DEVICE else 1, reason)
    elif seen.is_void_template and seen.is_device_work:
        yield Guess(UNINSTANTIATED_TEMPLATE, 4, reason)
