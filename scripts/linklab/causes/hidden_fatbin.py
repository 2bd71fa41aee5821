"""A shared library leaves its device link to another file, and hides the symbol that this needs."""

from collections.abc import Iterator
from dataclasses import replace

from linklab.binaries import elf
from linklab.binaries.dynamic import Loadable
from linklab.engine import Cause, Clue, Evidence, Finding, on_log, on_notice
from linklab.engine.guessing import Guess, Sighting, Symptom, on_guess
from linklab.model.actions import AddFlag, ExportModule, FixAction, Step
from linklab.model.binary import Binary, Kind
from linklab.model.command import Action
from linklab.model.log import BuildSystem, FileName, Notice, Stage
from linklab.symbols import REGISTRATION, WRAPPER, Role, module_id, module_source, role

HIDDEN_FATBIN = Cause(
    "hidden-fatbin",
    fix=(
        "let the library export __fatbinwrap_*: compile its .cu files without -fvisibility=hidden, "
        "and if it has a version script, list __fatbinwrap_* there under global:"
    ),
    fix_in={
        BuildSystem.CMAKE: (
            "set the library's CUDA_VISIBILITY_PRESET to default, and if it has a version script, "
            "list __fatbinwrap_* there under global:"
        )
    },
    test="nm -A *.so | grep ' [dr] __fatbinwrap_'  # does a library keep the symbol to itself?",
    fires=[
        "g++ link.o liba.so\nlink.o: undefined reference to `__fatbinwrap_1a2b3c4d_4_a_cu_5e'",
        "ld: hidden symbol `__cudaRegisterLinkedBinary_4_a_cu_5e' in link.o is referenced by DSO",
    ],
    silent=["undefined reference to `__cudaRegisterLinkedBinary_1a2b3c4d_4_a_cu_5e'"],
)

_HIDDEN = 2
_MOST_EXAMINED = 50


def hiding(evidence: Evidence, module: str) -> Binary | None:
    """A library that wants a device link for a module, and does not export the module."""
    for unit in evidence.files.mentioning(module):
        is_waiting = unit.kind is Kind.SHARED_LIBRARY and module in unit.unlinked
        if is_waiting and WRAPPER + module not in Loadable(unit.path).exports:
            return unit
    return None


def hidden(evidence: Evidence, library: Binary, module: str) -> Finding:
    """The object shows whether the compiler hid the symbol, or the library's link did."""
    steps = _steps_hiding(evidence, WRAPPER + module)
    actions = (*(ExportModule(step, WRAPPER + module) for step in steps), *_shown(evidence, module))
    headline = f"the device link needs {module_source(module)} from {evidence.name(library)}"
    clue = evidence.clue(library, "holds it, but does not export its __fatbinwrap_ symbol")
    return Finding(HIDDEN_FATBIN.name, "likely", headline, (clue,), actions=actions)


def _shown(evidence: Evidence, module: str) -> list[FixAction]:
    """The library calls the device link's registration function, so that must be visible too."""
    steps = _steps_hiding(evidence, REGISTRATION + module)
    return [AddFlag(step, "-Xcompiler -fvisibility=default") for step in steps]


def _steps_hiding(evidence: Evidence, name: str) -> list[Step]:
    """The step of the first object that defines a symbol as hidden, if there is one."""
    for unit in evidence.files.mentioning(name):
        symbols = () if unit.is_linked else elf.Elf(unit.extent).symbols()
        if any(s.name == name and s.section and s.flags == _HIDDEN for s in symbols):
            return [evidence.files.step_of(unit)]
    return []


@on_notice(
    r"hidden symbol \W?(?P<symbol>__cudaRegisterLinkedBinary\w+).{1,300} is referenced by DSO",
    r"non-exported symbol \W?(?P<symbol>__cudaRegisterLinkedBinary\w+).{1,300} referenced by DSO",
)
def registration_hidden(evidence: Evidence, notice: Notice) -> Iterator[Finding]:
    module = module_id(notice.symbol)
    yield Finding(
        HIDDEN_FATBIN.name,
        "certain",
        f"the device link hides the function that registers {module_source(module)}",
        (Clue("a shared library", "holds that module, and must call the function as it loads"),),
        "run the device link without -fvisibility=hidden; if a version script applies, list "
        "__cudaRegisterLinkedBinary* there under global:",
        actions=tuple(_shown(evidence, module)),
    )


@on_log(Stage.HOST_LINK, first=True)
def wrapper_undefined(evidence: Evidence) -> Iterator[Finding]:
    """It is certain if the library is on the link that failed."""
    messages = evidence.log.undefined(Stage.HOST_LINK, Stage.LOAD)
    for message in [m for m in messages if role(m.symbol) is Role.WRAPPER][:_MOST_EXAMINED]:
        module = module_id(message.symbol)
        if library := hiding(evidence, module):
            link = evidence.failed_link(message, Action.LINK)
            is_given = link and link.position(library.path.name) is not None
            finding = replace(hidden(evidence, library, module), explains=(message,))
            yield replace(finding, confidence="certain") if is_given else finding


@on_guess(Symptom.OF_A_MODULE)
def guess(seen: Sighting) -> Iterator[Guess]:
    yield Guess(HIDDEN_FATBIN, 1, "a shared library may hold that object, and not export it")
    if any(FileName(spelling).is_shared_library for spelling in seen.own_inputs):
        is_hiding = any("-fvisibility=hidden" in c.flags for c in seen.evidence.files.commands)
        yield Guess(HIDDEN_FATBIN, 7 if is_hiding else 2)
