"""One input is on a link twice."""

import posixpath
from collections import Counter
from collections.abc import Iterator, Sequence

from linklab.engine import Cause, Evidence, Finding, on_log, on_notice
from linklab.engine.link_fault import Flaw, Problem, on_fault
from linklab.model import actions as act
from linklab.model.command import Action, Command
from linklab.model.log import FileName, Notice, Stage
from linklab.observe.logs import wordings
from linklab.symbols import Role, module_id, module_source, role

LIBRARY_LISTED_TWICE = Cause(
    "library-listed-twice",
    fix="name the archive once on the device link; order does not matter there",
    note=(
        "A host link may name an archive twice to settle a cycle. Some releases of nvlink take "
        "the members each time that the archive is named, so every definition meets itself."
    ),
    fires=["nvlink error : Multiple definition of 'x' in 'x.a:x.o', first defined in 'x.a:x.o'"],
    silent=["nvlink error : Multiple definition of 'x' in 'x.a:x.o'"],
)
DUPLICATE_MODULE_ID = Cause(
    "duplicate-module-id",
    fix="name each object once on the link",
    note=(
        "A device link generates a registration function for each relocatable input, named after "
        "the input's module id. Two inputs with one id are nearly always one object that is "
        "listed twice, or one that is given both loose and in an archive."
    ),
    fires=["error: redefinition of 'const unsigned char def_module_id_str_1a2b3c4d_4_a_cu'"],
    silent=["a.cpp:3:5: error: redefinition of 'int wind'"],
)


@on_fault(Flaw.DUPLICATED)
def same_module(problem: Problem) -> Iterator[Finding]:
    """An object is named twice, or is given both loose and in an archive."""
    first, second = problem.fault.binaries
    if first.modules & second.modules and not (first.member and second.member):
        spare = first if second.member else second
        source = module_source(min(spare.modules))
        clues = [problem.clue(binary, "is that module") for binary in (first, second)]
        if first is second:
            clues = [problem.clue(first, "is listed twice")]
        actions = problem.dropping(spare, keep_first=first is second)
        headline = f"{source} is on the link twice"
        yield problem.finding(DUPLICATE_MODULE_ID, clues, actions, headline=headline)


@on_log(Stage.DEVICE_LINK)
def named_as_both_definitions(evidence: Evidence) -> Iterator[Finding]:
    """nvlink says that a definition collides with itself."""
    messages = evidence.log.duplicates(Stage.DEVICE_LINK)
    for message in messages:
        if (name := message.first) and _same_file(name, message.second):
            cause = LIBRARY_LISTED_TWICE if name.member else DUPLICATE_MODULE_ID
            clue = evidence.clue(name, "is named as both definitions")
            headline = f"{evidence.name(FileName(name.path))} is on the device link twice"
            link = evidence.failed_link(message, Action.DEVICE_LINK, Action.LINK)
            place = link.position(name.path) if link else None
            repeated = [link.inputs[place]] if link and place is not None else []
            actions = _without_repeats(evidence, link, repeated)
            yield Finding(
                cause.name, "certain", headline, (clue,), actions=actions, explains=tuple(messages)
            )
            return


def _same_file(first: FileName, second: FileName | None) -> bool:
    if not second or first.member != second.member:
        return False
    if first.member:
        return posixpath.basename(first.path) == posixpath.basename(second.path)
    return posixpath.normpath(first.path) == posixpath.normpath(second.path)


@on_notice(wordings.MODULE_ID_REDEFINED)
def module_id_redefined(evidence: Evidence, notice: Notice) -> Iterator[Finding]:
    """The code that a device link generates does not compile if two inputs share an id."""
    link = evidence.failed_link(notice, Action.DEVICE_LINK, Action.LINK)
    counts = Counter(link.inputs if link else ())
    twice = [name for name, count in counts.items() if count > 1 and name[0] != "-"]
    source = "" if "MODULE_ID" in notice.symbol else module_source(notice.symbol)
    yield Finding(
        DUPLICATE_MODULE_ID.name,
        "certain" if twice else "likely",
        f"two inputs of the device link are the same module {source}".rstrip(),
        tuple(evidence.clue(FileName(name), "is listed twice") for name in twice),
        actions=_without_repeats(evidence, link, twice),
    )


def _without_repeats(
    evidence: Evidence, link: Command | None, inputs: Sequence[str]
) -> tuple[act.FixAction, ...]:
    if not link:
        return ()
    step = act.Step(str(evidence.files.place(link.output)), command=link)
    twice = (name for name in inputs if link.inputs.count(name) > 1)
    return tuple(act.DropInput(step, name, keep_first=True) for name in twice)


@on_log(Stage.HOST_LINK)
def module_on_host_link_twice(evidence: Evidence) -> Iterator[Finding]:
    """Every other symbol of that object is then defined twice too."""
    messages = evidence.log.duplicates(Stage.HOST_LINK)
    for message in (m for m in messages if role(m.symbol) is Role.WRAPPER):
        names = (message.first, message.second)
        clues = tuple(evidence.clue(name, "is that module") for name in names)
        headline = f"{module_source(module_id(message.symbol))} is on the link twice"
        explains = tuple(m for m in messages if role(m.symbol) is not Role.REGISTRATION)
        yield Finding(DUPLICATE_MODULE_ID.name, "likely", headline, clues, explains=explains)
        return
