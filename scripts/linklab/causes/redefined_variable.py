"""Without -dc, an `extern __device__` declaration is a definition, so the real one is a second."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from linklab.causes.missing_rdc import relocatable_actions
from linklab.engine.evidence import Evidence
from linklab.engine.registry import on_log
from linklab.findings import Finding
from linklab.model.command import Action
from linklab.model.log import Stage, Topic

_EXTERN = r"(?:\bextern\s+__(?:device|constant)__|__(?:device|constant)__\s+extern)\b[^;(=]*\b"


@on_log(Stage.COMPILE)
def defined_after_extern(evidence: Evidence) -> Iterator[Finding]:
    """The host compiler reports it as any redefinition, so the sources have to show it."""
    for notice in evidence.log.notices(Topic.VARIABLE_REDEFINED):
        source = evidence.files.locate(notice.file.path) if notice.file else None
        declaration = re.compile(rf"{_EXTERN}{re.escape(notice.symbol)}\b")
        if source and any(map(declaration.search, _text_and_headers(evidence, source))):
            remark = "is compiled as a whole program, where its extern declaration defines it too"
            yield Finding(
                "extern-variable-without-rdc",
                "likely",
                f"the extern device variable {notice.symbol} is defined twice in one file",
                (evidence.clue(source, remark),),
                actions=relocatable_actions(evidence, notice),
                explains=(notice,),
            )


def _text_and_headers(evidence: Evidence, source: Path) -> Iterator[str]:
    compiles = evidence.files.takers(source, Action.COMPILE)
    folders = [source.parent, *(folder for each in compiles for folder in each.include_folders)]
    files = [source]
    for file in files:
        with suppress(OSError):
            text = file.read_text(encoding="utf-8", errors="replace")
            yield text
            if file is source:
                names = re.findall(r'#\s*include\s*["<](.+?)[">]', text)
                files += [folder / name for name in names for folder in dict.fromkeys(folders)]
