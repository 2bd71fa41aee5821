"""Without -dc, an `extern __device__` declaration is a definition of the file's own."""

from collections.abc import Iterator

from linklab.causes.missing_rdc import SEPARATE_COMPILATION, relocatable_actions
from linklab.engine import Cause, Evidence, Finding, Severity, on_notice
from linklab.engine.guessing import Guess, Sighting, on_guess
from linklab.model.log import Notice
from linklab.observe.logs import wordings

EXTERN_VARIABLE_WITHOUT_RDC = Cause(
    "extern-variable-without-rdc",
    fix="compile the files that share the variable with -dc",
    fix_in=SEPARATE_COMPILATION,
    test="grep -rnE 'extern +__(device|constant)__' SOURCE_DIR  # is it one of these?",
    fires=["warning: extern declaration of the entity wind is treated as a static"],
    silent=["a.cu:3:5: error: redefinition of 'int wind'"],
)


@on_notice(
    r"""extern declaration of the entity "?(?P<symbol>.+?)"? is treated as""",
    r"Unresolved extern variable <symbol>",
)
def made_static(evidence: Evidence, notice: Notice) -> Iterator[Finding]:
    headline = f"the extern device variable {notice.symbol} is not shared between files"
    remark = "is compiled as a whole program, so it gets a zeroed copy of its own"
    yield Finding(
        EXTERN_VARIABLE_WITHOUT_RDC.name,
        "certain",
        headline,
        (evidence.clue(notice.file or "the file", remark),),
        severity=Severity.WARNING,
        actions=relocatable_actions(evidence, notice),
    )


@on_guess(wordings.INVALID_DEVICE_SYMBOL)
def guess(seen: Sighting) -> Iterator[Guess]:
    yield Guess(EXTERN_VARIABLE_WITHOUT_RDC, 2, "files compiled without -dc may share it")
