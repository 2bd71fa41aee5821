"""Text in, `Log` out."""

import re
from dataclasses import replace

from linklab.model.log import Log, Topic
from linklab.observe.logs import lines, matching, messages, progress
from linklab.observe.logs.consequences import without_consequences
from linklab.observe.logs.matching import Hit
from linklab.observe.logs.wrapping import unwrap

_NVCC = ("nvcc", "nvlink", "tmpxft", "ptxas", "__cudaregister")
_CUDA = (*_NVCC, "cuda", "fatbin", "cublas", ".cu.", ".cu:", ".cu(", ".cu ", ".cuh")
_WINDOWS = ("lnk1", "lnk2", "lld-link", ".vcxproj")
# Mere mentions do not count: PyTorch's and CuPy's reports of a CUDA fault name ROCm too.
_OTHER_PLATFORM = re.compile(
    r"hip(?:cc|fatbin| error|error|64)|[_.]hip\.|rocm(?:/|\.dir|-\d\S*/)|-fsycl|sycl(?:::|/)"
)


def read_log(text: str, topics: tuple[Topic, ...] = ()) -> Log:
    """Read a log for the causes' topics.

    Lines may be equally long by chance, so they stay apart if joining them would lose a message.
    """
    raw = lines.split(text)
    log, clean, hits = _read(raw, topics)
    if (joined := unwrap(raw)) != raw:
        whole, _, _ = reading = _read(joined, topics)
        keeps_errors = whole.messages != log.messages or len(whole.errors) >= len(log.errors)
        if keeps_errors and len(whole.messages) >= len(log.messages):
            log, clean, hits = reading
    text = "\n".join(clean)
    lower = text.lower()
    other = _is_other_platform(lower)
    log = replace(
        progress.read(clean, hits),
        messages=log.messages,
        errors=log.errors,
        build_system=progress.build_system(text),
        mentions_cuda=not other and any(sign in lower for sign in _CUDA),
        other_platform=other,
        on_windows=any(sign in lower for sign in _WINDOWS),
    )
    return without_consequences(log)


def _read(raw: list[str], topics: tuple[Topic, ...]) -> tuple[Log, list[str], dict[int, Hit]]:
    """The messages and errors, with their lines and hits. Commands are slow to read, and wait."""
    clean = [lines.strip_prefix(line).strip() for line in raw]
    hits = matching.hits(clean, matching.table(topics))
    found = list(messages.read(clean, hits))
    errors = dict.fromkeys(messages.errors(clean, hits, found))
    return Log(tuple(dict.fromkeys(found)), errors=tuple(errors)), clean, hits


def _is_other_platform(lower: str) -> bool:
    is_named = any(name in lower for name in ("hip", "rocm", "sycl"))
    return is_named and not any(s in lower for s in _NVCC) and bool(_OTHER_PLATFORM.search(lower))
