"""A host link names a library before the file that needs it."""

from linklab.engine.problem import Problem
from linklab.engine.registry import on_skip
from linklab.findings import Finding
from linklab.link.definers import Definer
from linklab.model import actions as act
from linklab.model.cause import Cause
from linklab.model.command import Action
from linklab.model.link import Skip
from linklab.model.log import (
    BuildSystem,
)
from linklab.symbols import (
    Role,
    role,
)

LIBRARY_ORDER = Cause(
    "library-order",
    fix="order the host link: objects, the device-link object, the libraries, the CUDA runtime",
    wordings={
        BuildSystem.CMAKE: (
            "declare with target_link_libraries which library needs which; CMake orders them from "
            "that"
        ),
        BuildSystem.BAZEL: (
            "declare the library in deps of the target that uses it, not in linkopts"
        ),
    },
)


@on_skip(Skip.NOT_YET_NEEDED)
def searched_too_early(problem: Problem, definer: Definer) -> Finding | None:
    """Move the library after the last input that needs it."""
    host, outcome = problem.chain.linked_host, problem.chain.host_outcome
    library = host.input_of(definer.binary) if host else None
    if not host or not library or not _is_cudas(problem, definer):
        return None
    offered = set[str]().union(*(binary.defined for binary in library.binaries))
    needy = {wanter for symbol, wanter in outcome.undefined.items() if symbol in offered}
    *_, last = (i for i in host.inputs if not i.is_library or not needy.isdisjoint(i.binaries))
    is_in_use = any(binary not in outcome.skipped for binary in library.binaries)
    clues = (
        problem.clue(definer.binary, "is searched first, when nothing needs it yet"),
        problem.clue(problem.wanter, "comes later and needs it"),
    )
    moved = act.MoveInput(problem.link, library.spelling, last.spelling, repeat=is_in_use)
    return problem.finding(LIBRARY_ORDER, clues, [moved], problem.if_known)


@on_skip(Skip.NOT_GIVEN)
def left_off_the_host_link(problem: Problem, definer: Definer) -> Finding | None:
    """A device link covers an object that the host link has not got, or may have got too early."""
    is_module = role(problem.symbol) is Role.WRAPPER
    may_be_early = definer.binary.member and not problem.chain.known and not problem.on_device
    if definer.binary.is_linked or not (is_module or may_be_early and _is_cudas(problem, definer)):
        return None
    if _is_yet_to_be_archived(problem, definer):
        return None
    remark = "has it, and is not on" if problem.chain.known else "has it, and must come later on"
    clue = problem.clue(definer.binary, f"{remark} the host link")
    return problem.finding(LIBRARY_ORDER, [clue], [problem.adding(definer.binary)], "likely")


def _is_yet_to_be_archived(problem: Problem, definer: Definer) -> bool:
    """The host link names an archive that is to hold it, and the build has not got that far."""
    files, link = problem.evidence.files, problem.link.command
    archives = (each.output for each in files.takers(definer.binary.path, Action.ARCHIVE))
    return any(link and link.position(a) is not None and not files.locate(a) for a in archives)


def _is_cudas(problem: Problem, definer: Definer) -> bool:
    """A fault between two files of plain C++ is not for this tool to judge."""
    is_runtime = role(problem.symbol) is Role.RUNTIME
    return is_runtime or definer.binary.has_device_code or problem.wanter.has_device_code
