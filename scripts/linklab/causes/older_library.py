"""The loader takes a copy of a library that lacks what the program was built against."""

import glob
import os
import re
import shlex
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from linklab.binaries.dynamic import Import
from linklab.causes.library_not_found import GPU_FILE
from linklab.engine import Cause, Clue, Evidence, Finding, loading, on_files, on_log, on_notice
from linklab.engine.guessing import Guess, Sighting, Symptom, on_guess
from linklab.engine.loading import MOST_EXAMINED, Startup
from linklab.link.loader import LIBRARY_PATH, Loaded
from linklab.model.log import FileName, Message, Notice, Stage, Topic
from linklab.model.releases import nvidia_library
from linklab.observe.logs import wordings
from linklab.symbols import demangle

OLDER_LIBRARY = Cause(
    "older-library-loaded",
    fix=(
        "take the older copy's folder out of LD_LIBRARY_PATH, or put the right copy's folder "
        "first; if there is only one copy, upgrade it"
    ),
    test="LD_DEBUG=libs PROGRAM 2>&1 | grep 'calling init'  # is it the copy you expect?",
    fires=["ImportError: libtorch_cuda.so: undefined symbol: ncclCommSplit"],
    silent=["libstdc++.so.6: version `GLIBCXX_3.4.30' not found (required by a_cuda.so)"],
)

_VERSION_NOT_FOUND = Topic(
    r"version (?P<symbol>[\w.]+) not defined in file (?P<file>\S+)",
    rf"{wordings.BY_FILE}version <symbol> not found"
    r"(?: \(required by (?P<other_file>[^)]+))?",
)
DRIVER_PARTS_DIFFER = Topic(
    r"unsupported display driver / cuda driver combination",
    r"cudaErrorSystemDriverMismatch",
    r"CUDA_ERROR_SYSTEM_DRIVER_MISMATCH",
    r"[Dd]river/library version mismatch",
    r"NVML/RM version mismatch",
    r"kernel version [\d.]+ does not match DSO version",
    *wordings.numbered(803),
    headline="the libcuda that was loaded is not the kernel module's",
)
_VENDOR_SYMBOL = re.compile(
    r"_*(cublas|cudnn|cufft|cupti|curand|cusolver|cusparse|nccl|nvJitLink|nvrtc|nvshmem)(?![a-z])"
)
# These are always linked with what they use, so a symbol that they lack is not a missing -l.
_PREBUILT = ("libtorch", "libc10", "libtensorflow", "libonnxruntime", "xla_", "libpaddle")


@on_log(Stage.LOAD, first=True)
def lacking_symbols(evidence: Evidence) -> Iterator[Finding]:
    """A symbol, or a whole version of symbols, is missing at load."""
    for message in evidence.log.undefined(Stage.LOAD)[:MOST_EXAMINED]:
        wanted = Import(message.symbol, message.version)
        if finding := _reproduced(evidence, message.wanted_by, wanted):
            yield replace(finding, explains=(message,))
        elif library := _library_by_name(wanted, message.wanted_by):
            yield _from_log(library, f"lacks {demangle(message.symbol)}", message)
    for notice in evidence.log.notices(_VERSION_NOT_FOUND)[:MOST_EXAMINED]:
        found = notice.file.leaf if notice.file else notice.symbol
        if finding := _reproduced(evidence, notice.other_file, Import("", notice.symbol)):
            yield replace(finding, explains=(notice,))
        elif loading.is_named_for_cuda(found):
            yield _from_log(found, f"lacks the version {notice.symbol}", notice)


