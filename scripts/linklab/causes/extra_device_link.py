"""A device link was made too early, so that its modules are linked twice or sealed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from linklab.engine.evidence import Evidence
from linklab.engine.problem import Problem
from linklab.engine.registry import on_fault, on_log, on_skip
from linklab.findings import Clue, Finding
from linklab.link.definers import Definer
from linklab.model import actions as act
from linklab.model.binary import Binary, Kind
from linklab.model.cause import Cause
from linklab.model.link import Flaw, Skip
from linklab.model.log import (
    BuildSystem,
    FileName,
    Stage,
)
from linklab.symbols import (
    Role,
    is_device_runtime,
    module_id,
    module_source,
    role,
)

_IN_CMAKE = (
    "turn CUDA_RESOLVE_DEVICE_SYMBOLS off for the static libraries and on for the executable"
)
_IN_VISUAL_STUDIO = "set CUDA Linker > Perform Device Link to No in the static library projects"

DOUBLE_DLINK = Cause(
    "double-dlink",
    fix=(
        "device-link once, at the executable, over all relocatable objects and archives; let "
        "libraries ship their -dc objects and no -dlink object"
    ),
    wordings={
        BuildSystem.CMAKE: _IN_CMAKE,
        BuildSystem.MSBUILD: _IN_VISUAL_STUDIO,
        BuildSystem.BAZEL: (
            "build the parts as cuda_objects and device-link them in one cuda_library"
        ),
    },
)
TWO_RESOLVED_LIBRARIES = Cause(
    "two-resolved-libraries",
    fix="leave the -dlink objects out of both libraries and device-link once, at the executable",
    wordings={
        BuildSystem.CMAKE: _IN_CMAKE,
        BuildSystem.MSBUILD: _IN_VISUAL_STUDIO,
    },
)
PRELINKED_ARCHIVE = Cause(
    "prelinked-archive",
    fix="leave the -dlink object out of the archive",
    wordings={
        BuildSystem.CMAKE: _IN_CMAKE,
        BuildSystem.MSBUILD: _IN_VISUAL_STUDIO,
    },
)


@on_skip(Skip.SEALED)
def sealed_definition(problem: Problem, definer: Definer) -> Finding | None:
    """nvlink passes over a module that a device-link object among its inputs covers."""
    if not definer.seal:
        return None
    clues = (
        problem.clue(definer.binary, "defines it"),
        problem.clue(definer.seal, "has already device-linked it, so nvlink passes it over"),
    )
    dropped = act.DropDeviceLink(problem.step(definer.seal), problem.link)
    return problem.finding(PRELINKED_ARCHIVE, clues, [dropped])


@on_fault(Flaw.DUPLICATED)
def module_linked_twice(problem: Problem) -> Iterator[Finding]:
    """Keep the program's own device link, if it has one, and drop every other."""
    if role(problem.symbol) is Role.REGISTRATION:
        chain = problem.chain
        links = (binary for binary in chain.binaries if binary.kind is Kind.DEVICE_LINK)
        others = [b for b in links if problem.symbol in b.strong and b is not chain.device_output]
        actions = tuple(act.DropDeviceLink(problem.step(link), problem.link) for link in others)
        finding = _linked_twice(problem.evidence, problem.symbol, problem.fault.binaries)
        yield replace(finding, actions=actions)


@on_log(Stage.HOST_LINK)
def registered_twice(evidence: Evidence) -> Iterator[Finding]:
    """Only a device link defines a module's registration function."""
    for message in evidence.log.duplicates(Stage.HOST_LINK):
        if role(message.symbol) is Role.REGISTRATION:
            links = (message.first, message.second)
            finding = replace(_linked_twice(evidence, message.symbol, links), explains=(message,))
            yield finding
            if not all(links):
                clue = Clue("", "both device links may be inside static libraries")
                cause = TWO_RESOLVED_LIBRARIES.name
                yield replace(finding, cause=cause, confidence="possible", clues=(clue,))


def _linked_twice(
    evidence: Evidence, symbol: str, links: Sequence[Binary | FileName | None]
) -> Finding:
    module = module_id(symbol)
    source = "libcudadevrt" if is_device_runtime(module) else module_source(module)
    archives = {link.path for link in links if link and link.member}
    clues = tuple(evidence.clue(link, f"has device-linked {source}") for link in links)
    cause = TWO_RESOLVED_LIBRARIES if len(archives) == 2 else DOUBLE_DLINK
    return Finding(cause.name, "certain", f"{source} is in two device links of one program", clues)
