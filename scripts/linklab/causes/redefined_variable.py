"""Without -dc, an `extern __device__` declaration is a definition of the file's own."""

import re
from collections.abc import Iterator
from dataclasses import replace

from linklab.binaries import sources
from linklab.causes.missing_rdc import SEPARATE_COMPILATION, relocatable_actions
from linklab.engine import Cause, Evidence, Finding, Severity, on_notice
from linklab.engine.guessing import Guess, Sighting, on_guess
from linklab.model.command import Action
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

_EXTERN = r"(?:\bextern\s+__(?:device|constant)__|__(?:device|constant)__\s+extern)\b[^;(=]*\b"


@on_notice(
    r"^(?P<file>[^:]+\.cu):\d+:\d+: error: redefinition of "
    r"[^(\[]*\b(?P<symbol>\w+)(?: ?\[|\W*$)"
)
def defined_after_extern(evidence: Evidence, notice: Notice) -> Iterator[Finding]:
    """The host compiler reports it as any redefinition, so the sources have to show it."""
    source = evidence.files.locate(notice.file.path) if notice.file else None
    if not source:
        return
    command = next(iter(evidence.files.takers(source, Action.COMPILE)), None)
    declaration = re.compile(rf"{_EXTERN}{re.escape(notice.symbol)}\b")
    if any(map(declaration.search, map(sources.text_of, sources.files_read(source, command)))):
        remark = ", where its extern declaration defines it too"
        headline = f"the extern device variable {notice.symbol} is defined twice in one file"
        yield replace(_finding(evidence, notice, headline, remark), confidence="likely")


def _finding(evidence: Evidence, notice: Notice, headline: str, remark: str) -> Finding:
    clue = evidence.clue(notice.file or "the file", f"is compiled as a whole program{remark}")
    actions = relocatable_actions(evidence, notice)
    return Finding(EXTERN_VARIABLE_WITHOUT_RDC.name, "certain", headline, (clue,), actions=actions)


@on_notice(
    r"""extern declaration of the entity "?(?P<symbol>.+?)"? is treated as""",
    r"Unresolved extern variable <symbol>",
)
def made_static(evidence: Evidence, notice: Notice) -> Iterator[Finding]:
    headline = f"the extern device variable {notice.symbol} is not shared between files"
    found = _finding(evidence, notice, headline, ", so it gets a zeroed copy of its own")
    yield replace(found, severity=Severity.WARNING)


@on_notice(r"must have internal linkage when the program is compiled")
def inline_variable(evidence: Evidence, notice: Notice) -> Iterator[Finding]:
    headline = "files can share an inline device variable only as relocatable device code"
    fix = "compile with -dc; or make the variable static, if each file may have its own copy"
    yield replace(_finding(evidence, notice, headline, ""), fix=fix)


@on_guess(wordings.INVALID_DEVICE_SYMBOL)
def guess(seen: Sighting) -> Iterator[Guess]:
    yield Guess(EXTERN_VARIABLE_WITHOUT_RDC, 2, "files compiled without -dc may share it")
