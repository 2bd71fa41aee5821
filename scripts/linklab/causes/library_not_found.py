"""The dynamic loader cannot find a library that a program or an extension needs."""

import os
import re
import shlex
from collections.abc import Iterator
from dataclasses import replace

from linklab.causes.cxx_abi import FRAMEWORK_MISMATCH
from linklab.engine import Cause, Clue, Evidence, Finding, loading, on_files, on_log, on_notice
from linklab.engine.guessing import Guess, Sighting, on_guess
from linklab.engine.loading import MOST_EXAMINED, Startup
from linklab.findings import Confidence
from linklab.link.loader import NotFound
from linklab.model.actions import AddFlag, Step
from linklab.model.log import Notice, Stage, Topic
from linklab.model.releases import nvidia_library
from linklab.observe.flow import real_path
from linklab.observe.logs import wordings

NOT_FOUND_AT_LOAD = Cause(
    "library-not-found-at-load",
    fix=(
        "install the library, or a build of the program for the CUDA that you have, and name the "
        "library's folder in LD_LIBRARY_PATH or link with -Xlinker -rpath=FOLDER"
    ),
    test="ldconfig -p | grep -e libcu -e libnv  # is the library among these?",
    fires=["ImportError: libcudart.so.11.0: cannot open shared object file"],
    silent=["ImportError: libcurl.so.4: cannot open shared object file"],
)

_LOADED = r"(?:^|[\s'\"`(\[{=:])(?P<symbol>[^\s'\"`(\[{=:]+)"
_SHARED = r"\W{0,2}?(?P<symbol>[\w/][^\s'\"`,]*\.(?:so(?:\.\d+)*|dll|dylib))\b"
GPU_FILE = (
    r"\b(?P<symbol>(?:(?:lib)?(?:cu|nv|npp|nccl)|\w{1,60}_cuda)[\w-]{0,60}\.(?:so(?:\.\d+)*|dll)"
    r"|lib(?:cuda(?:rt)?|cudnn|cublas|nvrtc|nvvm|NVVM)(?![\w-]|\.[al]\w*))\b"
)
_GPU_LIBRARY = (
    r"\b(?P<symbol>CUDA|cuda|cu(?:DNN|dnn|BLAS|blas|FFT|SOLVER|SPARSE|PTI)|NV(?:RTC|ML|VM)"
    r"|nv(?:rtc|vm)|NCCL)\W?(?: \w+){0,2} [Ll]ibrar"
)
# How programs say that a library is absent, before its name or after it.
_ABSENT = (
    *(rf"{verb} (?:\w+ )?(?:load|open|dlopen|find|locate)\b" for verb in ("ailed to", "nable to")),
    *(rf"{verb} (?:load|open|dlopen|find|found|locate)\b" for verb in ("ould not", "ouldn't")),
    r"annot (?:load|open|dlopen|find|found|locate)\b",
    r"not be (?:found|loaded|opened|located)",
    *("rror loading", "ailure finding", " not found", " Not Found", " not loaded", " is missing"),
    *(" not configured correctly", "nicht gefunden", " introuvable", "no se encontr"),
    *("não foi encontrad", "не обнаружила", "找不到", "が見つから"),
)
_GIVEN_UP = Topic(
    r"Could not load dynamic library <symbol>",
    r"Cannot dlopen some GPU libraries",
    r"CUDA_PATH is set but CUDA wasn\W?t able to be loaded",
    r"Failed to create (?:CUDA|Tensorrt)ExecutionProvider",
    r"ExecutionProvider_(?:Cuda|CUDA): Failed to load",
    r"CUDA Setup failed despite GPU",
    rf"Could not find the bitsandbytes CUDA binary at .{{0,500}}?{GPU_FILE}",
)
_FAILED = Topic(
    rf"(?:{wordings.BY_FILE})?error while loading shared libraries: (?P<symbol>[^\s:]+)"
    r"(?:: (?P<found>file too short))?",
    rf"{_LOADED}: cannot open shared object file",
    rf"{_LOADED}: wrong ELF class",
    rf"{_LOADED} [=-]> not found",
    r"Error loading shared library (?P<symbol>[^\s:]+)",
    r"Error loading <file> which depends on <symbol>",
    r"Could not (?:dlopen|open|load|locate|find) (?:dynamic )?(?:library|module|DLL) "
    r"'(?P<symbol>[^']+\.(?:dll|so[.\d]*))'",
    rf"Could not (?:dlopen|open|load|locate|find) (?:dynamic )?"
    rf"(?:library |module |DLL )?{_SHARED}",
    rf"Unable to load (?:any of |DLL |shared library )?{_SHARED}",
    rf"Library {_SHARED} is not found or cannot be loaded",
    rf"Failed to (?:load|open|dlopen) (?:library |shared library )?{_SHARED}",
    rf"because {_SHARED} was not found",
    rf"because {_SHARED} is missing",
    r"error 126.{0,40} when trying to load <symbol>",
    r"WinError 126.{0,100}Error loading <symbol>",
    r"Cannot load symbol (?P<symbol>cudnn)",
    r"Library not loaded: (?P<symbol>\S+)",
    r"Unable to load (?P<symbol>cu[A-Z]+)\. Is it installed",
    r"UnsatisfiedLinkError: no (?P<symbol>\w+) in java",
    r"DllNotFoundException: (?:Unable to load (?:DLL|shared library) )?<symbol>",
    r"(?P<symbol>CUDNN)_STATUS_SUBLIBRARY_LOADING_FAILED",
    rf"(?=rror: {GPU_FILE} ?: )rror: lib",
    # Any line with both a library and such words, but for CMake's reports of its checks
    *(rf"^(?!-- )(?=.{{0,1000}}?{GPU_FILE}).{{0,1000}}?{words}" for words in _ABSENT),
    *(rf"^(?!-- )(?=.{{0,1000}}?{_GPU_LIBRARY}).{{0,1000}}?{words}" for words in _ABSENT),
    order=1,
    files="importer",
)
_NO_DRIVER = Topic(
    r"Found no NVIDIA driver",
    r"The NVIDIA Driver was not detected",
    headline="the program finds no NVIDIA driver",
)
_TORCH = re.compile(
    r"(?:lib)?(?:c10|torch)(?:_python|_cuda|(?P<split>_cpu|_cuda_\w+))?\.(?:so|dll)"
)
_ON_PATH = (
    "add its folder to LD_LIBRARY_PATH (lib64 in NVIDIA's toolkit, lib in conda's, "
    "site-packages/nvidia/*/lib in pip's), or on Windows to PATH or os.add_dll_directory"
)
_GET_DRIVER = (
    "install the NVIDIA driver, or start the container with the GPU (docker run --gpus all, or "
    "--runtime nvidia on Jetson); the toolkit's stub serves only a build with no GPU, and can run "
    "nothing; under WSL, add /usr/lib/wsl/lib to LD_LIBRARY_PATH"
)
_TORCH_MODULES = ("_C", "_ext")
_ZLIB = "zlibwapi.dll"  # cuDNN 8 needs it on Windows.