@on_notice(
    r"Loaded runtime (?P<symbol>\w+) library: (?P<found>[\d.]*\d).* compiled with:? "
    r"(?P<allowed>[\d.]*\d)",
    r"(?P<symbol>cuDNN) version incompatibility: PyTorch was compiled +against "
    r"\((?P<allowed>[\d, ]+)\) "
    r"but found runtime version \((?P<found>[\d, ]+)",
    r"Found (?P<symbol>\w+) version (?P<found>\d+), but JAX was built against version "
    r"(?P<allowed>\d+)",
    r"Outdated (?P<symbol>\w+) installation found",
    r"(?P<symbol>CUDNN)_STATUS_(?:SUBLIBRARY_)?VERSION_MISMATCH",
    r"(?:[Ee]ntry [Pp]oint|procedure).{0,200} dynamic link library .{0,300}?"
    rf"{GPU_FILE}",
    r"(?P<symbol>NVSHMEM) device library version does not match",
    r"WinError 127.{0,100}Error loading <symbol>",
    r"Could not load library (?P<symbol>\S*\w)\. Error code 127",
)
def failed_version_check(evidence: Evidence, notice: Notice) -> Iterator[Finding]:
    """A framework or a library has looked at what was loaded, and refused it."""
    library = loading.leaf(notice.symbol)
    if loading.is_named_for_cuda(library):
        versions = f"is version {notice.found} and not {notice.allowed}".replace(", ", ".")
        yield _from_log(library, versions if notice.allowed else "is of another release", notice)


@on_notice(
    r"may need newer version of nvJitLink library", r"NvvmIR version \(\d+\) newer than tool"
)
def jit_linker_too_old(evidence: Evidence, notice: Notice) -> Iterator[Finding]:
    finding = _from_log("libnvJitLink", "is older than the NVRTC or NVVM that made the IR", notice)
    fix = "install an nvJitLink at least as new as NVRTC and NVVM, and have the loader take it"
    yield replace(finding, fix=f"{fix}: an older one in LD_LIBRARY_PATH wins over pip's")


@on_notice(r"CUDA driver is a stub library", r"cudaErrorStubLibrary", r"CUDA_ERROR_STUB_LIBRARY")
def stub_loaded(evidence: Evidence, notice: Notice) -> Iterator[Finding]:
    headline = "the toolkit's stub of libcuda was loaded in place of the driver"
    fix = (
        "take the stubs folder out of LD_LIBRARY_PATH and out of the program's RUNPATH, so "
        "that the driver's own libcuda.so.1 is found"
    )
    yield Finding(OLDER_LIBRARY.name, "likely", headline, fix=fix)


@on_files
def would_lack_symbols(evidence: Evidence) -> Iterator[Finding]:
    """The copy that the loader would take here lacks a symbol. A launcher may choose another."""
    for startup in (s for s in loading.inspected_startups(evidence) if s.uses_cuda):
        # What an unversioned reference of a library wants may be in its unknown host.
        whole = startup.target.is_program and not startup.process.not_found
        failing = [(u, i) for u, i in startup.unbound if startup.is_own(u) and (i.library or whole)]
        findings = (_from_files(startup, *pair) for pair in failing[:MOST_EXAMINED])
        yield from (replace(finding, confidence="likely") for finding in findings if finding)


def _reproduced(evidence: Evidence, file: FileName | None, logged: Import) -> Finding | None:
    failures = loading.failed_references(evidence, file, logged.symbol)
    findings = (_from_files(*each) for each in failures if each[2].version == logged.version)
    return next(filter(None, findings), None)


def _from_files(startup: Startup, user: Loaded, wanted: Import) -> Finding | None:
    """Blame the library that the reference names, or else one that has a better copy."""
    names = [wanted.library] if wanted.library else user.file.needed
    for library in filter(None, map(startup.process.by_name.get, names)):
        if startup.concerns_cuda(library.name):
            copies = startup.copies(glob.escape(loading.leaf(library.name)), user)
            better = next((path for path, file in copies.items() if file.satisfies(wanted)), None)
            if better or wanted.library:
                return _finding(startup, user, wanted, library, better)
    return None


