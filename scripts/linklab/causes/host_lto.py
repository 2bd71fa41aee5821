"""Host LTO moves a label that each CUDA object keeps to itself."""

from collections.abc import Iterator

from linklab.engine import Cause, Clue, Evidence, Finding, on_notice
from linklab.model.actions import ReplaceFlag, Step
from linklab.model.log import BuildSystem, Notice, Topic

HOST_LTO_FATBIN = Cause(
    "host-lto-fatbin",
    fix="compile and device-link the CUDA files with -Xcompiler -fno-lto",
    fix_in={
        BuildSystem.CMAKE: (
            "take -flto out of the CUDA and link flags, or add "
            "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-fno-lto> to target_compile_options"
        ),
    },
    fires=["a.s:88: Error: symbol `fatbinData' is already defined"],
    silent=["a.s:88: Error: symbol `table' is already defined"],
)

_LABEL_LOST = Topic(r"undefined reference to \W?fatbinData\b", order=-1)


@on_notice(r"fatbinData\W* (?:is )?already defined", r"Error: .{0,100}fatbinData")
def merged(evidence: Evidence, notice: Notice) -> Iterator[Finding]:
    clue = Clue("-flto", "puts them in one assembler file, and each has a label fatbinData")
    command = evidence.failed_with(notice, "-flto")
    actions = (ReplaceFlag(Step(command.output, command=command), "-flto"),) if command else ()
    headline = "host LTO merged two CUDA objects"
    yield Finding(
        HOST_LTO_FATBIN.name,
        "certain",
        headline,
        (clue,),
        HOST_LTO_FATBIN.fix_for(evidence.build_system),
        actions=actions,
    )


@on_notice(_LABEL_LOST)
def split(evidence: Evidence, notice: Notice) -> Iterator[Finding]:
    clue = Clue("-flto", "parts the label fatbinData from the code that refers to it")
    yield Finding(HOST_LTO_FATBIN.name, "likely", "host LTO split a CUDA object", (clue,))
