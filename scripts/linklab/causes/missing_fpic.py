"""An object that is not position-independent goes into a shared library with CUDA code."""

from collections.abc import Iterator

from linklab.engine import Cause, Evidence, Finding, on_log
from linklab.engine.link_fault import failed_chain
from linklab.model import actions as act
from linklab.model.binary import Binary
from linklab.model.command import Action
from linklab.model.log import BuildSystem, Notice, Stage, Topic

MISSING_FPIC = Cause(
    "missing-fpic",
    fix="add -Xcompiler -fPIC to every nvcc step, the -dlink step too, and rebuild",
    fix_in={
        BuildSystem.CMAKE: (
            "set POSITION_INDEPENDENT_CODE ON for every target that goes into the library; with "
            "FindCUDA, put -Xcompiler -fPIC in CUDA_NVCC_FLAGS"
        ),
        BuildSystem.MESON: "give pic: true to every static_library that goes into the shared one",
    },
    fires=["ld: a.cu.o: relocation R_X86_64_32 against `.bss' can not be used"],
    silent=["ld: libz.a(crc.o): relocation R_X86_64_32 against `.bss' can not be used"],
)

_NOT_INDEPENDENT = Topic(
    r"relocation \w+ (?:cannot be used )?against (?:undefined |local |protected )?(?:symbol ?)?"
    r"(?:(?!can)<symbol>)?.{0,200}(?:can ?not be used|-fPI[CE])",
    r"requires (?:unsupported )?dynamic (?:\w+ )?reloc(?: against <symbol>)?.* -fPIC",
    r"\bR_[A-Z0-9_]+ [^`«‘]{0,80}[`«‘] ?(?P<symbol>[\w.]+).{0,500} -fPIC",
    r"relocation truncated to fit: R_AARCH64_LD64_GOT",
    files="object",
)
_MOST_EXAMINED = 200

_NVCC_SYMBOLS = ("__nv_", ".nv", "fatbin", "__cuda", "__device_stub")


@on_log(Stage.HOST_LINK)
def position_independence(evidence: Evidence) -> Iterator[Finding]:
    """A CUDA object was built without -fPIC."""
    if evidence.log.other_platform:
        return
    notices = evidence.log.notices(_NOT_INDEPENDENT)
    for notice in notices[:_MOST_EXAMINED]:
        if not _made_by_nvcc(evidence, notice):
            continue
        unit = evidence.files.unit(notice.file)
        linked = failed_chain(evidence, notice, Action.LINK).binaries if unit else []
        objects = [binary for binary in linked if not (binary.is_made_up or binary.is_linked)]
        actions = _for_every_input(evidence, [unit, *objects]) if unit else ()
        yield Finding(
            MISSING_FPIC.name,
            "certain",
            "a CUDA object is not position-independent",
            (evidence.clue(notice.file, "was made without -Xcompiler -fPIC"),),
            actions=actions,
            explains=(notice, *notices[_MOST_EXAMINED:]),
        )


def _for_every_input(evidence: Evidence, objects: list[Binary]) -> tuple[act.FixAction, ...]:
    """The linker stops at the first such object. An archive with no command is another's."""
    first, *others = map(evidence.files.step_of, objects)
    ours = (step for step in others if step.command or not step.member)
    lacking = (s for s in ours if not (s.command and s.command.flags & {"-fPIC", "-fpic"}))
    return tuple(act.AddFlag(step, "-Xcompiler -fPIC") for step in dict.fromkeys([first, *lacking]))


def _made_by_nvcc(evidence: Evidence, notice: Notice) -> bool:
    if any(sign in notice.symbol for sign in _NVCC_SYMBOLS) or evidence.is_cuda(notice.file):
        return True
    link = evidence.failed_link(notice, Action.LINK)
    is_unread = notice.file and not notice.file.member and not evidence.files.unit(notice.file)
    return bool(is_unread and link and link.by_nvcc)