@on_log(Stage.LOAD, first=True)
def reported(evidence: Evidence) -> Iterator[Finding]:
    """Follow the search on this machine if it fails here too, and else go by the name."""
    for notice in evidence.log.notices(_FAILED, _GIVEN_UP)[:MOST_EXAMINED]:
        name = loading.leaf(notice.symbol)
        failures = (
            (startup, missing)
            for startup in loading.startups_for(evidence, notice.file)
            for missing in startup.process.not_found
            if loading.leaf(missing.name) == name and startup.concerns_cuda(name)
        )
        failure = next(failures, None)
        findings = [_from_files(*failure)] if failure else _from_name(evidence, notice, name)
        yield from (replace(finding, explains=(notice,)) for finding in findings)


@on_notice(
    r"DLL load failed(?: while importing (?P<symbol>\w+))?"
    r"(?:.{0,40}?(?P<found>[Pp]ro[cz][eé]d|program|程序|プロシージャ))?"
)
def unnamed_dll(evidence: Evidence, notice: Notice) -> Iterator[Finding]:
    """Python on Windows does not say which DLL an extension lacks."""
    if evidence.log.mentions_cuda or notice.symbol in _TORCH_MODULES:
        module = notice.symbol or "an extension"
        finding = Finding(
            NOT_FOUND_AT_LOAD.name,
            "likely" if loading.is_named_for_cuda(notice.symbol) else "possible",
            f"Windows cannot load a DLL that {module} needs",
            fix=f"install the major version of CUDA that it was built for, and {_ON_PATH}",
            check="dumpbin /dependents FILE.pyd",
        )
        other = replace(finding, cause=FRAMEWORK_MISMATCH.name, fix="", check="")
        # A procedure that is not found was looked for in a DLL that was.
        first, second = (other, finding) if notice.found else (finding, other)
        yield first
        yield replace(second, confidence="possible")


@on_files
def cannot_start(evidence: Evidence) -> Iterator[Finding]:
    """A program would not start in this environment. A build machine need not have the driver.

    A library by itself is not judged, since it may count on what its host has loaded.
    """
    for startup in (s for s in loading.inspected_startups(evidence) if s.target.is_program):
        for missing in startup.process.not_found:
            library = nvidia_library(missing.name)
            if library and library.in_driver:
                continue
            # What is built side by side with no run path is meant to be installed, or run with one.
            name = loading.leaf(missing.name)
            beside = real_path(missing.user.file.path.parent / name)
            if evidence.files.named.in_file(beside) and not missing.user.file.runpath:
                continue
            if startup.concerns_cuda(name):
                said = (n for n in evidence.log.notices(_FAILED) if loading.leaf(n.symbol) == name)
                yield replace(_from_files(startup, missing), explains=tuple(said))


