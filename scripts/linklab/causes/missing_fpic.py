"""An object that is not position-independent goes into a shared library with CUDA code."""

from collections.abc import Iterator

from linklab.engine import Cause, Evidence, Finding, on_log, on_notice
from linklab.engine.link_fault import failed_chain
from linklab.model import actions as act
from linklab.model.binary import Binary
from linklab.model.command import Action
from linklab.model.log import BuildSystem, Notice, Stage, Topic
from linklab.symbols import name_words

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
    files="object",
)
_SMALL_TABLE_FULL = Topic(
    r"too many GOT entries for -fpic",
    r"relocation truncated to fit: (?P<found>R_AARCH64_LD64_GOTPAGE_LO15)",
    order=-1,
    files="object",
)
_MOST_EXAMINED = 200

_NVCC_SYMBOLS = ("__nv_", ".nv", "fatbin", "__cuda", "__device_stub")


@on_log(Stage.HOST_LINK)
def position_independence(evidence: Evidence) -> Iterator[Finding]:
    """A CUDA object, or a host object on the same link, was built without -fPIC."""
    if evidence.log.other_platform:
        return
    notices = evidence.log.notices(_NOT_INDEPENDENT)
    for notice in notices[:_MOST_EXAMINED]:
        unit = evidence.files.unit(notice.file)
        linked = failed_chain(evidence, notice, Action.LINK).binaries if unit else []
        objects = [binary for binary in linked if not (binary.is_made_up or binary.is_linked)]
        is_cuda = _made_by_nvcc(evidence, notice)
        if not is_cuda and not any(each.has_device_code for each in objects):
            continue
        flag = "-Xcompiler -fPIC" if is_cuda else "-fPIC"
        actions = _for_every_input(evidence, [unit, *objects]) if unit else ()
        from_link = bool(unit.covers) if unit else bool(notice.file and "link" in notice.file.leaf)
        yield Finding(
            MISSING_FPIC.name,
            "certain",
            f"a {'CUDA' if is_cuda else 'host'} object is not position-independent",
            (evidence.clue(notice.file, f"was made without {flag}"),),
            "add -Xcompiler -fPIC to the device link" if from_link and len(actions) < 2 else "",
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
    if not notice.file or evidence.files.unit(notice.file):
        return False
    link = evidence.failed_link(notice, Action.LINK)
    words = name_words(notice.file.leaf) | name_words(notice.file.path.rpartition("/")[2])
    named = words & {"cuda", "gpu", "cu"} or (
        evidence.log.mentions_cuda and "kernel" in notice.file.leaf
    )
    return bool(named or (link and link.by_nvcc and not notice.file.member))


@on_notice(_SMALL_TABLE_FULL)
def small_offset_table(evidence: Evidence, notice: Notice) -> Iterator[Finding]:
    """On aarch64, the offset table of -fpic holds 4,096 entries."""
    if evidence.log.mentions_cuda:
        headline = "the objects have more symbols than -fpic allows"
        clue = evidence.clue(notice.file, "was compiled with -fpic")
        fix = "compile with -Xcompiler -fPIC in place of -fpic, and rebuild"
        yield Finding(MISSING_FPIC.name, "likely", headline, (clue,), fix)
