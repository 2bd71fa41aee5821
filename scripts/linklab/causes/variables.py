"""A device variable of which each file has its own copy, where one was meant."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from linklab.binaries import ptx, sources
from linklab.engine import Cause, Evidence, Finding, on_files
from linklab.model.actions import DeclareOnce
from linklab.model.binary import Binary, Kind
from linklab.symbols import base_name, demangle, private_name

STATIC_CONSTANT_IN_HEADER = Cause(
    "static-constant-in-header",
    fix="declare the variable extern in the header, define it in one .cu file and compile with -dc",
)

_SETTERS = ("cudaMemcpyToSymbol", "cudaGetSymbolAddress")


@on_files
def private_copies(evidence: Evidence) -> Iterator[Finding]:
    """One file sets or writes its copy of a device variable, and another reads its own."""
    copies: dict[str, dict[Binary, str]] = defaultdict(dict)
    for unit in evidence.files.named.of_kind(Kind.WHOLE_PROGRAM, Kind.RELOCATABLE):
        if not evidence.files.named.archived_copies(unit):
            for image in unit.images:
                for symbol in image.private_variables:
                    copies[private_name(symbol)][unit] = symbol
    for name, symbols in sorted(copies.items()):
        if len(symbols) > 1 and (finding := _private_copy(evidence, name, symbols)):
            yield finding


def _private_copy(evidence: Evidence, name: str, symbols: dict[Binary, str]) -> Finding | None:
    setters = [unit for unit in symbols if any(s.startswith(_SETTERS) for s in unit.wanted)]
    fetch = rf"cudaMemcpyFromSymbol\w*\([^;]*,[\s\w:]*\b{re.escape(base_name(name))}\s*,"
    texts = {unit: sources.text_of(Path(evidence.files.step_of(unit).source)) for unit in symbols}
    fetchers = [unit for unit in symbols if re.search(fetch, texts[unit])]
    for reader in symbols:
        is_read = reader not in setters and symbols[reader] in ptx.variables(reader)[1]
        is_fetched = reader in fetchers and symbols[reader] not in ptx.variables(reader)[2]
        if not (is_read or is_fetched):
            continue
        # Two objects that define one strong symbol, such as `main`, are never linked together.
        for owner in (unit for unit in symbols if unit.strong.isdisjoint(reader.strong)):
            clues = (
                evidence.clue(owner, "gives its copy a value"),
                evidence.clue(reader, "reads another copy, which stays zero"),
            )
            headline = f"each file has its own copy of the device variable {demangle(name)}"
            actions = (DeclareOnce(evidence.files.step_of(owner), name),)
            if is_read and symbols[owner] in ptx.variables(owner)[0]:
                return Finding("extern-variable-without-rdc", "likely", headline, clues)
            is_lost = owner not in setters + fetchers and symbols[owner] in ptx.variables(owner)[2]
            if (is_read and owner in setters) or (is_fetched and is_lost):
                return Finding(
                    STATIC_CONSTANT_IN_HEADER.name, "likely", headline, clues, actions=actions
                )
    return None
