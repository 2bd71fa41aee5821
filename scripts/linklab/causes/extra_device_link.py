"""A device link was made too early, so that its modules are linked twice or sealed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from linklab.causes.missing_input import INPUT_UNREADABLE
from linklab.engine import Cause, Clue, Evidence, Finding, on_log, on_notice
from linklab.engine.guessing import Guess, Sighting, Symptom, on_guess
from linklab.engine.link_fault import Definer, Flaw, Problem, Skip, on_fault, on_skip
from linklab.model import actions as act
from linklab.model.binary import Binary, Kind
from linklab.model.command import Action
from linklab.model.log import BuildSystem, FileName, Notice, Stage
from linklab.symbols import Role, module_id, module_name, role

_IN_LIBRARIES = {
    BuildSystem.CMAKE: (
        "turn CUDA_RESOLVE_DEVICE_SYMBOLS off for the static libraries and on for the executable"
    ),
    BuildSystem.MSBUILD: "set CUDA Linker > Perform Device Link to No in the static libraries",
}

DOUBLE_DLINK = Cause(
    "double-dlink",
    fix=(
        "device-link once, at the executable, over all relocatable objects and archives; let "
        "libraries ship their -dc objects and no -dlink object"
    ),
    fix_in=_IN_LIBRARIES,
    fires=["multiple definition of `__cudaRegisterLinkedBinary_1a2b3c4d_4_a_cu_5e'"],
    silent=["undefined reference to `__cudaRegisterLinkedBinary_1a2b3c4d_4_a_cu_5e'"],
)
TWO_RESOLVED_LIBRARIES = Cause(
    "two-resolved-libraries",
    fix="leave the -dlink objects out of both libraries and device-link once, at the executable",
    fix_in=_IN_LIBRARIES,
    test="nm -A *.a | grep ' T __cudaRegisterLinked'  # are two archives listed?",
    fires=["multiple definition of `__cudaRegisterLinkedBinary_1a2b3c4d_4_a_cu_5e'"],
)
PRELINKED_ARCHIVE = Cause(
    "prelinked-archive",
    fix="leave the -dlink object out of the archive",
    fix_in=_IN_LIBRARIES,
    test="nm -A *.a | grep ' T __cudaRegisterLinked'  # is its archive listed?",
    fires=["nvlink error : Undefined reference to '_Z4dragf' in 'a.o'"],
    silent=["ptxas fatal : Unresolved extern function '_Z4dragf'"],
)


@on_skip(Skip.SEALED)
def sealed_definition(problem: Problem, definer: Definer) -> Finding | None:
    """nvlink passes over a module that a device-link object among its inputs covers."""
    assert definer.seal
    clues = (
        problem.clue(definer.binary, "defines it"),
        problem.clue(definer.seal, "has already device-linked it, so nvlink passes it over"),
    )
    dropped = act.DropDeviceLink(problem.step(definer.seal), problem.link)
    return problem.finding(PRELINKED_ARCHIVE, clues, [dropped])


@on_notice(INPUT_UNREADABLE)
def in_a_cycle(evidence: Evidence, notice: Notice) -> Iterator[Finding]:
    """Of libraries that need each other, none can be built first. A link names them twice."""
    files, link = evidence.files, evidence.failed_link(notice, Action.DEVICE_LINK)
    if not (link and notice.file):
        return
    output, needed = files.place(link.output), files.place(notice.file.path)
    for archive in (files.place(each.output) for each in files.takers(output, Action.ARCHIVE)):
        users = ([*map(files.place, c.inputs)] for c in files.takers(archive, Action.LINK))
        if archive == needed or any(inputs.count(needed) > 1 for inputs in users):
            clue = evidence.clue(needed, f"is an input of it, and needs {archive.name} in turn")
            drop = act.DropDeviceLink(act.Step(str(archive), output.name, command=link))
            headline = f"the device link inside {archive.name} cannot be made in any order"
            yield Finding(PRELINKED_ARCHIVE.name, "likely", headline, (clue,), actions=(drop,))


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
    source = module_name(module)
    archives = {link.path for link in links if link and link.member}
    clues = tuple(evidence.clue(link, f"has device-linked {source}") for link in links)
    cause = TWO_RESOLVED_LIBRARIES if len(archives) == 2 else DOUBLE_DLINK
    return Finding(cause.name, "certain", f"{source} is in two device links of one program", clues)


@on_guess(Symptom.ON_DEVICE)
def guess(seen: Sighting) -> Iterator[Guess]:
    yield Guess(PRELINKED_ARCHIVE, 1.2, "its archive may hold a device-link object of its own")
    for name, maker in seen.feeding.items():
        if name.member and maker.action is Action.DEVICE_LINK:
            remark = "has already device-linked the archive, so nvlink passes it over"
            drop = act.DropDeviceLink(act.Step(name.path, name.leaf, command=maker), seen.step)
            yield Guess(PRELINKED_ARCHIVE, 9, seen.evidence.clue(name, remark), actions=(drop,))