def _from_name(evidence: Evidence, notice: Notice, name: str) -> Iterator[Finding]:
    if notice.topic is _GIVEN_UP and not name:
        fix = f"install the CUDA and cuDNN that the package was built for, and {_ON_PATH}"
        headline = "the loader cannot find a CUDA library"
        yield Finding(NOT_FOUND_AT_LOAD.name, "possible", headline, fix=fix)
    torch = _TORCH.match(name)
    in_cuda_folder = re.search(r"[/\\]cuda\d+[/\\][^/\\]+$", notice.symbol)
    is_ours = torch or in_cuda_folder or name == _ZLIB or loading.is_named_for_cuda(name)
    built = evidence.files.read(*evidence.files.built(notice.symbol))
    own = [unit for unit in built if unit.has_device_code]
    if evidence.log.other_platform or not (is_ours or own):
        return
    # A framework warns of each library that it goes on without, and a project's own library is
    # absent if its build failed. "The cuDNN library" may be missed by a configure step too.
    errors = [error.message for error in evidence.log.errors if not error.is_summary]
    goes_on = notice.topic is _GIVEN_UP or notice not in errors
    may_be_aside = goes_on or not (torch or nvidia_library(name))
    is_doubtful = name.isalpha() or (may_be_aside and None in errors)
    confidence: Confidence = "possible" if is_doubtful else "likely"
    headline = f"the loader cannot find {name}"
    if torch:
        # Only some releases of PyTorch have the libraries with a longer name.
        sure: Confidence = confidence if torch["split"] else "possible"
        yield Finding(FRAMEWORK_MISMATCH.name, sure, headline)
    clues = (Clue(name, library.origin),) if (library := nvidia_library(name)) else ()
    fix = f"install {name} again: it is empty or cut short" if notice.found else _how_to_get(name)
    if own and not notice.found:
        clues = (evidence.clue(own[0], "is built, in a folder that is not searched"),)
        fix = "give dlopen its path, or put its folder in the program's run path or LD_LIBRARY_PATH"
    yield Finding(NOT_FOUND_AT_LOAD.name, confidence, headline, clues, fix)


def _from_files(startup: Startup, missing: NotFound) -> Finding:
    """This is never certain, since whatever starts the program may set LD_LIBRARY_PATH."""
    evidence, name, user = startup.evidence, loading.leaf(missing.name), missing.user.file
    headline = f"the loader cannot find {missing.name} for {evidence.name(user.path)}"
    finding = Finding(NOT_FOUND_AT_LOAD.name, "likely", headline, fix=_how_to_get(name))
    if missing.obstacle:
        clue = evidence.clue(missing.obstacle, "is no library, and the loader gives up there")
        fix = f"put the library or a link to it in place of {clue.subject}, or move that file away"
        return replace(finding, clues=(clue,), fix=fix)
    if "/" in missing.name:
        fix = f"link {name} with -Xlinker -soname={name}, so that its users record no path to it"
        return replace(finding, fix=fix)
    if not (copy := startup.copy_of(name, missing.user)):
        return finding
    clue = evidence.clue(copy, "is the library that it wants, in a folder that is not searched")
    finding = replace(finding, clues=(clue,), fix=f"add {copy.parent} to LD_LIBRARY_PATH")
    folder = str(copy.parent)
    if copy in startup.project_libraries:
        # The two can then be moved together, and a Makefile holds no path of one machine.
        folder = f"$ORIGIN/{os.path.relpath(folder, user.path.parent)}"
    # nvcc refuses -Wl, and splits an option at a comma or a space.
    if not re.fullmatch(r"(?:\$ORIGIN)?[\w/.+@-]+", folder):
        return finding
    flag = f"-Xlinker {shlex.quote(f'-rpath={folder}')}"
    if makers := evidence.files.makers(user.path):
        action = AddFlag(Step(str(user.path), command=makers[0]), flag)
        return replace(finding, fix="", actions=(action,))
    return replace(finding, fix=f"{finding.fix}, or link {evidence.name(user.path)} with {flag}")


def _how_to_get(name: str) -> str:
    library = nvidia_library(name)
    if _TORCH.match(name):
        return "import torch before the extension, and install the PyTorch that it was built for"
    if library and library.in_driver:
        return _GET_DRIVER
    return (
        f"install the release that has {name}, or a build of the program or package for the "
        f"release that you have; if it is installed, {_ON_PATH}"
    )


@on_guess(_NO_DRIVER)
def guess(seen: Sighting) -> Iterator[Guess]:
    yield Guess(NOT_FOUND_AT_LOAD, 3, "libcuda.so.1 comes with the driver", _GET_DRIVER)
