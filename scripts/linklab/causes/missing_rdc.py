"""A call between files meets code that was compiled as a whole program."""

from collections.abc import Iterator
from pathlib import Path

from linklab.binaries import sources
from linklab.binaries.host import is_placeholder
from linklab.engine.evidence import Evidence
from linklab.engine.problem import Problem
from linklab.engine.registry import on_log, on_skip
from linklab.findings import Confidence, Finding
from linklab.link.definers import Definer
from linklab.model import actions as act
from linklab.model.binary import Binary
from linklab.model.cause import Cause
from linklab.model.command import Action, Command
from linklab.model.link import Skip
from linklab.model.log import (
    BuildSystem,
    Message,
    Stage,
    files_of,
)
from linklab.symbols import (
    demangle,
)

MISSING_RDC = Cause(
    "missing-rdc",
    fix="compile both the caller and the definition with -dc (-rdc=true -c)",
    wordings={
        BuildSystem.CMAKE: (
            "set_target_properties(<target> PROPERTIES CUDA_SEPARABLE_COMPILATION ON) for the "
            "caller's target and for the definition's"
        ),
        BuildSystem.MSBUILD: "set CUDA C/C++ > Common > Generate Relocatable Device Code to Yes",
        BuildSystem.BAZEL: "set rdc = True on the cuda_library",
        BuildSystem.TORCH_EXTENSION: (
            "add -rdc=true to extra_compile_args['nvcc'] and pass dlink=True to CUDAExtension"
        ),
        BuildSystem.MESON: (
            "add '-rdc=true' to the cuda_args of each target that calls or defines it, and the "
            "-arch to the program's link_args"
        ),
        BuildSystem.CARGO: (
            'in build.rs, add .flag("-rdc=true") to the cc::Build that has .cuda(true)'
        ),
    },
)


_JOBS = 16
"""In a parallel build, so many commands may come between a compile and its message."""


@on_skip(Skip.WHOLE_PROGRAM)
def defined_in_whole_program(problem: Problem, definer: Definer) -> Finding | None:
    """A whole-program object keeps its device code to itself."""
    binary, step = definer.binary, problem.step(definer.binary)
    on_device = is_device_code(binary, step, problem.symbol)
    if on_device is False:
        return None
    remark = "defines it, but was compiled as a whole program, which exports no device code"
    confidence: Confidence = "certain" if on_device else "likely"
    actions = [act.CompileRelocatable(step)]
    return problem.finding(MISSING_RDC, [problem.clue(binary, remark)], actions, confidence)


def is_device_code(binary: Binary, step: act.Step, symbol: str) -> bool | None:
    """Whether the source of an object marks a definition as device code. None if unknown."""
    found = sources.definition_in(Path(step.source), symbol)
    if found and found.is_device:
        return True
    in_image = any(symbol in i.functions | i.private_variables for i in binary.images)
    if in_image or symbol in binary.device_defined or is_placeholder(binary, symbol):
        return True
    return found.is_device if found else None


@on_log(Stage.COMPILE)
def unresolved_in_one_file(evidence: Evidence) -> Iterator[Finding]:
    """ptxas met a call that only a device link could resolve, to a function of another source."""
    for message in evidence.log.undefined(Stage.COMPILE)[:_JOBS]:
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
    for definition in found:
        steps += _compiles_of(evidence, definition.path)
    return tuple(dict.fromkeys(map(act.CompileRelocatable, steps)))


def failed_compile(evidence: Evidence, message: Message) -> list[act.Step]:
    """The whole-program compiles that printed a message, if they can be told."""
    files = evidence.files
    for name in files_of(message):
        if (source := files.locate(name.path)) and (steps := _compiles_of(evidence, source)):
            return steps
    failed = [command for path in evidence.failed_outputs for command in files.makers(path)[:1]]
    recent = evidence.commands_before(message)[:_JOBS]
    commands = (c for c in [*failed, *recent] if c.as_cuda and not c.relocatable)
    if command := next(commands, None):
        return [_step(evidence, command)]
    # A warning in a header is printed by each source that includes it.
    headers = [Path(name.path) for name in files_of(message)]
    users = (path for header in headers for path in files.sources.including(header))
    return [step for path in users for step in _compiles_of(evidence, path)]


def _compiles_of(evidence: Evidence, source: Path) -> list[act.Step]:
    takers = (
        c for kind in (Action.COMPILE, Action.LINK) for c in evidence.files.takers(source, kind)
    )
    return [_step(evidence, c) for c in takers if c.as_cuda and not c.relocatable]


def _step(evidence: Evidence, command: Command) -> act.Step:
    source = next((name for name in command.inputs if name.endswith(".cu")), command.inputs[0])
    place = evidence.files.place
    return act.Step(str(place(command.output)), source=str(place(source)), command=command)
