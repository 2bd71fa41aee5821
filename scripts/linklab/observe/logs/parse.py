"""Text in, `Log` out."""

import re

from linklab.model.log import Log, Topic
from linklab.observe.logs import lines, matching, messages, progress
from linklab.observe.logs.consequences import without_consequences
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
    log = _read(raw, topics)
    if (joined := unwrap(raw)) != raw:
        whole = _read(joined, topics)
        keeps_errors = whole.messages != log.messages or len(whole.errors) >= len(log.errors)
        if keeps_errors and len(whole.messages) >= len(log.messages):
            log = whole
    return without_consequences(log)


def _read(raw: list[str], topics: tuple[Topic, ...]) -> Log:
    clean = [lines.strip_prefix(line).strip() for line in raw]
    hits = matching.hits(clean, matching.table(topics))
    found = list(messages.read(clean, hits))
    steps = progress.read(clean, hits)
    text = "\n".join(clean)
    lower = text.lower()
    other = _is_other_platform(lower)
    return Log(
        tuple(dict.fromkeys(found)),
        tuple(steps.commands),
        tuple(dict.fromkeys(steps.folders)),
        progress.build_system(text),
        mentions_cuda=not other and any(sign in lower for sign in _CUDA),
        other_platform=other,
        on_windows=any(sign in lower for sign in _WINDOWS),
        failed_steps=tuple(steps.failed_steps),
        errors=tuple(dict.fromkeys(messages.errors(clean, hits, found))),
    )


def _is_other_platform(lower: str) -> bool:
    is_named = any(name in lower for name in ("hip", "rocm", "sycl"))
    return is_named and not any(s in lower for s in _NVCC) and bool(_OTHER_PLATFORM.search(lower))