def _finding(
    startup: Startup, user: Loaded, wanted: Import, library: Loaded, better: Path | None
) -> Finding:
    evidence, place = startup.evidence, library.place
    found = Path(os.path.abspath(place.path))
    headline = f"the {library.name} that is loaded lacks {demangle(wanted.symbol)}"
    clues = (
        evidence.clue(user.file.path, f"was linked against a {library.name} that has it"),
        evidence.clue(found, f"lacks it, and is found through {startup.describe(place)}"),
    )
    if not better:
        fix = f"install a {library.name} as new as the one that it was built against; none is here"
        return Finding(OLDER_LIBRARY.name, "likely", headline, clues, fix)
    old, new = evidence.name(found.parent), evidence.name(better.parent)
    if place.owner:
        fix = f"link {evidence.name(place.owner.path)} with {new} before {old} in its -rpath"
    elif place.route == LIBRARY_PATH:
        fix = f"put {better.parent} before {found.parent} in LD_LIBRARY_PATH, where that is set"
    else:
        fix = f"upgrade {found}, or link with {loading.run_path_flag([better.parent])}"
    finding = Finding(
        OLDER_LIBRARY.name, "likely", headline, (*clues, evidence.clue(better, "has it")), fix
    )
    # This does not help against an RPATH, which is searched first.
    mended = Startup(evidence, startup.target, [better.parent])
    others = {each for _, each in startup.unbound if each != wanted}
    if any(
        i not in others or (i.library and i.library == wanted.library) for _, i in mended.unbound
    ):
        return finding
    command = loading.prepend(LIBRARY_PATH, [better.parent])
    fix += "; the command below does for one shell"
    return replace(finding, confidence="certain", fix=fix, commands=(command,))


def _library_by_name(wanted: Import, user: FileName | None) -> str:
    """The library of NVIDIA's that should have had a symbol, if it is sure to be loaded."""
    if nvidia_library(wanted.version):
        return wanted.version
    vendor = _VENDOR_SYMBOL.match(wanted.symbol)
    if vendor and user and (user.leaf.startswith(_PREBUILT) or nvidia_library(user.leaf)):
        return f"lib{vendor[1]}"
    return "libnvJitLink" if re.match(r"__nvJitLink\w+_\d+_\d+$", wanted.symbol) else ""


def _from_log(library: str, remark: str, message: Message) -> Finding:
    if library.lower().endswith(".dll"):
        fix = f"keep one release of {library} and its companions on PATH, the one that is wanted"
        check = ""
    else:
        fix = (
            f"an older {library} wins the loader's search: unset LD_LIBRARY_PATH, or put the "
            "right copy's folder first in it (pip's are in site-packages/nvidia/*/lib); if there "
            "is only one copy, upgrade it"
        )
        stem = shlex.quote(library.removeprefix("lib").partition(".so")[0])
        check = f"LD_DEBUG=libs PROGRAM 2>&1 | grep 'calling init' | grep -i {stem}"
    headline = f"the {library} that was loaded is not the one that the program was built for"
    clues = (Clue(library, remark),)
    return Finding(OLDER_LIBRARY.name, "likely", headline, clues, fix, check, explains=(message,))


@on_guess(DRIVER_PARTS_DIFFER)
def guess_driver(seen: Sighting) -> Iterator[Guess]:
    fix = (
        "reboot if the driver was updated; otherwise remove the other release's libraries, and "
        "take any compat folder out of LD_LIBRARY_PATH"
    )
    yield Guess(OLDER_LIBRARY, 5, "a copy in a compat folder may win the search", fix)


@on_guess(Symptom.OF_A_LIBRARY, Symptom.OF_THE_PROJECT)
def guess_at_link(seen: Sighting) -> Iterator[Guess]:
    is_odd = seen.is_few_and_unusual and seen.by_nvidia_library
    if nvidia_library(seen.version) and not seen.at_load and (is_odd or seen.is_of_some_releases):
        reason = f"the linker may find an older {seen.version} than {seen.user} was linked with"
        yield Guess(OLDER_LIBRARY, 10, reason)


@on_guess(Symptom.OF_A_LIBRARY)
def guess_at_load(seen: Sighting) -> Iterator[Guess]:
    if seen.at_load:
        reason = f"an older lib{seen.library} may be the one loaded"
        yield Guess(OLDER_LIBRARY, 3 if seen.is_of_some_releases else 1, reason)
        if seen.library in ("cudnn", "nccl") and seen.is_few_and_unusual:
            yield Guess(OLDER_LIBRARY, 6)
        # dlsym names the library in which it looked.
        if seen.library != "cuda" and seen.file.leaf.startswith(f"lib{seen.library}."):
            yield Guess(OLDER_LIBRARY, 8)
