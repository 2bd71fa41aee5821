"""Inputs of a device link disagree on a declaration, or come from different toolkits."""

from collections.abc import Iterator

from linklab.engine.evidence import Evidence
from linklab.engine.registry import on_log
from linklab.findings import Finding
from linklab.model.cause import Cause
from linklab.model.log import BuildSystem, Stage, Topic
from linklab.symbols import demangle

SIZE_MISMATCH = Cause(
    "size-mismatch",
    fix="declare it once, in a header that both files include, and rebuild both",
)
TOOLKIT_MISMATCH = Cause(
    "toolkit-mismatch",
    fix="compile, link and run with one toolkit, or link with the newest of those in use",
    wordings={
        BuildSystem.SETUPTOOLS: (
            "delete build/ and rebuild with CUDA_HOME at the toolkit whose runtime Python loads"
        ),
    },
)


@on_log(Stage.DEVICE_LINK, first=True)
def disagreements(evidence: Evidence) -> Iterator[Finding]:
    """Inputs that disagree on a declaration, or come from different toolkits."""
    for notice in evidence.log.notices(Topic.DECLARATIONS_DIFFER):
        clues = (
            evidence.clue(notice.other_file, "declares it one way"),
            evidence.clue(notice.file, "declares it another"),
        )
        matter = notice.found.lower() or "size"
        headline = f"two files disagree on the {matter} of {demangle(notice.symbol)}"
        yield Finding("size-mismatch", "certain", headline, clues, explains=(notice,))
    for notice in evidence.log.notices(Topic.OTHER_TOOLKIT):
        remark = "is in the format of another toolkit"
        if notice.found:
            remark = f"is from CUDA {_release(notice.found)}; nvlink is {_release(notice.allowed)}"
        yield Finding(
            "toolkit-mismatch",
            "certain" if notice.found else "likely",
            "an input comes from another toolkit, and this one cannot read it",
            (evidence.clue(notice.file, remark),),
            explains=(notice,),
        )


def _release(number: str) -> str:
    return f"{number[:-1]}.{number[-1]}"
