"""One input is on a link twice."""

import os
from collections import Counter
from collections.abc import Iterator

from linklab.engine import Cause, Evidence, Finding, on_log, on_notice
from linklab.engine.link_fault import Flaw, Problem, on_fault
from linklab.model import actions as act
from linklab.model.command import Action
from linklab.model.log import BuildSystem, FileName, Message, Notice, Stage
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


def is_one_module(problem: Problem) -> bool:
    """Whether two definitions are one. In two archives, they may be two compiles of a source."""
    first, second = problem.fault.binaries
    one, other = (problem.step(binary).command for binary in (first, second))
    is_copied = one and one is other and first.path != second.path
    is_loose = not (first.member and second.member)
    return bool(first.modules & second.modules and (is_copied or is_loose))


@on_fault(Flaw.DUPLICATED)
def same_module(problem: Problem) -> Iterator[Finding]:
    """An object is named twice, or is in an archive as well, as CMake's OBJECT libraries are."""
    if not is_one_module(problem):
        return
    first, second = problem.fault.binaries
    remark = "is listed twice" if first is second else "is that module"
    clues = [problem.clue(binary, remark) for binary in dict.fromkeys((first, second))]
    actions = problem.dropping(first if second.member else second, keep_first=first is second)
    made = problem.step(second).command
    if made and made is problem.step(first).command and first.path != second.path:
        step = problem.evidence.files.step(made)
        if problem.evidence.build_system is BuildSystem.CMAKE and os.path.isfile(step.output):
            actions = [act.MakeStatic(step, problem.link)]
        elif first.member and second.member:
            actions = [act.DropInput(act.Step(str(second.path)), step.output)]
    headline = f"{module_source(min(first.modules))} is on the link twice"
    yield problem.finding(DUPLICATE_MODULE_ID, clues, actions, headline=headline)


@on_log(Stage.DEVICE_LINK)
def named_as_both_definitions(evidence: Evidence) -> Iterator[Finding]:
    """nvlink says that a definition collides with itself."""
    every = tuple(evidence.log.duplicates(Stage.DEVICE_LINK))
    for message in every:
        if (name := message.first) and _same_file(name, message.second):
            cause = LIBRARY_LISTED_TWICE if name.member else DUPLICATE_MODULE_ID
            clue = evidence.clue(name, "is named as both definitions")
            headline = f"{evidence.name(FileName(name.path))} is on the device link twice"
            drops = _without_repeats(evidence, message)
            yield Finding(cause.name, "certain", headline, (clue,), actions=drops, explains=every)
            return


def _same_file(first: FileName, second: FileName | None) -> bool:
    form = os.path.basename if first.member else os.path.normpath
    return bool(second and (form(first.path), first.member) == (form(second.path), second.member))


@on_notice(wordings.MODULE_ID_REDEFINED)
def module_id_redefined(evidence: Evidence, notice: Notice) -> Iterator[Finding]:
    """The code that a device link generates does not compile if two inputs share an id."""
    drops = _without_repeats(evidence, notice)
    twice = [drop.input for drop in drops if not drop.input.startswith("-l")]
    source = "" if "MODULE_ID" in notice.symbol else module_source(notice.symbol)
    yield Finding(
        DUPLICATE_MODULE_ID.name,
        "certain" if twice else "likely",
        f"two inputs of the device link are the same module {source}".rstrip(),
        tuple(evidence.clue(FileName(name), "is listed twice") for name in twice),
        actions=drops,
    )


def _without_repeats(evidence: Evidence, message: Message) -> tuple[act.DropInput, ...]:
    link = evidence.failed_link(message, Action.DEVICE_LINK, Action.LINK)
    if not link:
        return ()
    twice = (name for name, count in Counter(link.inputs).items() if count > 1)
    return tuple(act.DropInput(evidence.files.step(link), name, keep_first=True) for name in twice)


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
