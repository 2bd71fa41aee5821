"""Weighs the table of guesses for each message that no rule has settled."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from linklab.causes import advice, guesses
from linklab.causes.guesses import Guesses
from linklab.causes.libraries import cause_without
from linklab.engine.evidence import Evidence
from linklab.engine.sighting import Sighting
from linklab.findings import Clue, Finding
from linklab.model.log import Duplicate, FileName, Message, Notice, Stage
from linklab.symbols import (
    HANDSHAKE,
    Role,
    base_name,
    demangle,
    is_device_runtime,
    kernel_of_stub,
    library_of,
    module_id,
    module_source,
    role,
)

_MOST_SYMBOLS = 40
_BY_LIBRARY = {
    "": guesses.OF_THE_PROJECT,
    "stdc++": guesses.OF_CXX_RUNTIME,
    **dict.fromkeys(("dl", "rt", "pthread"), guesses.OF_THE_SYSTEM),
}


def from_the_table(evidence: Evidence) -> Iterator[Finding]:
    """Judge the symbols of one library together, and the project's own one by one."""
    groups: dict[Guesses, dict[str, list[Message]]] = defaultdict(lambda: defaultdict(list))
    for message in evidence.log.messages:
        table = _table_for(message)
        if table and not (isinstance(message, Notice) and evidence.log.other_platform):
            own = demangle(kernel_of_stub(message.symbol))
            key = library_of(message.symbol) or (own if len(groups[table]) < _MOST_SYMBOLS else "")
            groups[table][key].append(message)
    for table, by_key in groups.items():
        for key in sorted(by_key, key=lambda key: key != "cudart"):
            yield from _weigh(table, Sighting(evidence, by_key[key]))


def _table_for(message: Message) -> Guesses | None:
    """None for what the message alone decides, and for what is no matter of CUDA's."""
    if isinstance(message, Notice):
        return guesses.BY_TOPIC.get(message.topic)
    kind = role(message.symbol)
    if isinstance(message, Duplicate):
        on_host = None if kind in HANDSHAKE else guesses.TWICE_ON_HOST
        return guesses.TWICE_ON_DEVICE if message.stage is Stage.DEVICE_LINK else on_host
    if message.stage is Stage.COMPILE:
        return guesses.IN_ONE_FILE
    if message.stage is Stage.DEVICE_LINK:
        is_runtime = kind in (Role.RUNTIME, Role.DEVICE_RUNTIME)
        return guesses.DEVICE_RUNTIME if is_runtime else guesses.ON_DEVICE
    if kind in HANDSHAKE:
        is_module = kind is Role.WRAPPER and not is_device_runtime(message.symbol)
        return guesses.OF_A_MODULE if is_module else None
    return _BY_LIBRARY.get(library_of(message.symbol), guesses.OF_A_LIBRARY)


def _weigh(table: Guesses, seen: Sighting) -> Iterator[Finding]:
    words = _words(seen)
    totals: Counter[str] = Counter()
    clues: dict[str, list[tuple[int, Clue]]] = defaultdict(list)
    for sign, named, weight, reason in table.rows:
        if shown := sign(seen):
            cause = cause_without(seen.library) if named == guesses.ITS_LIBRARY else named
            totals[cause] += weight
            if weight > 0 and (reason or isinstance(shown, Clue)):
                clue = shown if isinstance(shown, Clue) else Clue("", reason.format(**words))
                clues[cause].append((weight, clue))
    ranked = (+totals).most_common()
    for index, (cause, total) in enumerate(ranked):
        is_likely = index == 0 and total >= guesses.LIKELY
        finding = Finding(
            cause,
            "likely" if is_likely else "possible",
            table.headline.format(**words),
            (max(clues[cause], key=lambda pair: pair[0])[1],) if clues[cause] else (),
            check="" if is_likely and len(ranked) == 1 else table.check.format(**words),
            explains=tuple(seen.messages),
        )
        advised = advice.exact(finding, seen)
        # An edit is made only for a cause that is likely.
        yield advised if is_likely else replace(advised, actions=())


def _words(seen: Sighting) -> dict[str, str]:
    """What the table's sentences may name."""
    files = [seen.evidence.name(file) for file in seen.files]
    source = FileName(seen.compile.inputs[0]).leaf if seen.compile else "a file"
    names = list(dict.fromkeys(demangle(message.symbol) for message in seen.messages))
    more = f" and {len(names) - 3} more" if len(names) > 3 else ""
    return {
        "name": seen.name,
        "names": ", ".join(names[:3]) + more,
        "base": shlex.quote(base_name(seen.name)),
        "file": files[0] if files else source,
        "where": f"in both {' and '.join(files)}" if len(files) == 2 else "twice",
        "library": seen.library,
        "version": seen.version,
        "source": module_source(module_id(seen.symbol)),
    }
