"""A call between files meets code that was compiled as a whole program."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from linklab.binaries import sources
from linklab.binaries.host import is_placeholder
from linklab.engine import Cause, Evidence, Finding, on_log
from linklab.engine.guessing import Guess, Sighting, Symptom, on_guess
from linklab.engine.link_fault import Definer, Problem, Skip, on_skip
from linklab.model import actions as act
from linklab.model.binary import Binary
from linklab.model.command import Action, Command
from linklab.model.log import BuildSystem, Message, Stage, files_of
from linklab.symbols import demangle

SEPARATE_COMPILATION = {
    BuildSystem.CMAKE: (
        "set_target_properties(<target> PROPERTIES CUDA_SEPARABLE_COMPILATION ON) for the "
        "target of each file that takes part"
    ),
    BuildSystem.MSBUILD: "set CUDA C/C++ > Common > Generate Relocatable Device Code to Yes",
    BuildSystem.TORCH_EXTENSION: (
        "add -rdc=true to extra_compile_args['nvcc'] and pass dlink=True to CUDAExtension"
    ),
    BuildSystem.MESON: (
        "add '-rdc=true' to the cuda_args of each target that takes part, and the "
        "-arch to the program's link_args"
    ),
}
MISSING_RDC = Cause(
    "missing-rdc",
    fix="compile both the caller and the definition with -dc (-rdc=true -c)",
    fix_in=SEPARATE_COMPILATION,
    test="nm -A *.o | grep __fatbinwrap  # an object that is not listed lacked -dc",
    fires=[
        "ptxas fatal : Unresolved extern function '_Z4dragf'",
        "ptxas fatal : Cannot take address of function '_ZNK4Wing4dragEv'",
    ],
    silent=["undefined reference to `drag(float)'"],
)


_MOST_EXAMINED = 16


@on_skip(Skip.WHOLE_PROGRAM)
def defined_in_whole_program(problem: Problem, definer: Definer) -> Finding | None:
    step = problem.step(definer.binary)
    on_device = is_device_code(definer.binary, step, problem.symbol)
    remark = "defines it, but was compiled as a whole program, which exports no device code"
    clues, actions = [problem.clue(definer.binary, remark)], [act.CompileRelocatable(step)]
    found = problem.finding(MISSING_RDC, clues, actions, "certain" if on_device else "likely")
    return None if on_device is False else found


def is_device_code(binary: Binary, step: act.Step, symbol: str) -> bool | None:
    """Whether the source of an object marks a definition as device code. None if unknown."""
    in_image = any(symbol in i.functions | i.private_variables for i in binary.images)
    if in_image or symbol in binary.device_defined or is_placeholder(binary, symbol):
        return True
    found = sources.definition_in(Path(step.source), symbol)
    return found.is_device if found else None


@on_log(Stage.COMPILE)
def unresolved_in_one_file(evidence: Evidence) -> Iterator[Finding]:
    """ptxas met a call that only a device link could resolve, to a function of another source."""
    for message in evidence.log.undefined(Stage.COMPILE)[:_MOST_EXAMINED]:
        callers = failed_compile(evidence, message)
        found = evidence.files.sources.defining(message.symbol) if callers else []
        if found and found[0].is_device is not False:
            caller = Path(callers[0].source)
            whole = "is compiled as a whole program, so it can call only what it defines"
            yield Finding(
                MISSING_RDC.name,
                "likely",
                f"{caller.name} needs device code for {demangle(message.symbol)}",
                (evidence.clue(caller, whole), evidence.clue(found[0].path, "defines it")),
                actions=relocatable_actions(evidence, message),
                explains=(message,),
            )


def relocatable_actions(evidence: Evidence, message: Message) -> tuple[act.FixAction, ...]:
    """Compile with -dc the file that printed a message, and those that define its symbol."""
    steps = failed_compile(evidence, message)
    found = evidence.files.sources.defining(message.symbol) if steps and message.symbol else []
    steps += [step for definition in found for step in _compiles_of(evidence, definition.path)]
    return tuple(dict.fromkeys(map(act.CompileRelocatable, steps)))


def failed_compile(evidence: Evidence, message: Message) -> list[act.Step]:
    """The whole-program compiles that printed a message, if they can be told."""
    files = evidence.files
    for name in files_of(message):
        if (source := files.locate(name.path)) and (steps := _compiles_of(evidence, source)):
            return steps
    if command := evidence.failed_compile(message):
        return [_step(evidence, command)]
    # A warning in a header is printed by each source that includes it.
    headers = [Path(name.path) for name in files_of(message)]
    compiled = [files.place(c.inputs[0]) for c in files.commands if c.as_cuda]
    users = (path for header in headers for path in compiled if sources.includes(path, header))
    return [step for path in users for step in _compiles_of(evidence, path)]


def _compiles_of(evidence: Evidence, source: Path) -> list[act.Step]:
    takers = (evidence.files.takers(source, kind) for kind in (Action.COMPILE, Action.LINK))
    return [_step(evidence, c) for each in takers for c in each if c.as_cuda and not c.relocatable]


def _step(evidence: Evidence, command: Command) -> act.Step:
    source = next((name for name in command.inputs if name.endswith(".cu")), command.inputs[0])
    return replace(evidence.files.step(command), source=str(evidence.files.place(source)))


@on_guess(Symptom.IN_ONE_FILE)
def guess_caller(seen: Sighting) -> Iterator[Guess]:
    reason = "a file compiled without -dc can call only what it defines"
    yield Guess(MISSING_RDC, 7, reason, actions=relocatable_actions(seen.evidence, seen.first))


@on_guess(Symptom.ON_DEVICE)
def guess_definer(seen: Sighting) -> Iterator[Guess]:
    yield Guess(MISSING_RDC, 1.4, "the file that defines it may have been compiled without -dc")
    if whole := [name for name, c in seen.feeding.items() if c.as_cuda and not c.relocatable]:
        yield Guess(MISSING_RDC, 4, seen.evidence.clue(whole[0], "was compiled without -dc"))
