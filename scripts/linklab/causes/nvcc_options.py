"""nvcc refuses an option: an architecture that it does not have, or a flag of the host's tools."""

import re
from collections.abc import Iterator
from itertools import pairwise

from linklab.engine import Cause, Clue, Evidence, Finding, on_notice
from linklab.model.actions import ReplaceFlag, Step
from linklab.model.log import BuildSystem, Notice
from linklab.model.releases import support

UNSUPPORTED_ARCHITECTURE = Cause(
    "unsupported-architecture",
    fix="name only architectures that nvcc --list-gpu-code shows, or use a toolkit that has it",
    note=(
        "Each toolkit compiles for a range of GPUs. A new major release drops the oldest, so an "
        "old project's list fails on it, and an old toolkit has not heard of the newest."
    ),
    fires=["nvcc fatal : Unsupported gpu architecture 'compute_60'"],
    silent=["nvcc warning : Support for offline compilation for architectures prior to 'sm_75'"],
)
HOST_FLAG_TO_NVCC = Cause(
    "host-flag-to-nvcc",
    fix="give nvcc a linker's flag after -Xlinker, and a host compiler's after -Xcompiler",
    fix_in={BuildSystem.CMAKE: "keep the flag to C++ with $<$<COMPILE_LANGUAGE:CXX>:FLAG>"},
    note=(
        "nvcc runs g++ and ld, but passes on none of their flags unasked. Such a flag usually "
        "reaches it through CXXFLAGS, LDFLAGS or pkg-config."
    ),
    fires=["nvcc fatal : Unknown option '-Wl,-rpath,/opt/lib'"],
    silent=["nvcc fatal : Unknown option '-forward-unknown-to-host-compiler'"],
)

_HOST_FLAG = re.compile(
    r"-(?:Wl,.+|W(?:all|extra)|f(?:PI[CE]|pi[ce]|openmp|no-[\w-]+|visibility=\w+)|pthread|pedantic"
    r"|rdynamic|m(?:arch|tune|cpu)=.+|m(?:sse|avx)[\w.]*)"
)
# nvcc has options of its own that start alike, and an old release may not know one.
_LIKE_A_HOST_FLAG = re.compile(r"-(?:W(?!default-|missing-launch|ext-)|f(?!orward|device)|m).+")


@on_notice(
    r"Unsupported gpu architecture <symbol>",
    r"Value <symbol> is not defined for option \W?gpu-(?:architecture|code|name)",
    r"unsupported CUDA gpu architecture: (?P<symbol>\w+)",
)
def unsupported_architecture(evidence: Evidence, notice: Notice) -> Iterator[Finding]:
    """nvcc may report `compute_60` where the command says `sm_60`."""
    found = re.fullmatch(r"(?:sm|compute|lto)_(\d{2,3}[af]?)", notice.symbol)
    spelling = rf"(?:sm|compute|lto)_{found[1]}\b" if found else re.escape(notice.symbol)
    command = evidence.failed_with(notice, spelling) if notice.symbol else None
    flag = re.findall(spelling, " ".join(command.words))[-1] if command else notice.symbol
    yield Finding(
        UNSUPPORTED_ARCHITECTURE.name,
        "certain",
        f"this toolkit cannot compile for {flag}",
        (Clue(flag, support(int(found[1].rstrip("af")))),) if found else (),
        actions=(ReplaceFlag(Step(command.output, command=command), flag),) if command else (),
    )


@on_notice(r"nvcc fatal +: Unknown option \W?-?(?P<symbol>[^\s'\"`’”´»]+)")
def host_flag(evidence: Evidence, notice: Notice) -> Iterator[Finding]:
    """nvcc names only the first such flag, so the command is searched for others."""
    flag = f"-{notice.symbol}"
    if not (_HOST_FLAG.fullmatch(flag) or _LIKE_A_HOST_FLAG.fullmatch(flag)):
        return
    actions = []
    if command := evidence.failed_with(notice, re.escape(flag)):
        for before, word in pairwise(command.words):
            is_forwarded = re.fullmatch(r"-X\w+|--\w+-options", before)
            if not is_forwarded and (word == flag or _HOST_FLAG.fullmatch(word)):
                step = Step(command.output, command=command)
                actions.append(ReplaceFlag(step, word, _forwarded(word)))
    yield Finding(
        HOST_FLAG_TO_NVCC.name,
        "certain" if _HOST_FLAG.fullmatch(flag) else "likely",
        f"nvcc was given {flag}, which is a flag of the host's tools",
        fix="" if actions else f"for nvcc, write it as {_forwarded(flag)}",
        actions=tuple(actions),
    )


def _forwarded(flag: str) -> str:
    """nvcc splits a forwarded value at its commas, unless it is in double quotes."""
    if flag.startswith("-Wl,"):
        return f"-Xlinker={flag[4:]}"
    return f"-Xcompiler='\"{flag}\"'" if "," in flag else f"-Xcompiler={flag}"
