"""A host link names a library before the file that needs it."""

import re
from collections.abc import Iterator

from linklab.causes.hidden_fatbin import hiding
from linklab.engine import Cause, Evidence, Finding, on_notice
from linklab.engine.guessing import Guess, Sighting, Symptom, on_guess
from linklab.engine.link_fault import Definer, Problem, Skip, on_skip
from linklab.model import actions as act
from linklab.model.command import Action
from linklab.model.log import BuildSystem, FileName, Notice
from linklab.symbols import Role, module_id, module_source, role

LIBRARY_ORDER = Cause(
    "library-order",
    fix="order the host link: objects, the device-link object, the libraries, the CUDA runtime",
    fix_in={
        BuildSystem.CMAKE: (
            "declare with target_link_libraries which library needs which; CMake orders them from "
            "that"
        ),
    },
    test="make VERBOSE=1 | tail  # does the library come before the file that needs it?",
    fires=["g++ -lcudart a.o -o run\na.o: undefined reference to `cudaFree'"],
    silent=["g++ a.o -o run\na.o: undefined reference to `cudaFree'"],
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
    if is_module and hiding(problem.evidence, module_id(problem.symbol)):
        return None
    files, link = problem.evidence.files, problem.link.command
    archives = (each.output for each in files.takers(definer.binary.path, Action.ARCHIVE))
    if link and any(link.position(a) is not None and not files.locate(a) for a in archives):
        return None  # The build is yet to make the archive that brings it.
    remark = "has it, and is not on" if problem.chain.known else "has it, and must come later on"
    clue = problem.clue(definer.binary, f"{remark} the host link")
    return problem.finding(LIBRARY_ORDER, [clue], [problem.adding(definer.binary)], "likely")


def _is_cudas(problem: Problem, definer: Definer) -> bool:
    """A fault between two files of plain C++ is not for this tool to judge."""
    is_runtime = role(problem.symbol) is Role.RUNTIME
    return is_runtime or definer.binary.has_device_code or problem.wanter.has_device_code


@on_notice(r"unexpected object after cudadevrt")
def cudadevrt_not_last(evidence: Evidence, notice: Notice) -> Iterator[Finding]:
    headline = "nvlink takes libcudadevrt only as its last input"
    fix = "take libcudadevrt.a or -lcudadevrt off the link, and the compiler adds it last"
    yield Finding(LIBRARY_ORDER.name, "likely", headline, fix=fix)


@on_guess(Symptom.OF_A_LIBRARY)
def guess_library(seen: Sighting) -> Iterator[Guess]:
    if not (seen.at_load or seen.is_library_left_out):
        yield Guess(LIBRARY_ORDER, 3, f"-l{seen.library} may come before the files that need it")
        yield from _too_early(seen, 9)
        if seen.library == "cudart" and any("libcudart." in f.leaf for f in seen.passed_over):
            yield Guess(LIBRARY_ORDER, 4)


@on_guess(Symptom.OF_A_MODULE)
def guess_module(seen: Sighting) -> Iterator[Guess]:
    """A module id that is not in nvcc's form comes from another compiler."""
    module = module_id(seen.symbol)
    by_nvcc = module_source(module) != module or not re.match(r"\d+_", module)
    reason = "its archive may come too early on the link, or be missing"
    yield Guess(LIBRARY_ORDER, 6 if by_nvcc else 3, reason)
    yield from _too_early(seen, 7)


@on_guess(Symptom.OF_THE_PROJECT)
def guess_own_library(seen: Sighting) -> Iterator[Guess]:
    if seen.is_device_work and not seen.at_load:
        yield Guess(LIBRARY_ORDER, 1, "its library may come too early")


def _too_early(seen: Sighting, weight: int) -> Iterator[Guess]:
    """The link names the symbol's library, or else some library, before the file in need."""
    if not seen.link or seen.link.any_order:
        return
    inputs, place = seen.link.inputs, seen.place_of_library
    need = seen.link.position(seen.file.path)
    if need is None:
        need = max((i for i, n in enumerate(inputs) if n.endswith((".o", ".cpp", ".c"))), default=0)
    if seen.library:
        early = [inputs[place]] if place is not None and place < need else []
    else:
        early = [n for n in inputs[:need] if re.search(r"^-l|\.a$", n) and "cuda" not in n[-14:]]
    for library in early[-1:]:
        remark = "comes before the file that needs it, when nothing needs it yet"
        clue = seen.evidence.clue(FileName(library), remark)
        fix = f"move {clue.subject} after {FileName(inputs[need]).leaf} on the host link"
        moved = (act.MoveInput(seen.step, library, inputs[need]),) if seen.library else ()
        yield Guess(LIBRARY_ORDER, weight, clue, fix, moved)
