"""Text in, `Log` out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from linklab.model.log import Duplicate, Log, Message, Notice, Stage, Topic, Undefined, files_of
from linklab.observe.logs import lines, matching, messages, progress
from linklab.observe.logs.consequences import without_consequences
from linklab.observe.logs.wordings import UNDEFINED_IN_OTHER_WORDS
from linklab.observe.logs.wrapping import unwrappings

_NVCC = ("nvcc", "nvlink", "tmpxft", "ptxas", "__cudaregister")
_CUDA = (*_NVCC, "cuda", "fatbin", "cublas", ".cu.", ".cu:", ".cu(", ".cu ", ".cuh")
_WINDOWS = ("lnk1", "lnk2", "lld-link", ".vcxproj")
# Mere mentions do not count: PyTorch's and CuPy's reports of a CUDA fault name ROCm too.
_OTHER_PLATFORM = re.compile(
    r"hip(?:cc|fatbin| error|error|64)|[_.]hip\.|rocm(?:/|\.dir|-\d\S*/)|-fsycl|sycl(?:::|/)"
)


@dataclass(frozen=True)
class _Reading:
    lines: list[str]
    hits: dict[int, matching.Hit]
    messages: list[Message]
    steps: progress.BuildProgress

    @property
    def substance(self) -> tuple[int, ...]:
        """Wrapping loses whole messages first, then their fields, then the ends of names."""
        whole = [
            m for m in self.messages if self.hits[m.line].topic is not UNDEFINED_IN_OTHER_WORDS
        ]
        fields = [value for message in whole for value in _fields(message) if value]
        operands = [word for c in self.steps.commands for word in (c.output, *c.inputs)]
        letters = len("".join(fields + operands).replace(" ", ""))
        return len(whole), len(fields), len(self.steps.commands), letters, len(operands)


def read_log(text: str, topics: tuple[Topic, ...] = ()) -> Log:
    """Read a log for the causes' topics. If it may be wrapped, take the fullest reading."""
    readings = (_read(each, topics) for each in _candidates(lines.split(text)))
    best = max(readings, key=lambda reading: reading.substance)
    text = "\n".join(best.lines)
    lower = text.lower()
    other = _is_other_platform(lower)
    log = Log(
        tuple(dict.fromkeys(best.messages)),
        tuple(best.steps.commands),
        tuple(dict.fromkeys(best.steps.folders)),
        progress.build_system(text),
        mentions_cuda=not other and any(sign in lower for sign in _CUDA),
        other_platform=other,
        on_windows=any(sign in lower for sign in _WINDOWS),
        failed_steps=tuple(best.steps.failed_steps),
        errors=tuple(dict.fromkeys(messages.errors(best.lines, best.hits, best.messages))),
    )
    return without_consequences(log)


def _is_other_platform(lower: str) -> bool:
    is_named = any(name in lower for name in ("hip", "rocm", "sycl"))
    return is_named and not any(s in lower for s in _NVCC) and bool(_OTHER_PLATFORM.search(lower))


def _candidates(raw: list[str]) -> Iterator[list[str]]:
    """The lines as they are, then unwrapped: prefixes may have come before or after the wrap."""
    bare = [lines.strip_prefix(line) for line in raw]
    yield bare
    for unwrapped in unwrappings(raw):
        if len(unwrapped) < len(raw):
            yield [lines.strip_prefix(line) for line in unwrapped]
    if bare != raw:
        yield from (unwrapped for unwrapped in unwrappings(bare) if len(unwrapped) < len(raw))


def _read(bare: list[str], topics: tuple[Topic, ...]) -> _Reading:
    clean = [line.strip() for line in bare]
    hits = matching.hits(clean, matching.table(topics))
    return _Reading(clean, hits, list(messages.read(clean, hits)), progress.read(clean, hits))


def _fields(message: Message) -> list[str]:
    # Only a path's last word counts: the rest may be a line that was joined on by mistake.
    paths = [(name.path + name.member).rpartition(" ")[2] for name in files_of(message)]
    # Likewise, a symbol ends with its parameters, or with its one word.
    end = message.symbol.rfind(")") + 1
    fields = [message.symbol[:end] or message.symbol.partition(" ")[0], *paths]
    if isinstance(message, Undefined):
        fields += [message.architecture, "" if message.stage is Stage.LOAD else "at a link"]
    elif isinstance(message, Notice):
        fields += [message.other_symbol, message.found, message.allowed]
    elif isinstance(message, Duplicate) and message.is_code:
        fields.append("code")
    return fields
