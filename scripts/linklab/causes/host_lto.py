"""Host LTO moves a label that each CUDA object keeps to itself."""

from collections.abc import Iterator

from linklab.engine.evidence import Evidence
from linklab.engine.registry import on_log
from linklab.findings import Clue, Finding
from linklab.model.cause import Cause
from linklab.model.log import BuildSystem, Stage, Topic

HOST_LTO_FATBIN = Cause(
    "host-lto-fatbin",
    fix="compile and device-link the CUDA files with -Xcompiler -fno-lto",
    wordings={
        BuildSystem.CMAKE: (
            "take -flto out of the CUDA and link flags, or add "
            "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-fno-lto> to target_compile_options"
        ),
    },
)


@on_log(Stage.HOST_LINK)
def host_lto(evidence: Evidence) -> Iterator[Finding]:
    """Host LTO moved the label `fatbinData`, which each CUDA object keeps to itself."""
    if notices := tuple(evidence.log.notices(Topic.FATBIN_LABEL_REDEFINED)):
        clue = Clue("-flto", "puts them in one assembler file, and each has a label fatbinData")
        yield Finding(
            "host-lto-fatbin",
            "certain",
            "host LTO merged two CUDA objects",
            (clue,),
            explains=notices,
        )
    if notices := tuple(evidence.log.notices(Topic.FATBIN_LABEL_LOST)):
        clue = Clue("-flto", "parts the label fatbinData from the code that refers to it")
        yield Finding(
            "host-lto-fatbin", "likely", "host LTO split a CUDA object", (clue,), explains=notices
        )
