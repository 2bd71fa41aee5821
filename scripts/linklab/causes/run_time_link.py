"""What goes wrong when a program links device code as it runs, with nvJitLink."""

from collections.abc import Iterator

from linklab.engine.evidence import Evidence
from linklab.engine.registry import on_log
from linklab.findings import Finding
from linklab.model.cause import Cause
from linklab.model.log import Stage, Topic
from linklab.symbols import demangle

JIT_DUPLICATE_SYMBOL = Cause(
    "jit-duplicate-symbol",
    fix=(
        "give the run-time link one definition: leave one of the two inputs out, or make the "
        "function inline or static. Do not trust nvJitLinkComplete here: with cubins it can "
        "return success and keep the first"
    ),
)


@on_log(Stage.LOAD, first=True)
def duplicates(evidence: Evidence) -> Iterator[Finding]:
    """Two inputs define one symbol. They exist only in memory, so no file can show it."""
    for notice in evidence.log.notices(Topic.JIT_DUPLICATE):
        inputs = ((notice.other_file, "defines it first"), (notice.file, "defines it again"))
        yield Finding(
            JIT_DUPLICATE_SYMBOL.name,
            "likely",
            f"a link at run time has two definitions of {demangle(notice.symbol)}",
            tuple(evidence.clue(name.path, remark) for name, remark in inputs if name),
            explains=(notice,),
        )


@on_log(Stage.LOAD, first=True)
def lto_switched_off(evidence: Evidence) -> Iterator[Finding]:
    """nvJitLink spells the option `-lto`, where nvcc and NVRTC have `-dlto`."""
    for notice in evidence.log.notices(Topic.JIT_NEEDS_LTO):
        yield Finding(
            "lto-mismatch",
            "certain",
            "nvJitLink was given LTO-IR, and was not told to optimise at link time",
            fix="add -lto to the options of nvJitLinkCreate",
            explains=(notice,),
        )
